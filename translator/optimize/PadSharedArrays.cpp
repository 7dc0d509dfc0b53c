#include "translator/optimize/PadSharedArrays.h"

#include "translator/analyze/AdjacentAccesses.h"
#include "translator/analyze/KernelFacts.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/optimize/MemoryAccess.h"
#include "translator/optimize/Polynomial.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/Draft.h"
#include "translator/support/StandardPasses.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace cuport {
namespace {

/// The kernel's weight must fall to this share, since the gaps also stop the driver from widening.
constexpr double kWorthwhile = 0.9;
/// The driver joins a thread's neighbouring accesses, which does more against so few conflicts.
constexpr double kWaysThatWideningMends = 8;

/// All accesses to the array, or none if it may not be padded.
std::vector<MemoryAccess> accessesOf(Function &kernel, const GlobalVariable &array) {
  std::vector<MemoryAccess> accesses;
  SmallVector<const Use *> uses(make_pointer_range(array.uses()));
  while (!uses.empty()) {
    const Use *use = uses.pop_back_val();
    auto *user = dyn_cast<Instruction>(use->getUser());
    if (!user || user->getFunction() != &kernel) continue;
    if (isa<GetElementPtrInst>(user)) {
      append_range(uses, make_pointer_range(user->uses()));
      continue;
    }
    MemoryAccess access(*user);
    if (access.pointer != use || (access.bytes != 4 && access.bytes != 8) ||
        (!accesses.empty() && access.bytes != accesses[0].bytes) ||
        (isa<LoadInst, StoreInst>(user) && getLoadStoreAlignment(user) != access.bytes))
      return {};
    accesses.push_back(access);
  }
  return accesses;
}

bool pad(Function &kernel, GlobalVariable &array, unsigned rowBytes) {
  std::vector<MemoryAccess> accesses = accessesOf(kernel, array);
  Polynomials polynomials;
  std::vector<Polynomial> indices;
  for (const MemoryAccess &access : accesses) {
    Polynomial &index =
        indices.emplace_back(polynomials.of(access.address()) - polynomials.of(array));
    for (auto &[product, factor] : index.terms) {
      // Other factors would lose their top bits in the division.
      if (factor % access.bytes != 0 || !isInt<24>(static_cast<int32_t>(factor))) return false;
      factor = static_cast<int32_t>(factor) / static_cast<int32_t>(access.bytes);
    }
  }
  if (accesses.empty()) return false;
  unsigned bytes = accesses[0].bytes;
  uint64_t count = divideCeil(kernel.getDataLayout().getTypeAllocSize(array.getValueType()), bytes);
  Type *element = Type::getIntNTy(kernel.getContext(), bytes * 8);
  Type *type = ArrayType::get(element, count + count * bytes / rowBytes);
  auto *padded = new GlobalVariable(*kernel.getParent(), type, false, GlobalValue::InternalLinkage,
                                    UndefValue::get(type), accesses[0].objectName(), nullptr,
                                    GlobalValue::NotThreadLocal, kSharedSpace);
  padded->setAlignment(Align(bytes));
  for (auto [access, polynomial] : zip(accesses, indices)) {
    Emitter emit(*access.instruction);
    Term index = emit(polynomials.emit(emit, polynomial));
    index = index + index.signedShiftRight(Log2_32(rowBytes / bytes));
    access.pointer->set(emit.Insert(
        GetElementPtrInst::Create(element, padded, {index.resize(64, /*isSigned=*/true)})));
  }
  runStandardPasses(kernel, "instsimplify,early-cse,adce");
  return true;
}

/// Whether a thread also takes the next element: in the same block, or in a loop's next round.
bool takesNeighbour(const MemoryAccess &access) {
  using namespace PatternMatch;
  Polynomials polynomials;
  auto countsUp = [&](const auto &term) {
    const auto &[product, factor] = term;
    auto *phi =
        product.size() == 1 ? dyn_cast<PHINode>(polynomials.atom(product.front())) : nullptr;
    return phi && factor == access.bytes && any_of(phi->incoming_values(), [&](Value *next) {
             return match(next, m_c_Add(m_Specific(phi), m_One()));
           });
  };
  Polynomial address = polynomials.of(access.address());
  return any_of(address.terms, countsUp) ||
         any_of(adjacentAccessesIn(*access.instruction->getParent()),
                [&](const AccessRun &run) { return is_contained(run, access.instruction); });
}

} // namespace

void padSharedArrays(Function &kernel, const SampleLaunch &launch, Notes &notes) {
  std::vector<GlobalVariable *> arrays = factsOf(kernel).sharedVariables;
  if (arrays.empty()) return;
  Costs costs = estimateCosts(kernel, launch, Effort::Quick);
  for (GlobalVariable *array : arrays) {
    std::vector<MemoryAccess> accesses = accessesOf(kernel, *array);
    auto excess = [&](const MemoryAccess &access) {
      Cost cost = costs.lookup(access.instruction);
      return cost.transactions - cost.leastTransactions;
    };
    auto worst = std::ranges::max_element(accesses, {}, excess);
    if (worst == accesses.end() || excess(*worst) == 0) continue;
    if (Cost cost = costs.lookup(worst->instruction);
        cost.transactions <= kWaysThatWideningMends * cost.leastTransactions &&
        takesNeighbour(*worst))
      continue;
    double bestWeight = kWorthwhile * weightOf(kernel, costs);
    unsigned bestRow = 0;
    for (unsigned rowBytes : {128, 256, 512}) {
      Draft trial(kernel);
      if (!pad(*trial, *array, rowBytes)) break;
      double weight = weightOf(*trial, estimateCosts(*trial, launch, Effort::Quick));
      if (weight >= bestWeight) continue;
      bestWeight = weight;
      bestRow = rowBytes;
    }
    if (!bestRow) continue;
    notes.add("padded", *worst->instruction,
              worst->objectName() + " has a gap after each " + std::to_string(bestRow) + " bytes");
    pad(kernel, *array, bestRow);
    costs = estimateCosts(kernel, launch, Effort::Quick);
  }
}

} // namespace cuport
