#include "translator/keep/SpecializeSpaces.h"

#include "translator/lower/builder/Emitter.h"
#include "translator/lower/pointers/AssignAddressSpaces.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/Draft.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/KeptSource.h"
#include "translator/support/Kernels.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport::keep {
namespace {

bool holdsPointersInMemory(Function &function) {
  return any_of(instructions(function), [](Instruction &each) {
    if (const CallInst *call = asKeptCall(each))
      return holdsPointersInMemory(*call->getCalledFunction());
    return isa<IntToPtrInst>(each) ||
           (isa<LoadInst, StoreInst>(each) && getLoadStoreType(&each)->isPointerTy()) ||
           (isa<AtomicRMWInst, ExtractValueInst>(each) && each.getType()->isPointerTy());
  });
}

/// Assigning spaces takes what a call is given as escaping, so a load stands in for each argument.
class StandIns {
public:
  explicit StandIns(Function &function) {
    for (CallInst *call : keptCallsIn(function))
      for (Use &argument : call->args()) {
        if (!argument->getType()->isPointerTy()) continue;
        Emitter emit(*call);
        loads.emplace_back(&argument, emit.CreateLoad(emit.getInt8Ty(), argument));
        argument.set(Constant::getNullValue(argument->getType()));
      }
  }

  void giveBack() {
    for (auto [argument, load] : loads) {
      argument->set(load->getPointerOperand());
      load->eraseFromParent();
    }
  }

private:
  std::vector<std::pair<Use *, LoadInst *>> loads;
};

class Specializer {
public:
  /// False if the function itself has to be inlined.
  bool resolve(Function &function) {
    StandIns standIns(function);
    if (needsTaggedPointers(function)) {
      // With a tag in play, a pointer in memory need not be a global one.
      if (blameCalls(function, [](Function &callee) { return holdsPointersInMemory(callee); }) ||
          blameCalls(function, takesPointer))
        return true;
      if (!isKernel(function)) return false;
    }
    assignAddressSpacesIn(function);
    standIns.giveBack();
    for (CallInst *call : keptCallsIn(function)) redirect(*call);
    return true;
  }

  void nameVersions() {
    for (auto &[function, all] : versions)
      for (const Version &version : all)
        if (version.function) setNameSuffix(*version.function, suffixOf(version, all));
  }

  Sites blamed;

private:
  struct Version {
    std::vector<Type *> parameters;
    Function *function; ///< Null if it has to be inlined.
  };

  static bool takesPointer(Function &callee) {
    return any_of(callee.args(), [](Argument &each) { return each.getType()->isPointerTy(); });
  }

  bool blameCalls(Function &function, function_ref<bool(Function &)> isSuspect) {
    bool hasFound = false;
    for (CallInst *call : keptCallsIn(function))
      if (isSuspect(*call->getCalledFunction())) {
        blamed.insert(siteOf(*call));
        hasFound = true;
      }
    return hasFound;
  }

  /// Names the spaces of the parameters in which the versions differ.
  static std::string suffixOf(const Version &version, ArrayRef<Version> all) {
    std::string suffix;
    for (size_t at = 0; at < version.parameters.size(); ++at) {
      Type *type = version.parameters[at];
      if (any_of(all, [&](const Version &other) { return other.parameters[at] != type; }))
        suffix += spaceNameOf(type->getPointerAddressSpace()).substr(1);
    }
    return suffix;
  }

  void redirect(CallInst &call) {
    Function &callee = *call.getCalledFunction();
    std::vector<Type *> parameters;
    for (Value *argument : call.args()) parameters.push_back(argument->getType());
    auto *known = find_if(versions[&callee],
                          [&](const Version &each) { return each.parameters == parameters; });
    Function *version =
        known != versions[&callee].end() ? known->function : makeVersion(callee, parameters);
    if (version)
      call.setCalledFunction(version);
    else
      blamed.insert(siteOf(call));
  }

  Function *makeVersion(Function &callee, const std::vector<Type *> &parameters) {
    Draft copy(callee);
    Function *version = retypeParameters(*copy, parameters);
    Emitter emit(*version->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    for (auto [before, after] : zip((*copy).args(), version->args()))
      if (before.getType() != after.getType())
        before.replaceAllUsesWith(emit.CreateAddrSpaceCast(&after, before.getType()));
    if (!resolve(*version)) version = nullptr;
    versions[&callee].push_back({parameters, version});
    return version;
  }

  MapVector<Function *, SmallVector<Version>> versions;
};

} // namespace

Sites specializeSpaces(Module &module) {
  Specializer specializer;
  for (Function *kernel : kernelsOf(module)) specializer.resolve(*kernel);
  specializer.nameVersions();
  return specializer.blamed;
}

} // namespace cuport::keep
