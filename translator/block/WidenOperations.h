// Arithmetic, calls and exchanges between lanes, for a gang.
#pragma once

#include "translator/block/WidenMemory.h"

namespace cuport::block {

class OperationWidener {
public:
  OperationWidener(GangValues &values, LaneArrays &arrays, uint64_t *allocationLimit)
      : values(values), emit(values.emit), arrays(arrays), memory(values, arrays, allocationLimit) {
  }

  /// Emits `instruction` for the lanes of `mask`, of which there is at least one.
  void widen(llvm::Instruction &instruction, llvm::Value *mask);

private:
  llvm::Value *baseOf(llvm::Instruction &instruction, llvm::Value *mask, unsigned part);
  llvm::Value *vectorOf(llvm::Instruction &instruction, unsigned part);
  llvm::Value *vectorAddress(llvm::GetElementPtrInst &element, unsigned part);
  llvm::Value *vectorDivision(llvm::BinaryOperator &division, unsigned part);
  llvm::Value *vectorCall(llvm::CallInst &call, unsigned part);
  void permute(llvm::CallInst &call, llvm::Value *mask);

  GangValues &values;
  Emitter &emit;
  LaneArrays &arrays;
  MemoryWidener memory;
};

} // namespace cuport::block
