#include "translator/pipeline/KeepSource.h"

#include "translator/analyze/Convergence.h"
#include "translator/analyze/KernelFacts.h"
#include "translator/keep/ConditionalBarriers.h"
#include "translator/keep/Guards.h"
#include "translator/keep/KeepFunctions.h"
#include "translator/keep/KeepPrints.h"
#include "translator/keep/KeepTables.h"
#include "translator/keep/MeetInBlocks.h"
#include "translator/keep/RestoreChoices.h"
#include "translator/keep/RestoreIdioms.h"
#include "translator/keep/RestoreVariables.h"
#include "translator/keep/SpecializeSpaces.h"
#include "translator/keep/StructCopies.h"
#include "translator/keep/TidyFlow.h"
#include "translator/lower/PromoteLocals.h"
#include "translator/pipeline/Lowering.h"
#include "translator/support/KeptSource.h"
#include "translator/support/Kernels.h"
#include "translator/support/SourceText.h"
#include "translator/support/StandardPasses.h"
#include "translator/thread/ThreadForm.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace cuport {
namespace {

using namespace keep;

/// Each attempt lowers the whole module again. Most need one or two.
constexpr unsigned kMaxAttempts = 20;
/// After these, whole chains of calls are inlined at once.
constexpr unsigned kPatientAttempts = 8;

class Planner {
public:
  Planner(const Module &source, Module &lowered, const TranslateOptions &options)
      : source(source), options(options) {
    for (Function *kernel : kernelsOf(lowered)) wanted.try_emplace(kernel->getName(), *kernel);
  }

  /// Null if even kernels with nothing kept come out differently.
  std::unique_ptr<Module> run() {
    for (unsigned attempt = 0; attempt < kMaxAttempts; ++attempt) {
      std::unique_ptr<Module> module = CloneModule(source);
      if (!lower(*module)) return nullptr;
      size_t before = inlined.size() + reshaped.size();
      if (decidesAlike(*module, attempt < kPatientAttempts)) {
        Sites blamed = specializeSpaces(*module);
        if (blamed.empty()) return module;
        inlined.merge(blamed);
      }
      if (inlined.size() + reshaped.size() == before) break;
    }
    return nullptr;
  }

private:
  bool lower(Module &module) {
    for (const std::string &name : reshaped) setKeepsShape(*module.getFunction(name), false);
    Diagnostics silent(nulls());
    PassContext context{options, silent};
    lowerModule(module, context, [&] {
      keepFunctions(module, context, inlined);
      imposeFusions(module, wanted);
    });
    return !silent.hasErrors();
  }

  bool decidesAlike(Module &module, bool isPatient) {
    bool isAlike = true;
    for (Function *kernel : kernelsOf(module)) {
      const Decisions made(*kernel), &needed = wanted.at(kernel->getName());
      if (made == needed) continue;
      isAlike = false;
      Sites blamed = made.callsToBlame(needed, isPatient);
      if (blamed.empty()) reshaped.insert(kernel->getName().str());
      inlined.merge(blamed);
    }
    return isAlike;
  }

  const Module &source;
  TranslateOptions options;
  StringMap<Decisions> wanted;
  Sites inlined;
  /// Kernels whose branches are simplified as they are for a program.
  std::set<std::string> reshaped;
};

void prepare(Module &module) {
  keepIntrinsics(module);
  keepPrints(module);
  keepTables(module);
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    setKeepsShape(function, true);
    splitCopies(function);
    markAssignments(function);
  }
}

/// Lets a call stand inside an expression.
void noteIfPure(Function &function) {
  auto isOwn = [](const Value *address) {
    const Value *object = getUnderlyingObject(address);
    return isa<AllocaInst>(object) ||
           (isa<Argument>(object) && cast<Argument>(object)->hasByValAttr());
  };
  bool reads = any_of(function.args(), [](Argument &each) { return each.hasByValAttr(); });
  for (Instruction &instruction : instructions(function)) {
    const Value *address = getLoadStorePointerOperand(&instruction);
    if (address && isOwn(address) && !instruction.isVolatile()) continue;
    if (instruction.mayHaveSideEffects()) return;
    reads |= instruction.mayReadFromMemory();
  }
  if (resultParameterOf(function)) return;
  function.setMemoryEffects(reads ? MemoryEffects::readOnly() : MemoryEffects::none());
  function.setDoesNotThrow();
  function.setWillReturn();
}

void finish(Function *body, const Guards &guards, SourceText &text) {
  lowerThreadOperations(body);
  Function &function = *body;
  runStandardPasses(function, "mem2reg");
  zeroUndefined(function);
  expandConstantExpressions(function);
  restoreIdioms(function);
  runStandardPasses(function, "dce");
  guards.apply(function);
  if (!isKernel(function)) noteIfPure(function);
  setKeepsShape(function, true);
  tidyFlow(function);
  restoreChoices(function);
  restoreVariables(function, text);
  joinCopies(function);
}

/// A copy of `kept` in which threads meet only as whole blocks. Null if it has no need of that, or
/// no such form: one kernel that a device cannot run fails the build of all.
std::unique_ptr<Module> meetingInBlocks(const Module &kept, Module &lowered) {
  StringMap<bool> skipsWholeWarps;
  for (Function *kernel : kernelsOf(lowered)) {
    KernelFacts facts = factsOf(*kernel);
    if (facts.hasVolatileStores || facts.hasWaitingLoops || facts.hasGridBarriers) return nullptr;
    if (facts.hasWarpOperations ||
        (facts.hasBarriers && !reachesBarriersTogether(*kernel, Races::AreAbsent)))
      skipsWholeWarps[kernel->getName()] = reachesWarpOperationsTogether(*kernel);
  }
  std::unique_ptr<Module> copy = skipsWholeWarps.empty() ? nullptr : CloneModule(kept);
  return copy && meetInBlocks(*copy, skipsWholeWarps) ? std::move(copy) : nullptr;
}

} // namespace

KeptModule keepSource(Module &module, Reader reader, PassContext &context) {
  module.setIsNewDbgInfoFormat(true);
  numberSites(module);
  std::unique_ptr<Module> source = CloneModule(module);
  lowerModule(module, context);
  if (context.diagnostics.hasErrors()) return {};
  prepare(*source);
  std::unique_ptr<Module> kept = Planner(*source, module, context.options).run();
  if (!kept) {
    kept = CloneModule(module);
    specializeSpaces(*kept);
  }
  SourceText text;
  const Guards guards(module, /*trustsSizes=*/reader == Reader::Person);
  for (Function *function : bodiesOf(*kept)) finish(function, guards, text);
  std::unique_ptr<Module> meeting = meetingInBlocks(*kept, module);
  bool meetsInBlocks = meeting != nullptr;
  if (meeting) kept = std::move(meeting);
  markConditionalBarriers(*kept, meetsInBlocks);
  return {std::move(kept), meetsInBlocks, reader};
}

} // namespace cuport
