#include "translator/optimize/PadSharedArrays.h"

#include "translator/analyze/AdjacentAccesses.h"
#include "translator/analyze/KernelFacts.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/optimize/SharedArray.h"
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

void pad(Function &kernel, GlobalVariable &variable, unsigned rowBytes) {
  std::optional<SharedArray> array = SharedArray::of(kernel, variable);
  if (!array) return;
  unsigned length = rowBytes / array->bytes;
  array->rearrange(array->count + array->count / length,
                   [&](Emitter &emit, const Polynomial &polynomial) {
                     Term index = emit(array->polynomials.emit(emit, polynomial));
                     return index + index.signedShiftRight(Log2_32(length));
                   });
  runStandardPasses(kernel, "instsimplify,early-cse,adce");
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
    std::optional<SharedArray> indexed = SharedArray::of(kernel, *array);
    if (!indexed) continue;
    std::vector<MemoryAccess> accesses;
    for (const SharedArray::Use &use : indexed->uses) accesses.push_back(use.access);
    auto excess = [&](const MemoryAccess &access) {
      Cost cost = costs.lookup(access.instruction);
      return cost.transactions - cost.leastTransactions;
    };
    auto worst = std::ranges::max_element(accesses, {}, excess);
    if (excess(*worst) == 0) continue;
    if (Cost cost = costs.lookup(worst->instruction);
        cost.transactions <= kWaysThatWideningMends * cost.leastTransactions &&
        takesNeighbour(*worst))
      continue;
    double bestWeight = kWorthwhile * weightOf(kernel, costs);
    unsigned bestRow = 0;
    for (unsigned rowBytes : {128, 256, 512}) {
      Draft trial(kernel);
      pad(*trial, *array, rowBytes);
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
