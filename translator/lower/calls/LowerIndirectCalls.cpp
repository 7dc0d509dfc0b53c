#include "translator/lower/calls/LowerIndirectCalls.h"

#include "translator/lower/services/StatusRecords.h"
#include "translator/support/Kernels.h"
#include "translator/support/SourceInfo.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace cuport {
namespace {

bool isVirtualTable(const Value &value) {
  return isa<GlobalVariable>(value) &&
         (value.getName().starts_with("_ZTV") || value.getName().starts_with("_ZTC"));
}

bool isCallee(const Use &use) {
  const auto *call = dyn_cast<CallInst>(use.getUser());
  return call && call->isCallee(&use);
}

bool isOnlyInVirtualTables(const Value &value) {
  return all_of(value.uses(), [](const Use &use) {
    const User *user = use.getUser();
    return isCallee(use) || isVirtualTable(*user) ||
           (isa<Constant>(user) && !isa<GlobalValue>(user) && isOnlyInVirtualTables(*user));
  });
}

/// The functions that pointers can hold.
class Targets {
public:
  explicit Targets(Module &module) : layout(module.getDataLayout()) {
    DenseSet<uint64_t> taken;
    for (Function &function : module) {
      function.removeDeadConstantUsers();
      if (all_of(function.uses(), isCallee)) continue;
      // A number that follows from the name means the same in every file of a program. It is even,
      // as an odd pointer to a member function stands for a virtual one.
      uint64_t number = (xxh3_64bits(function.getName()) & 0x3FFF'FFF0) + 16;
      while (!taken.insert(number).second) number += 16;
      numbers[&function] = ConstantInt::get(Type::getInt64Ty(module.getContext()), number);
    }
    for (GlobalVariable &variable : module.globals())
      if (isVirtualTable(variable) && variable.hasInitializer())
        findTableStarts(variable, variable);
  }

  std::vector<Function *> of(const CallInst &call) const {
    std::optional<DenseSet<const Value *>> inSlot = virtualFunctionsFor(call);
    std::vector<Function *> found;
    for (Function *function : make_first_range(numbers))
      if (function->getFunctionType() == call.getFunctionType() && !isKernel(*function) &&
          !function->getName().starts_with("__cxa_") &&
          (!inSlot || inSlot->contains(function) || !isOnlyInVirtualTables(*function)))
        found.push_back(function);
    return found;
  }

  ConstantInt *numberOf(Function *function) const { return numbers.lookup(function); }

  void replaceAddresses() const {
    for (auto [function, number] : numbers)
      function->replaceUsesWithIf(ConstantExpr::getIntToPtr(number, function->getType()),
                                  [](Use &use) { return !isCallee(use); });
  }

private:
  /// Objects point into the middle of a table, at one place for each base class.
  void findTableStarts(GlobalVariable &table, Value &address) {
    int64_t offset = 0;
    if (GetPointerBaseWithConstantOffset(&address, offset, layout) == &table && offset != 0)
      tableStarts.insert({table.getInitializer(), offset});
    for (User *user : address.users())
      if (isa<GEPOperator, AddrSpaceCastOperator>(user)) findTableStarts(table, *user);
  }

  /// Narrows a virtual call to its slot. Otherwise all methods of one signature would seem to call
  /// each other, and need a stack.
  std::optional<DenseSet<const Value *>> virtualFunctionsFor(const CallInst &call) const {
    const auto *load = dyn_cast<LoadInst>(call.getCalledOperand());
    int64_t slot = 0;
    if (!load ||
        !isa<LoadInst>(GetPointerBaseWithConstantOffset(load->getPointerOperand(), slot, layout)))
      return std::nullopt;
    DenseSet<const Value *> functions;
    for (auto [table, start] : tableStarts)
      for (unsigned space : {0, 1}) {
        Type *type = PointerType::get(call.getContext(), space);
        if (Constant *entry =
                ConstantFoldLoadFromConst(table, type, APInt(64, start + slot), layout))
          functions.insert(entry->stripPointerCasts());
      }
    return functions;
  }

  const DataLayout &layout;
  MapVector<Function *, ConstantInt *> numbers;
  SetVector<std::pair<Constant *, int64_t>> tableStarts;
};

void dispatch(CallInst &call, const Targets &targets) {
  Emitter emit(call);
  Term number = emit(call.getCalledOperand()).asInteger();
  BasicBlock *head = call.getParent();
  BasicBlock *end = emit.splitBlock("call.end");
  BasicBlock *invalid = emit.splitBlock("call.invalid");
  SwitchInst *choice = emit.CreateSwitch(number, invalid);
  head->getTerminator()->eraseFromParent();

  emit.moveTo(invalid->front());
  emitFailure(emit, KernelError::LaunchFailure,
              "call through a pointer that holds no device function of this type");
  emit.CreateUnreachable();
  emit.GetInsertPoint()->eraseFromParent();

  emit.moveTo(call);
  PHINode *result = call.getType()->isVoidTy() ? nullptr : emit.CreatePHI(call.getType(), 0);
  for (Function *target : targets.of(call)) {
    BasicBlock *block =
        BasicBlock::Create(call.getContext(), sourceNameOf(*target), call.getFunction(), end);
    choice->addCase(targets.numberOf(target), block);
    emit.moveTo(*BranchInst::Create(end, block));
    auto *direct = cast<CallInst>(emit.Insert(call.clone()));
    direct->setCalledFunction(target);
    if (result) result->addIncoming(direct, block);
  }
  if (result && result->getNumIncomingValues() == 0) {
    replace(call, Constant::getNullValue(call.getType()));
    result->eraseFromParent();
  } else {
    replace(call, result);
  }
}

} // namespace

void lowerIndirectCalls(Module &module, PassContext & /*context*/) {
  const Targets targets(module);
  for (Function &function : module)
    for (CallInst *call : instructionsOf<CallInst>(function))
      if (!call->getCalledFunction() && !call->isInlineAsm()) dispatch(*call, targets);
  targets.replaceAddresses();
}

} // namespace cuport
