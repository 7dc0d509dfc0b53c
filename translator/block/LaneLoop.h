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
  LaneLoop(GangValues &values, LaneArrays &arrays)
      : values(values), emit(values.emit), arrays(arrays) {}

  /// Makes a thread's value available to `at`. Call it before `run`.
  void prepare(llvm::Value &value);
  Term at(llvm::Value &value, Term lane);
  /// The first active lane's value, which needs no preparing.
  Term atFirstOf(llvm::Value &value, llvm::Value *mask);
  /// Emits `body` for the lanes of `mask`, lowest first.
  void run(llvm::Value *mask, llvm::function_ref<void(Term lane)> body);
  /// Records what one lane has computed for a thread's `value`.
  void keep(const llvm::Value &value, Term lane, llvm::Value *scalar);
  /// Sets `value` from what the lanes have kept. Call it after `run`.
  void collect(const llvm::Value &value);

  /// All of this for one instruction.
  void runEach(llvm::Instruction &instruction, llvm::Value *mask);

private:
  bool isComputedPerLane(const llvm::Value &value) const;
  llvm::Type *storedTypeOf(llvm::Type *type);
  llvm::Value *arrayFor(const llvm::Value &value);
  Term place(llvm::Value *array, llvm::Type *element, llvm::Value *lane);

  GangValues &values;
  Emitter &emit;
  LaneArrays &arrays;
  llvm::SmallDenseMap<const llvm::Value *, llvm::Value *> spilled;
};

} // namespace cuport::block
