#include "translator/block/OutlineHelpers.h"

#include "translator/lower/builder/Emitter.h"
#include "translator/support/HelperCalls.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace cuport::block {
namespace {

constexpr size_t kMaxInlineGathers = 24;
/// Those that need no test for neighbours are shorter, and gain more from constant indices.
constexpr size_t kMaxInlinePlainGathers = 48;
constexpr size_t kMaxInlineMath = 40;
/// Bytes of text, with all that a function calls.
constexpr size_t kLongMath = 2500;

bool isLongMath(const CallInst &call) {
  StringRef name = helperNameOf(call);
  if (!(name.ends_with("_f32") || name.ends_with("_f64")) || !isHelper(name) ||
      !call.getType()->isVectorTy() || call.mayReadOrWriteMemory())
    return false;
  HelperSet alone;
  return !alone.use(name, helperUseOf(call)).parameters.empty() &&
         alone.source().size() > kLongMath;
}

void outlineBeyond(size_t most, Function &kernel, const LoopInfo &loops,
                   function_ref<bool(const CallInst &)> isMeant) {
  DenseMap<const Function *, bool> answers;
  std::multimap<unsigned, CallInst *, std::greater<>> byDepth;
  for (CallInst *call : instructionsOf<CallInst>(kernel)) {
    auto [answer, isNew] = answers.try_emplace(call->getCalledFunction());
    if (isNew) answer->second = isMeant(*call);
    if (answer->second) byDepth.emplace(loops.getLoopDepth(call->getParent()), call);
  }
  if (byDepth.size() <= most) return;
  for (CallInst *call : make_second_range(drop_begin(byDepth, most))) {
    Emitter emit(*call);
    const Effects effects = call->mayWriteToMemory()    ? Effects::Any
                            : call->mayReadFromMemory() ? Effects::ReadsMemory
                                                        : Effects::None;
    replace(*call, callHelper(emit, helperNameOf(*call).str() + "_outlined", call->getType(),
                              SmallVector<Value *>(call->args()), effects, helperUseOf(*call)));
  }
}

} // namespace

void outlineHelpers(Function &kernel) {
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  outlineBeyond(kMaxInlineGathers, kernel, loops, [](const CallInst &call) {
    return is_contained({"gather", "scatter", "gather_indexed", "scatter_indexed"},
                        helperNameOf(call));
  });
  outlineBeyond(kMaxInlinePlainGathers, kernel, loops, [](const CallInst &call) {
    return is_contained({"gather_apart", "scatter_apart"}, helperNameOf(call));
  });
  outlineBeyond(kMaxInlineMath, kernel, loops, isLongMath);
}

} // namespace cuport::block
