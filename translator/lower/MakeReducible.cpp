#include "translator/lower/MakeReducible.h"

#include "translator/lower/PromoteLocals.h"
#include "translator/support/KeptSource.h"
#include "translator/support/StandardPasses.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace cuport {

void makeReducible(Module &module, PassContext & /*context*/) {
  for (Function *kernel : bodiesOf(module)) {
    DominatorTree dominators(*kernel);
    LoopInfo loops(dominators);
    ReversePostOrderTraversal<const Function *> order(kernel);
    if (!containsIrreducibleCFG<const BasicBlock *>(order, loops)) continue;
    runStandardPasses(*kernel, "lower-switch,fix-irreducible");
    zeroUndefined(*kernel);
  }
}

} // namespace cuport
