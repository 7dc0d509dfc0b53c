#include "translator/lower/DropUnreachable.h"

#include "translator/support/Kernels.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

SmallPtrSet<const Constant *, 32> reachableFromRoots(Module &module) {
  SmallPtrSet<const Constant *, 32> reached;
  SmallVector<const Constant *> pending;
  auto reach = [&](const Value *value) {
    const auto *constant = dyn_cast_or_null<Constant>(value);
    if (constant && !isa<ConstantData>(constant) && reached.insert(constant).second)
      pending.push_back(constant);
  };
  for (const Function *kernel : kernelsOf(module)) reach(kernel);
  for (const GlobalVariable &variable : module.globals())
    if (variable.isExternallyInitialized()) reach(&variable);
  while (!pending.empty()) {
    const Constant *constant = pending.pop_back_val();
    for (const Value *operand : constant->operands()) reach(operand);
    if (const auto *function = dyn_cast<Function>(constant))
      for (const Instruction &instruction : instructions(function))
        for (const Value *operand : instruction.operands()) reach(operand);
  }
  return reached;
}

} // namespace

void dropUnreachable(Module &module, PassContext &) {
  markKernels(module);
  for (GlobalAlias &alias : make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
  auto reached = reachableFromRoots(module);
  std::vector<GlobalObject *> unreached;
  for (GlobalObject &object : module.global_objects())
    if (!reached.contains(&object)) unreached.push_back(&object);
  for (GlobalObject *object : unreached) {
    if (auto *function = dyn_cast<Function>(object))
      function->dropAllReferences();
    else
      cast<GlobalVariable>(object)->setInitializer(nullptr);
  }
  for (GlobalObject *object : unreached) {
    object->removeDeadConstantUsers();
    object->eraseFromParent();
  }
}

} // namespace cuport
