// Loads and stores for a gang. Idle lanes change nothing, and cannot fault.
#pragma once

#include "translator/analyze/AdjacentAccesses.h"
#include "translator/block/LaneLoop.h"
#include "translator/block/Scattered.h"

#include <map>

namespace cuport::block {

/// Whether so few elements lie between two lanes' that whole vectors are worth moving.
bool isDense(const llvm::Instruction &access, const Shape &address);

class MemoryWidener {
public:
  /// `allocationLimit` is lowered to what the code needs; without one, it needs none.
  MemoryWidener(GangValues &values, LaneArrays &arrays, uint64_t *allocationLimit)
      : values(values), emit(values.emit), arrays(arrays), allocationLimit(allocationLimit) {}

  void load(llvm::LoadInst &load, llvm::Value *mask);
  void store(llvm::StoreInst &store, llvm::Value *mask);
  /// The address of a part's first lane if the active ones are neighbours, and otherwise zero.
  Term startOfRun(llvm::Instruction &access, llvm::Value *mask, unsigned part);
  /// Whether neighbouring lanes access neighbouring elements.
  static bool isContiguous(const llvm::Instruction &access, const Divergence &divergence);

private:
  /// The run of adjacent accesses that `access` is in, or nothing.
  llvm::ArrayRef<llvm::Instruction *> runOf(llvm::Instruction &access);
  bool fillsRow(llvm::Instruction &access);
  llvm::SmallVector<llvm::Value *> fieldsOf(llvm::ArrayRef<llvm::Instruction *> stores,
                                            unsigned part);
  bool isStruct(llvm::ArrayRef<llvm::Instruction *> run);
  llvm::SmallVector<llvm::Value *> loadFields(llvm::LoadInst &load,
                                              llvm::ArrayRef<llvm::Instruction *> row,
                                              llvm::Value *mask, unsigned part);
  bool storeAsRow(llvm::StoreInst &store, llvm::Value *mask);
  bool loadWithRun(llvm::LoadInst &load, llvm::Value *mask);
  bool storeWithRun(llvm::StoreInst &store, llvm::Value *mask);
  /// Stores each part's vectors one after the other, from the address of `first`.
  void storeVectors(llvm::Instruction &first,
                    llvm::function_ref<llvm::SmallVector<llvm::Value *>(unsigned)> vectorsOf);
  bool storeAsWords(llvm::StoreInst &store, llvm::Value *mask);
  void storePrivateRow(llvm::StoreInst &store, llvm::Value *mask);
  void prefetch(llvm::Instruction &access);
  Term loadPart(llvm::LoadInst &load, llvm::Value *mask, unsigned part);
  void limitAllocations(const llvm::Instruction &access, int64_t unit);
  Scattered scattered(const llvm::Instruction &access, unsigned part);
  Term affineAddress(const llvm::Instruction &access, llvm::Value *mask, unsigned part);
  Term call(llvm::StringRef helper, llvm::Type *element, llvm::ArrayRef<llvm::Value *> arguments,
            bool isStore = false);

  GangValues &values;
  Emitter &emit;
  LaneArrays &arrays;
  uint64_t *allocationLimit;
  std::map<const llvm::BasicBlock *, std::vector<AccessRun>> runs;
  std::optional<llvm::DenseSet<const llvm::BasicBlock *>> idleReaders;
};

} // namespace cuport::block
