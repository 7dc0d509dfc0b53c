#include "translator/pipeline/Lowering.h"

#include "translator/check/CheckAccesses.h"
#include "translator/lower/AlignVariables.h"
#include "translator/lower/ApplyMathFlags.h"
#include "translator/lower/BindParameters.h"
#include "translator/lower/DropUnreachable.h"
#include "translator/lower/FoldConstantTables.h"
#include "translator/lower/FuseHalfMultiplyAdd.h"
#include "translator/lower/FuseMultiplyAdd.h"
#include "translator/lower/InlineCalls.h"
#include "translator/lower/LowerNamedBarriers.h"
#include "translator/lower/LowerVotingBarriers.h"
#include "translator/lower/MakeReducible.h"
#include "translator/lower/MatchNvidiaArithmetic.h"
#include "translator/lower/PoolLiterals.h"
#include "translator/lower/PromoteLocals.h"
#include "translator/lower/RefuseLongDouble.h"
#include "translator/lower/ScalarizeAccesses.h"
#include "translator/lower/builder/Refusals.h"
#include "translator/lower/calls/LowerDynamicStack.h"
#include "translator/lower/calls/LowerIndirectCalls.h"
#include "translator/lower/calls/LowerRecursion.h"
#include "translator/lower/intrinsics/KeepUsedTimerReads.h"
#include "translator/lower/intrinsics/LowerBuiltinVariables.h"
#include "translator/lower/intrinsics/LowerNvvmIntrinsics.h"
#include "translator/lower/pointers/LowerSpaceQueries.h"
#include "translator/lower/ptx/LowerInlinePtx.h"
#include "translator/lower/services/LowerDeviceLaunches.h"
#include "translator/lower/services/LowerDeviceServices.h"
#include "translator/lower/services/RefuseWaitsForChildren.h"
#include "translator/lower/types/LowerWideAndSmallTypes.h"

#include <llvm/IR/Module.h>

namespace cuport {

void lowerModule(llvm::Module &module, PassContext &context) {
  lowerModule(module, context, [&] { inlineCalls(module, context); });
}

void lowerModule(llvm::Module &module, PassContext &context, llvm::function_ref<void()> inliner) {
  module.setIsNewDbgInfoFormat(true);
  // Some PTX instructions call functions of the headers that nothing else reaches.
  lowerInlinePtx(module, context);
  dropUnreachable(module, context);
  lowerDeviceLaunches(module, context);
  lowerBuiltinVariables(module, context);
  promoteLocals(module, context);
  lowerNvvmIntrinsics(module, context);
  lowerDeviceServices(module, context);
  lowerIndirectCalls(module, context);
  // Calls through pointers may close a cycle.
  lowerRecursion(module, context);
  inliner();
  lowerDynamicStack(module, context);
  lowerSpaceQueries(module, context);
  keepUsedTimerReads(module, context);
  // Constants have now removed the code that cannot run, so what is refused here is reached.
  reportRefusals(module, context);
  finishCalls(module, context);
  if (context.diagnostics.hasErrors()) return;

  refuseWaitsForChildren(module, context);
  foldConstantTables(module, context);
  dropUnreachable(module, context);
  lowerNamedBarriers(module, context);
  lowerVotingBarriers(module, context);
  poolLiterals(module, context);
  bindParameters(module, context);
  refuseLongDouble(module, context);
  if (context.diagnostics.hasErrors()) return;

  scalarizeAccesses(module, context);
  alignVariables(module, context);
  // nvcc fuses across calls, so this follows inlining. It fuses halves too.
  fuseMultiplyAdd(module, context);
  lowerWideAndSmallTypes(module, context);
  if (context.diagnostics.hasErrors()) return;

  matchNvidiaArithmetic(module, context);
  checkAccesses(module, context);
  fuseHalfMultiplyAdd(module, context);
  applyMathFlags(module, context);
  makeReducible(module, context);
}

} // namespace cuport
