#include "translator/lower/fusion/Reassociate.h"

#include "translator/lower/builder/Emitter.h"
#include "translator/support/StandardPasses.h"

#include <llvm/Analysis/Loads.h>
#include <llvm/IR/ValueHandle.h>

using namespace llvm;

namespace cuport::fusion {
namespace {

constexpr int64_t kWidestLoadBytes = 16;

using Members = SmallVector<LoadInst *, 4>;

/// Whether `load` is a later member of the aligned vector whose copy starts with `first`.
bool continues(const LoadInst &first, const LoadInst &load) {
  const std::optional<int64_t> distance = load.getPointerOperand()->getPointerOffsetFrom(
      first.getPointerOperand(), load.getDataLayout());
  return load.getParent() == first.getParent() && load.getType() == first.getType() && distance &&
         *distance > 0 &&
         *distance < std::min(kWidestLoadBytes, static_cast<int64_t>(first.getAlign().value()));
}

std::vector<Members> copiedVectorsOf(Function &function) {
  std::vector<Members> vectors;
  for (LoadInst *load : instructionsOf<LoadInst>(function)) {
    // SROA gives this name to the parts of a copy.
    if (!load->getType()->isFloatingPointTy() || !load->getName().contains("copyload")) continue;
    if (vectors.empty() || !continues(*vectors.back().front(), *load)) vectors.emplace_back();
    vectors.back().push_back(load);
  }
  std::erase_if(vectors, [](const Members &each) { return each.size() < 2; });
  return vectors;
}

/// nvcc has by then shared all arithmetic, but of loads only those that closely follow their twin.
void dropCloseReloads(Function &function) {
  std::vector<WeakVH> loads;
  for (LoadInst *load : instructionsOf<LoadInst>(function)) {
    if (!load->isVolatile()) loads.emplace_back(load);
    load->setVolatile(true);
  }
  runStandardPasses(function, "early-cse");
  for (Value *each : loads) {
    auto *load = cast_or_null<LoadInst>(each);
    if (!load) continue;
    load->setVolatile(false);
    BasicBlock::iterator from = load->getIterator();
    Value *known = FindAvailableLoadedValue(load, load->getParent(), from);
    if (isa_and_nonnull<LoadInst>(known) && known->getType() == load->getType())
      replace(*load, known);
  }
}

} // namespace

void reassociateAsNvcc(Function &function) {
  dropCloseReloads(function);
  std::vector<std::pair<LoadInst *, WeakVH>> standIns;
  for (const Members &members : copiedVectorsOf(function)) {
    Emitter emit(*members.front());
    Value *whole = emit.CreateLoad(FixedVectorType::get(members.front()->getType(), members.size()),
                                   members.front()->getPointerOperand());
    for (auto [index, member] : enumerate(members)) {
      Value *standIn = Emitter(*member).CreateExtractElement(whole, index);
      member->replaceAllUsesWith(standIn);
      member->removeFromParent();
      standIns.emplace_back(member, standIn);
    }
  }
  runStandardPasses(function, "reassociate");
  // The later passes forward stores to single members.
  for (auto &[member, standIn] : standIns) {
    if (!standIn) {
      member->deleteValue();
      continue;
    }
    member->insertBefore(cast<Instruction>(standIn));
    replace(*cast<Instruction>(standIn), member);
  }
}

} // namespace cuport::fusion
