#include "translator/block/MarkStreams.h"

#include "translator/analyze/GpuOperations.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace cuport::block {
namespace {

constexpr StringLiteral kStream = "cuport.stream";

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

bool isStream(const Instruction &access) { return access.hasMetadata(kStream); }

} // namespace cuport::block
