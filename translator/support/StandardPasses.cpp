#include "translator/support/StandardPasses.h"

#include "translator/support/Diagnostics.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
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
  // Passes leave what they have learnt as assumptions, which C cannot say.
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (isa<AssumeInst>(instruction)) instruction.eraseFromParent();
}

void expandConstantExpressions(Function &kernel) {
  SmallVector<Instruction *> pending(make_pointer_range(instructions(kernel)));
  while (!pending.empty()) {
    Instruction *user = pending.pop_back_val();
    auto *phi = dyn_cast<PHINode>(user);
    for (Use &operand : user->operands()) {
      auto *expression = dyn_cast<ConstantExpr>(operand);
      if (!expression) continue;
      Instruction *expanded = pending.emplace_back(expression->getAsInstruction());
      expanded->insertBefore(phi ? phi->getIncomingBlock(operand)->getTerminator() : user);
      operand.set(expanded);
      if (phi) phi->setIncomingValueForBlock(expanded->getParent(), expanded);
    }
  }
}

} // namespace cuport
