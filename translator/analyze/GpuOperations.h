// The calls that are left after lowering and that mean something only among a grid's threads.
#pragma once

#include <cstdint>

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace cuport {

enum class GpuOperation : uint8_t {
  None,
  ThreadIndex,
  BlockSize,
  BlockIndex,
  GridSize,
  LaneIndex,
  BlockBarrier,
  GridBarrier,
  WarpBarrier,
  ShuffleIndex,
  ShuffleUp,
  ShuffleDown,
  ShuffleXor,
  Ballot,
  ActiveMask,
  Match,
  Reduce,
};

GpuOperation operationOf(const llvm::Value &value);

/// 0, 1 or 2, for the four operations that have an x, a y and a z.
unsigned axisOf(const llvm::Value &value);
/// The intrinsic that reads one of those four.
unsigned intrinsicOf(GpuOperation operation, unsigned axis);
/// `add`, `umin` and so on, for a Reduce.
const char *reductionOf(const llvm::Value &value);

constexpr bool isIndexRegister(GpuOperation operation) {
  return operation >= GpuOperation::ThreadIndex && operation <= GpuOperation::GridSize;
}
constexpr bool isBarrier(GpuOperation operation) {
  return operation == GpuOperation::BlockBarrier || operation == GpuOperation::GridBarrier;
}
constexpr bool isWarpOperation(GpuOperation operation) {
  return operation >= GpuOperation::WarpBarrier;
}
constexpr bool isShuffle(GpuOperation operation) {
  return operation >= GpuOperation::ShuffleIndex && operation <= GpuOperation::ShuffleXor;
}

/// An atomic or volatile access outside private memory, through which threads can signal.
bool isSignal(const llvm::Instruction &instruction);

} // namespace cuport
