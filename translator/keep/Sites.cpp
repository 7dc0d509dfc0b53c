#include "translator/keep/Sites.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/KeptSource.h"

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
         isWarpOperation(operationOf(instruction)) || instruction.isAtomic();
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
    if (const CallInst *call = asKeptCall(instruction)) {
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

Sites Decisions::callsToBlame(const Decisions &wanted) const {
  std::vector<Decision> different;
  std::ranges::set_symmetric_difference(decisions, wanted.decisions, std::back_inserter(different));
  using Suspicion = bool (*)(const Call &, const Decision &);
  const std::array<Suspicion, 4> suspicions = {
      // The call parts the product from the sum.
      [](const Call &call, const Decision &each) {
        return !each.product.empty() &&
               startsWith(each.operation, call.path) != startsWith(each.product, call.path);
      },
      // Its arguments matter to what it holds.
      [](const Call &call, const Decision &each) { return startsWith(each.operation, call.path); },
      // It holds a variable in memory, where the product is lost from sight.
      [](const Call &call, const Decision &each) {
        return call.passesAddress && startsWith(each.operation, ArrayRef(call.path).drop_back());
      },
      [](const Call &, const Decision &) { return true; }};
  Sites blamed;
  for (Suspicion isSuspect : suspicions) {
    for (const Call &call : calls)
      if (any_of(different, [&](const Decision &each) { return isSuspect(call, each); }))
        blamed.insert(call.path.back());
    if (!blamed.empty()) break;
  }
  return blamed;
}

} // namespace cuport::keep
