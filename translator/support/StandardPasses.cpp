#include "translator/support/StandardPasses.h"

#include "translator/support/Diagnostics.h"

#include <llvm/Passes/PassBuilder.h>

using namespace llvm;

namespace cuport {
namespace {

/// Registering the analyses costs more than most runs, so it is done once.
struct Runner {
  PassBuilder builder;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager callGraph;
  ModuleAnalysisManager modules;

  Runner() {
    builder.registerModuleAnalyses(modules);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, callGraph, modules);
  }
};

} // namespace

void runStandardPasses(Function &function, StringRef passes) {
  static thread_local Runner runner;
  FunctionPassManager manager;
  if (Error error = runner.builder.parsePassPipeline(manager, passes))
    internalError(toString(std::move(error)));
  manager.run(function, runner.functions);
  runner.functions.clear();
}

} // namespace cuport
