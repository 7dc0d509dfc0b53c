#include "translator/block/TidyVectorCode.h"

#include "translator/block/GangCosts.h"
#include "translator/block/KeepMasksWide.h"
#include "translator/block/OutlineHelpers.h"
#include "translator/lower/PromoteLocals.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/StandardPasses.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cuport::block {
namespace {

void foldSplats(Function &kernel) {
  for (CallInst *call : instructionsOf<CallInst>(kernel))
    if (helperNameOf(*call) == kVectorLiteral && call->arg_size() == 1)
      if (auto *scalar = dyn_cast<Constant>(call->getArgOperand(0)))
        replace(*call, ConstantVector::getSplat(
                           cast<VectorType>(call->getType())->getElementCount(), scalar));
}

} // namespace

void tidyVectorCode(Function &kernel) {
  runStandardPasses(kernel, "mem2reg,instsimplify,adce,simplifycfg<no-speculate-blocks>");
  foldSplats(kernel);
  runStandardPasses(kernel, "early-cse,instsimplify,adce");
  zeroUndefined(kernel);
  keepMasksWide(kernel);
  runStandardPasses(kernel, "early-cse,adce");
  outlineHelpers(kernel);
}

size_t buildEffortOf(const Function &kernel) {
  size_t effort = 0;
  for (const Instruction &instruction : instructions(kernel)) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    if (call && !call->getCalledFunction()->isDeclaration())
      return buildEffortOf(*call->getCalledFunction());
    effort += StringSwitch<size_t>(helperNameOf(instruction))
                  .Cases("", kVectorLiteral, "prefetch", "wide_mask", 1)
                  .StartsWith("choose_", 3)
                  .Cases("gather", "scatter", "load_strided", 80)
                  .Cases("gather_indexed", "scatter_indexed", "gather_three", "gather_same", 40)
                  .Case("lane_bits", 5)
                  .EndsWith("_outlined", 5)
                  .StartsWith("flush", 1)
                  .Default(isShortArithmetic(instruction) ? 4 : 15);
  }
  return effort;
}

} // namespace cuport::block
