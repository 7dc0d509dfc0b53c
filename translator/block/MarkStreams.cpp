#include "translator/block/MarkStreams.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/block/Layout.h"
#include "translator/block/Markers.h"
#include "translator/support/AddressSpaces.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace cuport::block {
namespace {

constexpr StringLiteral kStream = "cuport.stream";
constexpr StringLiteral kOutput = "cuport.output";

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
      for (const Value *operand : instruction.operand_values()) own |= indices.lookup(operand);
      indices[&instruction] = own;
      all |= own;
    }
  for (Instruction &access : instructions(kernel))
    if (const Value *address =
            isa<AtomicRMWInst>(access) ? access.getOperand(0) : getLoadStorePointerOperand(&access);
        address && indices.lookup(address) == all)
      access.setMetadata(kStream, MDNode::get(kernel.getContext(), {}));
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

bool isStream(const Instruction &access) { return access.hasMetadata(kStream); }

} // namespace cuport::block
