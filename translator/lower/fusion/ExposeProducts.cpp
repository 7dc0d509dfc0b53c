#include "translator/lower/fusion/ExposeProducts.h"

#include "translator/lower/builder/Emitter.h"
#include "translator/lower/fusion/Sums.h"
#include "translator/lower/fusion/UnrollCarriers.h"
#include "translator/support/StandardPasses.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopPeel.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cuport::fusion {
namespace {

void replaceTree(Instruction &instruction, Value *replacement) {
  replacement->takeName(&instruction);
  instruction.replaceAllUsesWith(replacement);
  RecursivelyDeleteTriviallyDeadInstructions(&instruction);
}

/// The float that a double is known to equal; null if there is none.
Value *asFloat(Value *value) {
  Value *narrow = nullptr;
  if (match(value, m_FPExt(m_Value(narrow))))
    return narrow->getType()->isFloatTy() ? narrow : nullptr;
  const auto *constant = dyn_cast<ConstantFP>(value);
  if (!constant) return nullptr;
  APFloat number = constant->getValueAPF();
  bool losesBits = false;
  number.convert(APFloat::IEEEsingle(), APFloat::rmNearestTiesToEven, &losesBits);
  return losesBits || number.isDenormal() ? nullptr : ConstantFP::get(value->getContext(), number);
}

/// A double has over twice a float's digits, so rounding one operation twice changes nothing.
void narrow(FPTruncInst &truncation) {
  auto *wide = dyn_cast<BinaryOperator>(truncation.getOperand(0));
  if (!truncation.getType()->isFloatTy() || !(isSum(wide) || isProduct(wide)) || !wide->hasOneUse())
    return;
  Value *left = asFloat(wide->getOperand(0)), *right = asFloat(wide->getOperand(1));
  if (!left || !right) return;
  Emitter emit(truncation);
  emit.setFastMathFlags(wide->getFastMathFlags());
  replaceTree(truncation, emit.CreateBinOp(wide->getOpcode(), left, right));
}

/// `choice` is a select, or a phi of two values.
void factorOut(Instruction &choice) {
  const unsigned first = isa<SelectInst>(choice) ? 1 : 0;
  auto *left = dyn_cast<Instruction>(choice.getOperand(first));
  auto *right = dyn_cast<Instruction>(choice.getOperand(first + 1));
  if (!isProduct(left) || !isProduct(right) || !left->hasOneUse() || !right->hasOneUse() ||
      none_of(choice.users(), isSum))
    return;
  for (unsigned i = 0; i < 4; ++i) {
    Value *common = left->getOperand(i / 2);
    const auto *definition = dyn_cast<Instruction>(common);
    // In a loop's header, the factor would be that of the next round.
    if (common != right->getOperand(i % 2) ||
        (first == 0 && definition && definition->getParent() == choice.getParent()))
      continue;
    Instruction *product = left->clone();
    product->insertBefore(&**choice.getInsertionPointAfterDef());
    choice.replaceAllUsesWith(product);
    choice.setOperand(first, left->getOperand(1 - i / 2));
    choice.setOperand(first + 1, right->getOperand(1 - i % 2));
    product->setOperand(0, common);
    product->setOperand(1, &choice);
    product->takeName(&choice);
    left->eraseFromParent();
    right->eraseFromParent();
    return;
  }
}

/// Whether a sum in `loop` starts from a product that nothing else uses.
bool startsFromProduct(const Loop &loop) {
  const BasicBlock *before = loop.getLoopPredecessor();
  return before && any_of(loop.getHeader()->phis(), [&](const PHINode &phi) {
           const Value *start = phi.getIncomingValueForBlock(before);
           return isProduct(start) && start->hasOneUse() &&
                  any_of(phi.users(), [&](const User *user) {
                    return isSum(user) && loop.contains(cast<Instruction>(user));
                  });
         });
}

void peelFirstRounds(Function &function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  SmallVector<Loop *, 4> chosen = loops.getLoopsInPreorder();
  erase_if(chosen, [](Loop *loop) { return !loop->isInnermost() || !startsFromProduct(*loop); });
  if (chosen.empty()) return;
  TargetLibraryInfoImpl noLibrary;
  TargetLibraryInfo library(noLibrary);
  AssumptionCache assumptions(function);
  ScalarEvolution evolution(function, library, assumptions, dominators, loops);
  for (Loop *loop : loops) formLCSSARecursively(*loop, dominators, &loops, &evolution);
  for (Loop *loop : chosen) {
    uint64_t size = 0;
    for (const BasicBlock *block : loop->blocks()) size += block->size();
    size *= evolution.getSmallConstantTripCount(loop);
    if (size == 0 || size > kMaxUnrolledSize) continue;
    simplifyLoop(loop, &dominators, &loops, &evolution, &assumptions, nullptr,
                 /*PreserveLCSSA=*/true);
    ValueToValueMapTy copies;
    if (canPeel(loop))
      peelLoop(loop, 1, &loops, &evolution, dominators, &assumptions, /*PreserveLCSSA=*/true,
               copies);
  }
  runStandardPasses(function, "instsimplify,simplifycfg<no-speculate-blocks>,instsimplify");
}

bool isOfTextureFetch(const Instruction &instruction) {
  const DILocation *place = instruction.getDebugLoc();
  while (place && !place->getFilename().contains("cuport/texture/")) place = place->getInlinedAt();
  return place != nullptr;
}

/// Whether only the branches of texture fetches lie between the two.
bool areApartByFetches(const BasicBlock *from, const BasicBlock *to, const DominatorTree &tree) {
  bool hasFetch = false;
  for (const DomTreeNode *node = tree.getNode(to); node && node->getBlock() != from;) {
    node = node->getIDom();
    const Instruction *exit = node->getBlock()->getTerminator();
    if (exit->getNumSuccessors() == 1) continue;
    if (!isOfTextureFetch(*exit)) return false;
    hasFetch = true;
  }
  return hasFetch;
}

/// To nvcc a fetch is one instruction, so it does not end the block of a product before it.
void sinkPastFetches(Function &function) {
  const DominatorTree tree(function);
  const LoopInfo loops(tree);
  for (BinaryOperator *product : instructionsOf<BinaryOperator>(function)) {
    if (!isProduct(product) || !product->hasOneUse() || !isSum(product->user_back())) continue;
    auto *sum = cast<Instruction>(product->user_back());
    if (loops.getLoopFor(product->getParent()) == loops.getLoopFor(sum->getParent()) &&
        areApartByFetches(product->getParent(), sum->getParent(), tree))
      product->moveBefore(sum);
  }
}

} // namespace

void exposeProducts(Function &function, bool flushesDenormals) {
  // With denormals flushed, a float operation is not the double one rounded.
  if (!flushesDenormals)
    for (FPTruncInst *truncation : instructionsOf<FPTruncInst>(function)) narrow(*truncation);
  for (SelectInst *select : instructionsOf<SelectInst>(function)) factorOut(*select);
  for (PHINode *phi : instructionsOf<PHINode>(function))
    if (phi->getNumIncomingValues() == 2) factorOut(*phi);
  peelFirstRounds(function);
  sinkPastFetches(function);
}

} // namespace cuport::fusion
