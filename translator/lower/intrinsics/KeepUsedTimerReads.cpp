#include "translator/lower/intrinsics/KeepUsedTimerReads.h"

#include "translator/lower/PromoteLocals.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/Kernels.h"
#include "translator/support/StandardPasses.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

constexpr StringLiteral kMarker = "timer_if_used";

std::vector<CallInst *> markersIn(Function &kernel) {
  std::vector<CallInst *> calls = instructionsOf<CallInst>(kernel);
  std::erase_if(calls, [](CallInst *call) { return helperNameOf(*call) != kMarker; });
  return calls;
}

} // namespace

Term readTimer(Emitter &emit) { return emit.helper(kMarker, emit.getInt64Ty()); }

void keepUsedTimerReads(Module &module, PassContext &) {
  for (Function *kernel : kernelsOf(module)) {
    if (markersIn(*kernel).empty()) continue;
    // What is left of a use may be an assertion about the value that always holds.
    runStandardPasses(*kernel, "correlated-propagation");
    promoteLocalsIn(*kernel);
    for (CallInst *marker : markersIn(*kernel))
      replace(*marker, Emitter(*marker).service("global_timer", marker->getType()));
  }
}

} // namespace cuport
