#include "translator/lower/fusion/DeclarationOrder.h"

#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace cuport::fusion {

DeclarationOrder::DeclarationOrder(Function &function) : function(function) {
  for (const Instruction &instruction : function.getEntryBlock())
    if (isa<AllocaInst>(instruction)) places.try_emplace(instruction.getName(), places.size());
}

void DeclarationOrder::restore() const {
  for (BasicBlock &block : function) {
    // A phi is called `p.3`, or `p.sroa.8.3` for a member; members are numbered in order.
    SmallVector<std::tuple<unsigned, unsigned, size_t, PHINode *>> phis;
    for (PHINode &phi : block.phis()) {
      auto [variable, member] = phi.getName().rsplit('.').first.split(".sroa.");
      unsigned memberNumber = 0;
      member.consumeInteger(10, memberNumber);
      if (const auto place = places.find(variable); place != places.end())
        phis.emplace_back(place->second, ~memberNumber, phis.size(), &phi);
    }
    sort(phis);
    for (const auto &entry : reverse(phis))
      if (PHINode *phi = std::get<PHINode *>(entry); phi != &block.front())
        phi->moveBeforePreserving(block, block.begin());
  }
}

} // namespace cuport::fusion
