#include "translator/block/MarkStreams.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/block/Layout.h"
#include "translator/block/Markers.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/Kernels.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace cuport::block {
namespace {

constexpr StringLiteral kStream = "cuport.stream";
constexpr StringLiteral kOutput = "cuport.output";
constexpr uint64_t kNear = 512;
/// Beyond what the gangs of a block read in one turn.
constexpr uint64_t kFar = 32 << 10;
constexpr unsigned kReadsThreadX = 1, kReadsGridSize = 64;

/// Whether the threads of a block share a row, as in `for (i = threadIdx.x; i < n; i +=
/// blockDim.x)`.
bool walksRow(const Loop *loop, const DenseMap<const Value *, unsigned> &indices) {
  return loop && any_of(loop->getHeader()->phis(), [&](const PHINode &phi) {
           return indices.lookup(&phi) == kReadsThreadX &&
                  any_of(phi.incoming_values(), [&](const Value *next) {
                    using namespace PatternMatch;
                    const Value *step = nullptr;
                    if (!match(next, m_c_Add(m_Specific(&phi), m_Value(step))) ||
                        indices.lookup(step) != 0)
                      return false;
                    const auto *fixed = dyn_cast<ConstantInt>(step);
                    return !fixed || fixed->getSExtValue() > kWarpSize;
                  });
         });
}

} // namespace

void markStreams(Function &kernel) {
  // A bit for each axis of threadIdx and of blockIdx.
  DenseMap<const Value *, unsigned> indices;
  unsigned all = 0;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&kernel))
    for (const Instruction &instruction : *block) {
      GpuOperation operation = operationOf(instruction);
      unsigned own = 0;
      if (operation == GpuOperation::ThreadIndex) own = 1U << axisOf(instruction);
      if (operation == GpuOperation::BlockIndex) own = 8U << axisOf(instruction);
      if (operation == GpuOperation::GridSize) own = kReadsGridSize;
      for (const Value *operand : instruction.operand_values()) own |= indices.lookup(operand);
      indices[&instruction] = own;
      all |= own;
    }
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  for (Instruction &access : instructions(kernel))
    if (const Value *address =
            isa<AtomicRMWInst>(access) ? access.getOperand(0) : getLoadStorePointerOperand(&access);
        address && (indices.lookup(address) | kReadsGridSize) == (all | kReadsGridSize))
      setNumber(access, kStream,
                walksRow(loops.getLoopFor(access.getParent()), indices) ? kFar : kNear);
}

void markOutputs(Function &kernel) {
  DenseSet<const Value *> loaded;
  for (const Instruction &load : instructions(kernel))
    if (isa<LoadInst>(load)) loaded.insert(getUnderlyingObject(load.getOperand(0), 0));
  for (Instruction &store : instructions(kernel)) {
    if (!isa<StoreInst>(store) || !isStream(store) ||
        store.getDataLayout().getTypeStoreSize(getLoadStoreType(&store)) * kPartLanes < kCacheLine)
      continue;
    const auto *array = dyn_cast<Argument>(getUnderlyingObject(store.getOperand(1), 0));
    if (array && isPointerInto(*array, kGlobalSpace) && !loaded.contains(array))
      setNumber(store, kOutput, array->getArgNo());
  }
}

Argument *outputArrayOf(const Instruction &store) {
  std::optional<uint64_t> number = numberOf(store, kOutput);
  return number ? store.getFunction()->getArg(*number) : nullptr;
}

int64_t leadOf(const Instruction &stream) {
  return static_cast<int64_t>(numberOf(stream, kStream).value_or(0));
}

bool isStream(const Instruction &access) { return access.hasMetadata(kStream); }

} // namespace cuport::block
