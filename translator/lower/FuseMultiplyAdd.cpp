#include "translator/lower/FuseMultiplyAdd.h"

#include "translator/lower/builder/Emitter.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cuport {
namespace {

/// A multiplication that is one side of a sum.
struct Product {
  Instruction *multiply = nullptr;
  bool isNegated = false;
};

Product productIn(Instruction &sum, unsigned side, const LoopInfo &loops) {
  Product product{nullptr, side == 1 && sum.getOpcode() == Instruction::FSub};
  auto *term = dyn_cast<Instruction>(sum.getOperand(side));
  for (; term && term->getOpcode() == Instruction::FNeg;
       term = dyn_cast<Instruction>(term->getOperand(0)))
    product.isNegated = !product.isNegated;
  if (term && term->getOpcode() == Instruction::FMul && term->hasAllowContract() &&
      loops.getLoopFor(term->getParent()) == loops.getLoopFor(sum.getParent()))
    product.multiply = term;
  return product;
}

void fuse(BinaryOperator &sum, const LoopInfo &loops) {
  Product left = productIn(sum, 0, loops), right = productIn(sum, 1, loops);
  if (!left.multiply && !right.multiply) return;
  // Of two products the first fuses, unless it has more other uses.
  bool takesLeft = left.multiply &&
                   (!right.multiply || left.multiply->getNumUses() <= right.multiply->getNumUses());
  Product product = takesLeft ? left : right;
  Emitter emit(sum);
  Value *factor = product.multiply->getOperand(0), *addend = sum.getOperand(takesLeft ? 1 : 0);
  if (product.isNegated) factor = emit.CreateFNeg(factor);
  if (takesLeft && sum.getOpcode() == Instruction::FSub) addend = emit.CreateFNeg(addend);
  Value *fusedSide = sum.getOperand(takesLeft ? 0 : 1);
  replace(sum, emit.intrinsic(Intrinsic::fma, sum.getType(),
                              {factor, product.multiply->getOperand(1), addend}));
  RecursivelyDeleteTriviallyDeadInstructions(fusedSide);
}

} // namespace

void fuseMultiplyAdd(Module &module, PassContext &) {
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    DominatorTree dominators(function);
    LoopInfo loops(dominators);
    std::vector<BinaryOperator *> sums = instructionsOf<BinaryOperator>(function);
    std::erase_if(sums, [](BinaryOperator *each) {
      return (each->getOpcode() != Instruction::FAdd && each->getOpcode() != Instruction::FSub) ||
             !each->hasAllowContract();
    });
    for (BinaryOperator *sum : sums) fuse(*sum, loops);
  }
}

} // namespace cuport
