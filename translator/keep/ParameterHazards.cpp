#include "translator/keep/ParameterHazards.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/analyze/KernelFacts.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/KeptSource.h"
#include "translator/support/Kernels.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/IteratedDominanceFrontier.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

#include <map>

using namespace llvm;

namespace cuport::keep {
namespace {

/// Bounds the time; a parameter with more stores is taken to need the exemption.
constexpr size_t kMaxStores = 32;

struct Accesses {
  std::vector<Instruction *> loads;
  std::vector<Instruction *> stores;
};

MapVector<const Value *, Accesses> accessesByObject(Function &kernel) {
  MapVector<const Value *, Accesses> accesses;
  for (Instruction &instruction : instructions(kernel)) {
    SmallVector<const Value *> objects;
    if (const Value *address = getLoadStorePointerOperand(&instruction))
      getUnderlyingObjects(address, objects, nullptr, 0);
    for (const Value *object : objects)
      (isa<LoadInst>(instruction) ? accesses[object].loads : accesses[object].stores)
          .push_back(&instruction);
  }
  return accesses;
}

/// Equal for types that C lets alias, and zero for those that are printed so as to alias all.
uint64_t aliasClassOf(const Value &object) {
  const auto *parameter = dyn_cast<Argument>(&object);
  if (!parameter || !isPointerInto(*parameter, kGlobalSpace) || parameter->hasNoAliasAttr())
    return 0;
  const DIType *type = plainTypeOf(declaredTypeOf(*parameter));
  if (const auto *pointer = dyn_cast_or_null<DIDerivedType>(type);
      pointer && !asHiddenParameter(*parameter))
    type = plainTypeOf(pointer->getBaseType());
  // An array or an enum has a base type, and a struct none.
  while (const auto *composite = dyn_cast_or_null<DICompositeType>(type))
    type = plainTypeOf(composite->getBaseType());
  const auto *basic = dyn_cast_or_null<DIBasicType>(type);
  uint64_t bits = !type ? 0 : basic ? basic->getSizeInBits() : 64;
  return bits <= 8 ? 0 : bits + (basic && basic->getEncoding() == dwarf::DW_ATE_float ? 1 : 0);
}

/// All that has to run before `store` can: its operands, and the branches that lead to it or to
/// them.
SetVector<Instruction *> causesOf(Instruction &store, PostDominatorTree &postDominators) {
  SetVector<Instruction *> causes;
  causes.insert(&store);
  SmallPtrSet<BasicBlock *, 8> blocks;
  for (size_t at = 0; at < causes.size();) {
    for (; at < causes.size(); ++at) {
      blocks.insert(causes[at]->getParent());
      for (Value *operand : causes[at]->operand_values())
        if (auto *cause = dyn_cast<Instruction>(operand)) causes.insert(cause);
      if (auto *phi = dyn_cast<PHINode>(causes[at]))
        for (BasicBlock *earlier : phi->blocks()) causes.insert(earlier->getTerminator());
    }
    ReverseIDFCalculator frontier(postDominators);
    frontier.setDefiningBlocks(blocks);
    SmallVector<BasicBlock *> deciders;
    frontier.calculate(deciders);
    for (BasicBlock *block : deciders) causes.insert(block->getTerminator());
  }
  return causes;
}

bool mayBeReordered(Instruction &store, ArrayRef<Instruction *> others,
                    PostDominatorTree &postDominators) {
  SetVector<Instruction *> causes = causesOf(store, postDominators);
  return any_of(others, [&](Instruction *other) {
    return isPotentiallyReachable(&store, other) ||
           (!causes.contains(other) && isPotentiallyReachable(other, &store));
  });
}

} // namespace

std::set<unsigned> aliasingParametersOf(Function &kernel) {
  MapVector<const Value *, Accesses> accesses = accessesByObject(kernel);
  accesses.remove_if([](const auto &entry) { return aliasClassOf(*entry.first) == 0; });
  PostDominatorTree postDominators(kernel);
  std::map<unsigned, std::set<unsigned>> clashes;
  for (auto &[object, own] : accesses)
    for (auto &[otherObject, other] : accesses) {
      const auto &written = *cast<Argument>(object), &met = *cast<Argument>(otherObject);
      auto others = to_vector(concat<Instruction *>(other.loads, other.stores));
      if (aliasClassOf(written) == aliasClassOf(met) ||
          (own.stores.size() <= kMaxStores && none_of(own.stores, [&](Instruction *store) {
             return mayBeReordered(*store, others, postDominators);
           })))
        continue;
      // Kept source numbers its added parameters in its own way. No two of those overlap.
      if (!asHiddenParameter(written)) clashes[written.getArgNo()].insert(met.getArgNo());
      if (!asHiddenParameter(met)) clashes[met.getArgNo()].insert(written.getArgNo());
    }
  // One of each pair is enough.
  std::set<unsigned> exempt;
  while (!clashes.empty()) {
    auto worst =
        std::ranges::max_element(clashes, {}, [](auto &each) { return each.second.size(); });
    if (worst->second.empty()) break;
    for (auto &others : make_second_range(clashes)) others.erase(worst->first);
    exempt.insert(worst->first);
    clashes.erase(worst);
  }
  return exempt;
}

std::array<bool, 3> repeatingAxesOf(Function &kernel, const KernelFacts &facts) {
  std::array<bool, 3> repeats{};
  if (facts.hasSignals || facts.seesWarps() ||
      none_of(accessesByObject(kernel), [](const auto &entry) {
        return !isa<AllocaInst>(entry.first) && !entry.second.loads.empty() &&
               !entry.second.stores.empty();
      }))
    return repeats;
  for (auto [axis, isRead] : enumerate(facts.readsThreadIndex)) repeats[axis] = !isRead;
  for (const Instruction &instruction : instructions(kernel))
    if (operationOf(instruction) == GpuOperation::BlockSize) repeats[axisOf(instruction)] = false;
  return repeats;
}

} // namespace cuport::keep
