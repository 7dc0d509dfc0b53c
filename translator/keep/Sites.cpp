#include "translator/keep/Sites.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/keep/Meetings.h"
#include "translator/lower/fusion/Sums.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/KeptCalls.h"
#include "translator/support/KeptSource.h"
#include "translator/support/Kernels.h"
#include "translator/support/SourceInfo.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport::keep {
namespace {

bool isDecided(const Instruction &instruction) {
  StringRef helper = helperNameOf(instruction);
  return instruction.getMetadata(kFusedProduct) || helper.starts_with("fma_") ||
         helper.starts_with("fast_") || helper == "full_divide_f32" || helper == "rsqrt_f32" ||
         instruction.isAtomic();
}

/// Kept source has one helper where the headers have several calls.
const DILocation *usersOwn(const DILocation *location) {
  while (location && isLibraryScope(*location->getScope())) location = location->getInlinedAt();
  return location;
}

bool passesAddress(const CallInst &call) {
  const Function &callee = *call.getCalledFunction();
  return any_of(callee.args(), [&](const Argument &parameter) {
    return parameter.getType()->isPointerTy() && !parameter.hasPointeeInMemoryValueAttr();
  });
}

bool startsWith(ArrayRef<Site> path, ArrayRef<Site> start) {
  return path.take_front(start.size()) == start;
}

} // namespace

void numberSites(Module &module) {
  Site next = 0;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (instruction.getDebugLoc() &&
          (isa<CallInst>(instruction) || (instruction.getType()->isFPOrFPVectorTy() &&
                                          isa<BinaryOperator, CastInst>(instruction))))
        instruction.setDebugLoc(instruction.getDebugLoc()->cloneWithDiscriminator(++next));
}

Site siteOf(const Instruction &instruction) {
  return instruction.getDebugLoc() ? instruction.getDebugLoc()->getDiscriminator() : 0;
}

Decisions::Decisions(Function &kernel) { collect(kernel, {}); }

Decisions::Path Decisions::extended(Path start, const DILocation *location) {
  auto outer = static_cast<ptrdiff_t>(start.size());
  for (; location; location = location->getInlinedAt())
    start.insert(start.begin() + outer, location->getDiscriminator());
  return start;
}

void Decisions::collect(Function &function, const Path &start) {
  for (Instruction &instruction : instructions(function)) {
    if (fusion::isSum(&instruction) || instruction.getMetadata(kFusedProduct))
      ++sumCopies[extended(start, instruction.getDebugLoc())];
    if (isWarpOperation(operationOf(instruction)) || isWarpCall(instruction)) {
      decisions.insert({extended(start, usersOwn(instruction.getDebugLoc())), {}});
    } else if (const CallInst *call = asKeptCall(instruction)) {
      Path path = extended(start, call->getDebugLoc());
      calls.push_back({path, passesAddress(*call)});
      collect(*call->getCalledFunction(), path);
    } else if (isDecided(instruction)) {
      const auto *product = cast_or_null<DILocation>(instruction.getMetadata(kFusedProduct));
      decisions.insert({extended(start, instruction.getDebugLoc()),
                        product ? extended(start, product) : Path()});
    }
  }
}

Sites Decisions::callsToBlame(const Decisions &wanted, bool isPatient) const {
  std::vector<Decision> different;
  std::ranges::set_symmetric_difference(decisions, wanted.decisions, std::back_inserter(different));
  auto isBeside = [](const Call &call, const Decision &each) {
    return startsWith(each.operation, ArrayRef(call.path).drop_back());
  };
  auto isInnermost = [&](const Call &call, const Decision &each) {
    return none_of(calls, [&](const Call &other) {
      return other.path.size() > call.path.size() && startsWith(each.operation, other.path);
    });
  };
  const std::array<std::function<bool(const Call &, const Decision &)>, 5> suspicions = {
      // The call parts the product from the sum.
      [](const Call &call, const Decision &each) {
        return !each.product.empty() &&
               startsWith(each.operation, call.path) != startsWith(each.product, call.path);
      },
      // Its arguments matter to what it holds.
      [&](const Call &call, const Decision &each) {
        return startsWith(each.operation, call.path) && (!isPatient || isInnermost(call, each));
      },
      // It holds a variable in memory, where the product is lost from sight.
      [&](const Call &call, const Decision &each) {
        return call.passesAddress && isBeside(call, each);
      },
      isBeside, [](const Call &, const Decision &) { return true; }};
  Sites blamed;
  for (const auto &isSuspect : suspicions) {
    for (const Call &call : calls)
      if (any_of(different, [&](const Decision &each) { return isSuspect(call, each); }))
        blamed.insert(call.path.back());
    if (!blamed.empty()) break;
  }
  return blamed;
}

class Imposer {
public:
  void poll(Function &function, const Decisions::Path &start, const Decisions &wanted) {
    std::map<Decisions::Path, const DILocation *> positions;
    for (Instruction &each : instructions(function))
      if (each.getType()->isFPOrFPVectorTy() && siteOf(each) != 0)
        positions[Decisions::extended(start, each.getDebugLoc())] = each.getDebugLoc();
    for (Instruction &each : instructions(function)) {
      const CallInst *call = asKeptCall(each);
      if (!call && (!fusion::isSum(&each) || siteOf(each) == 0)) continue;
      Decisions::Path path = Decisions::extended(start, each.getDebugLoc());
      if (call) {
        poll(*call->getCalledFunction(), path, wanted);
        continue;
      }
      auto copies = wanted.sumCopies.find(path);
      if (copies == wanted.sumCopies.end()) continue;
      if (copies->second > 1) undecided.insert(&each);
      auto fused = wanted.decisions.lower_bound({path, {}});
      if (fused == wanted.decisions.end() || fused->operation != path)
        ++votes[&each][nullptr];
      else if (positions.contains(fused->product))
        ++votes[&each][positions[fused->product]];
    }
  }

  void impose() {
    for (auto &[sum, counts] : votes) {
      if (undecided.contains(sum)) continue;
      const DILocation *product = max_element(counts, less_second())->first;
      sum->setMetadata(kImposedProduct,
                       product ? static_cast<MDNode *>(const_cast<DILocation *>(product))
                               : MDNode::get(sum->getContext(), {}));
    }
  }

private:
  DenseMap<Instruction *, MapVector<const DILocation *, unsigned>> votes;
  DenseSet<const Instruction *> undecided;
};

void imposeFusions(Module &module, const StringMap<Decisions> &wanted) {
  Imposer imposer;
  for (Function *kernel : kernelsOf(module))
    imposer.poll(*kernel, {}, wanted.at(kernel->getName()));
  imposer.impose();
}

} // namespace cuport::keep
