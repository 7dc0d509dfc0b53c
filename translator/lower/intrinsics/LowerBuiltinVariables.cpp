#include "translator/lower/intrinsics/LowerBuiltinVariables.h"

#include "translator/lower/builder/ThreadVariables.h"
#include "translator/lower/intrinsics/Operations.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;

namespace cuport {
namespace {

Term readAxis(Emitter &emit, StringRef name, uint64_t axis) {
  return *readSpecialRegister(emit, name.str() + "." + "xyz"[axis]);
}

void replaceLoads(Constant &address, GlobalVariable &variable, StringRef name) {
  APInt offset(64, 0);
  const bool isMember = address.stripAndAccumulateConstantOffsets(variable.getDataLayout(), offset,
                                                                  true) == &variable &&
                        offset.ult(12) && offset.urem(4) == 0;
  for (User *user : make_early_inc_range(address.users())) {
    if (auto *expression = dyn_cast<ConstantExpr>(user)) replaceLoads(*expression, variable, name);
    auto *load = dyn_cast<LoadInst>(user);
    if (!isMember || !load || !load->getType()->isIntegerTy(32)) continue;
    Emitter emit(*load);
    replace(*load, readAxis(emit, name, offset.getZExtValue() / 4));
  }
}

/// What takes the address gets that of a copy.
void replaceAddresses(GlobalVariable &variable, StringRef name) {
  convertUsersOfConstantsToInstructions({&variable});
  Constant *copy = nullptr;
  for (Use &use : make_early_inc_range(variable.uses())) {
    auto *user = dyn_cast<Instruction>(use.getUser());
    if (!user) continue;
    if (auto *phi = dyn_cast<PHINode>(user)) user = phi->getIncomingBlock(use)->getTerminator();
    if (!copy)
      copy = createThreadVariable(*variable.getParent(), variable.getValueType(),
                                  variable.getName() + ".copy");
    Emitter emit(*user);
    for (unsigned axis = 0; axis < 3; ++axis)
      emit(copy).offset(4 * axis).store(readAxis(emit, name, axis));
    if (isa<AddrSpaceCastInst>(user) && user->getType() == copy->getType())
      replace(*user, copy);
    else
      use.set(ConstantExpr::getPointerCast(copy, variable.getType()));
  }
}

} // namespace

void lowerBuiltinVariables(Module &module, PassContext & /*context*/) {
  for (auto [source, name] : {std::pair{"threadIdx", "tid"}, std::pair{"blockIdx", "ctaid"},
                              std::pair{"blockDim", "ntid"}, std::pair{"gridDim", "nctaid"}}) {
    GlobalVariable *variable = module.getGlobalVariable(source);
    if (!variable || !variable->isDeclaration()) continue;
    replaceLoads(*variable, *variable, name);
    replaceAddresses(*variable, name);
  }
}

} // namespace cuport
