#include "translator/support/Draft.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace cuport {

Draft::Draft(Function &original, Empty)
    : function(Function::Create(original.getFunctionType(), original.getLinkage(),
                                original.getName(), original.getParent())) {
  function->setAttributes(original.getAttributes());
  function->copyMetadata(&original, 0);
  for (auto [before, after] : zip(original.args(), function->args()))
    after.setName(before.getName());
}

// LLVM's CloneFunction would walk and copy all debug info. Drafts share it: none is compiled by
// LLVM.
Draft::Draft(Function &original) : Draft(original, Empty{}) {
  ValueToValueMapTy copies;
  for (auto [before, after] : zip(original.args(), function->args())) copies[&before] = &after;
  SmallVector<BasicBlock *> blocks;
  for (BasicBlock &block : original)
    copies[&block] = blocks.emplace_back(CloneBasicBlock(&block, copies, "", function));
  remapInstructionsInBlocks(blocks, copies);
}

Draft::~Draft() { function->eraseFromParent(); }

} // namespace cuport
