#include "translator/lower/InlineCalls.h"

#include "translator/lower/FuseMultiplyAdd.h"
#include "translator/lower/PromoteLocals.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/lower/builder/ThreadVariables.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/KeptCalls.h"
#include "translator/support/KeptSource.h"
#include "translator/support/Kernels.h"
#include "translator/support/SourceInfo.h"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cuport {
namespace {

/// Far above real kernels; drivers take minutes long before this.
constexpr unsigned kMaxInstructions = 2'000'000;

class Inliner {
public:
  explicit Inliner(PassContext &context, ArrayRef<Function *> kept = {})
      : diagnostics(context.diagnostics), options(context.options), kept(kept) {}

  /// Callees go first, so that each is simplified once, and not at each of its calls.
  void flatten(Function &function) {
    if (!sizes.try_emplace(&function, 0).second) return;
    uint64_t size = function.getInstructionCount();
    bool hasChanged = false;
    for (CallInst *call : instructionsOf<CallInst>(function)) {
      Function *callee = call->getCalledFunction();
      if (!callee || callee->isDeclaration() || is_contained(kept, callee)) continue;
      flatten(*callee);
      if (asKeptCall(*call)) continue;
      // A size of zero marks a function that is still being flattened.
      if (!sizes[callee] || diagnostics.hasErrors()) continue;
      size += sizes[callee];
      if (size > kMaxInstructions) {
        diagnostics.error(*call, "device code exceeds 2,000,000 instructions once it is inlined",
                          "split the kernel, or turn repeated calls into a loop");
        break;
      }
      inlineOne(*call, *callee);
      hasChanged = true;
    }
    if (hasChanged) promoteLocalsIn(function);
    if (function.hasFnAttribute(Attribute::NoInline) && !isKernel(function))
      fuseWithinOnly(function, options);
    sizes[&function] = function.getInstructionCount();
  }

private:
  static void inlineOne(CallInst &call, Function &callee) {
    // `restrict` would let loads move across the barriers of the caller.
    for (Argument &parameter : callee.args()) parameter.removeAttr(Attribute::NoAlias);
    InlineFunctionInfo info;
    InlineResult result = InlineFunction(call, info, false, nullptr, /*InsertLifetime=*/false);
    if (!result.isSuccess()) internalError(result.getFailureReason(), &call);
  }

  Diagnostics &diagnostics;
  const TranslateOptions &options;
  ArrayRef<Function *> kept;
  DenseMap<Function *, uint64_t> sizes;
};

bool isService(StringRef name) {
  return is_contained(
      {"status", "heap", "grid_sync", "dynamic_shared_bytes", "named_barrier", "shared_address"},
      name);
}

void returnAt(Instruction &exit) {
  BasicBlock *block = exit.getParent();
  if (!isa<UnreachableInst>(exit)) changeToUnreachable(&exit);
  ReplaceInstWithInst(block->getTerminator(), ReturnInst::Create(block->getContext()));
}

} // namespace

void inlineCalls(Module &module, PassContext &context) {
  Inliner inliner(context);
  for (Function *kernel : kernelsOf(module)) inliner.flatten(*kernel);
  localizeThreadVariables(module);
}

void inlineCallsOutOf(const std::vector<Function *> &cycle, PassContext &context) {
  Inliner inliner(context, cycle);
  for (Function *function : cycle) inliner.flatten(*function);
}

void finishCalls(Module &module, PassContext &context) {
  for (Function *kernel : kernelsOf(module)) {
    for (BasicBlock &block : *kernel) {
      auto exit = find_if(block, [](Instruction &each) {
        return helperNameOf(each) == "exit" || isa<UnreachableInst>(each);
      });
      if (exit != block.end()) returnAt(*exit);
    }
    removeUnreachableBlocks(*kernel);
    for (CallInst *call : instructionsOf<CallInst>(*kernel)) {
      if (asKeptCall(*call)) continue;
      const Function *callee = call->getCalledFunction();
      StringRef helper = helperNameOf(*call);
      if (!callee || !callee->isDeclaration())
        context.diagnostics.error(*call, "this call has no translation to OpenCL C",
                                  "call a device function directly");
      else if (!callee->isIntrinsic() && !isHelper(helper) && !isService(helper) &&
               !isPrintersOwn(helper))
        context.diagnostics.error(
            *call, "device function '" + sourceNameOf(*callee) + "' has no definition",
            "define it in this file, or compile and link with -rdc=true");
    }
  }
}

} // namespace cuport
