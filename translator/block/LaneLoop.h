// Runs scalar code once for each active lane: for what has no vector form.
#pragma once

#include "translator/block/GangValues.h"

namespace cuport::block {

/// Private arrays through which lanes are reached by number. One set serves a whole kernel.
class LaneArrays {
public:
  /// The array for the `index`th value that is in use at one time.
  llvm::Value *get(Emitter &emit, llvm::Type *element, unsigned index);

private:
  llvm::DenseMap<std::pair<llvm::Type *, unsigned>, llvm::Value *> arrays;
};

class LaneLoop {
public:
  LaneLoop(GangValues &values, LaneArrays &arrays) : values(values), emit(values.emit), arrays(arrays) {}

  /// Makes a thread's value available to `at`. Call it before `run`.
  void prepare(llvm::Value &value);
  Term at(llvm::Value &value, Term lane);
  /// Emits `body` for the lanes of `mask`, lowest first. What it returns is that lane's result.
  void run(llvm::Value *mask, llvm::function_ref<llvm::Value *(Term lane)> body);
  /// Takes the results as the value of `instruction`.
  void finish(const llvm::Instruction &instruction);

private:
  bool isComputedPerLane(const llvm::Value &value) const;
  llvm::Type *storedTypeOf(llvm::Type *type);
  Term place(llvm::Value *array, llvm::Type *element, llvm::Value *lane);

  GangValues &values;
  Emitter &emit;
  LaneArrays &arrays;
  llvm::SmallDenseMap<const llvm::Value *, llvm::Value *> spilled;
  llvm::Value *results = nullptr;
};

} // namespace cuport::block
