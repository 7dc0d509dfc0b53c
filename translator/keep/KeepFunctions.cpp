#include "translator/keep/KeepFunctions.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/lower/InlineCalls.h"
#include "translator/lower/Symbols.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/KeptCalls.h"
#include "translator/support/KeptSource.h"
#include "translator/support/Kernels.h"
#include "translator/support/SourceInfo.h"
#include "translator/support/StandardPasses.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace cuport::keep {
namespace {

bool isScalar(Type *type) {
  return type->isPointerTy() || type->isFloatTy() || type->isDoubleTy() ||
         (type->isIntegerTy() && is_contained({1U, 8U, 16U, 32U, 64U}, type->getIntegerBitWidth()));
}

/// Whether a parameter can stand for each variable in `constant`.
bool isPassable(const Constant &constant, bool isCast = false) {
  // Only the variables that lowering makes for each thread have attributes.
  if (const auto *variable = dyn_cast<GlobalVariable>(&constant))
    return !variable->hasAttributes() && (isCast || variable->getAddressSpace() == 0);
  return !isa<GlobalValue>(constant) && all_of(constant.operand_values(), [&](const Value *part) {
    return isPassable(*cast<Constant>(part), isa<AddrSpaceCastOperator>(constant));
  });
}

/// A class without state, or a pointer to one: a functor or a tag.
bool holdsNothing(const DIType *type) {
  type = plainTypeOf(type);
  if (const auto *pointer = dyn_cast_or_null<DIDerivedType>(type))
    type = plainTypeOf(pointer->getBaseType());
  const auto *record = dyn_cast_or_null<DICompositeType>(type);
  return record && record->getSizeInBits() == 8 && !record->getBaseType() &&
         none_of(record->getElements(),
                 [](const DINode *element) { return element->getTag() == dwarf::DW_TAG_member; });
}

class Chooser {
public:
  bool canKeep(const CallInst &call) {
    const Function *callee = call.getCalledFunction();
    if (!callee || callee->isDeclaration() || siteOf(call) == 0 || !readsAsFunction(*callee))
      return false;
    // `a += b` returns a reference that few use. A used one would need an address space.
    Type *result = call.getType();
    if (result->isPointerTy() ? !call.use_empty()
                              : !isScalar(result) && !result->isVoidTy() && !result->isStructTy())
      return false;
    return all_of(callee->getFunctionType()->params(), isScalar) && standsAlone(*callee) &&
           !(mayRepeat(call) && hasVolatileAccess(*callee));
  }

private:
  static bool mayRepeat(const CallInst &call) {
    return !isKernel(*call.getFunction()) || any_of(successors(call.getParent()), [&](auto *next) {
      return isPotentiallyReachable(next, call.getParent());
    });
  }

  /// A loop that retries through volatile memory is recognised only within one function.
  bool hasVolatileAccess(const Function &function) {
    if (auto [entry, isNew] = volatiles.try_emplace(&function, false); !isNew) return entry->second;
    bool result = any_of(instructions(function), [&](const Instruction &each) {
      const auto *call = dyn_cast<CallInst>(&each);
      return each.isVolatile() || (call && hasVolatileAccess(*call->getCalledFunction()));
    });
    return volatiles[&function] = result;
  }

  /// Lambdas, constructors and what the compiler writes are plainer where they are used.
  static bool readsAsFunction(const Function &function) {
    if (isLibraryFunction(function) || function.isVarArg() || function.hasStructRetAttr())
      return false;
    const DISubprogram &source = *function.getSubprogram();
    const auto *owner = dyn_cast_or_null<DICompositeType>(source.getScope());
    ItaniumPartialDemangler name;
    return !source.isArtificial() && !(owner && owner->getName().empty()) &&
           source.getType()->getTypeArray().size() == function.arg_size() + 1 &&
           (name.partialDemangle(function.getName().str().c_str()) || !name.isCtorOrDtor());
  }

  bool standsAlone(const Function &function) {
    if (auto [entry, isNew] = known.try_emplace(&function, false); !isNew) return entry->second;
    bool result = all_of(instructions(function), [&](auto &each) { return standsAlone(each); });
    return known[&function] = result;
  }

  bool standsAlone(const Instruction &instruction) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    for (const Use &operand : instruction.operands())
      if (isa<Constant>(operand) && !(call && call->isCallee(&operand)) &&
          !isPassable(*cast<Constant>(operand)))
        return false;
    if (const auto *local = dyn_cast<AllocaInst>(&instruction)) return local->isStaticAlloca();
    if (!call) return !isa<AddrSpaceCastInst>(instruction);
    const Function *callee = call->getCalledFunction();
    if (!callee) return false;
    if (!callee->isDeclaration()) return standsAlone(*callee);
    if (!callee->isIntrinsic())
      return isHelper(helperNameOf(*call)) || isPrintersOwn(helperNameOf(*call));
    return !callee->getName().starts_with("llvm.nvvm.") || operationOf(*call) != GpuOperation::None;
  }

  DenseMap<const Function *, bool> known;
  DenseMap<const Function *, bool> volatiles;
};

/// Gives a kept function the parameters and the result that it is printed with.
class Adapter {
public:
  explicit Adapter(Function &function) : old(function), result(function.getReturnType()) {}

  void run() {
    findVariables();
    Function &adapted = declare();
    for (auto [variable, parameter] : zip(variables, drop_begin(adapted.args(), passed.size())))
      passVariable(adapted, *variable, parameter);
    for (BasicBlock &block : adapted) rewriteReturn(*block.getTerminator());
    for (CallInst *call : callsOf(&old))
      if (asKeptCall(*call)) rewriteCall(*call, adapted);
  }

private:
  void findVariables() {
    expandConstantExpressions(old);
    for (Instruction &instruction : instructions(old))
      for (Value *operand : instruction.operand_values())
        if (auto *variable = dyn_cast<GlobalVariable>(operand)) variables.insert(variable);
  }

  Function &declare() {
    LLVMContext &context = old.getContext();
    DITypeRefArray declared = old.getSubprogram()->getType()->getTypeArray();
    std::vector<Type *> types;
    for (Argument &parameter : old.args()) {
      if (parameter.use_empty() && holdsNothing(declared[parameter.getArgNo() + 1])) {
        parameter.replaceAllUsesWith(PoisonValue::get(parameter.getType()));
        continue;
      }
      passed.push_back(&parameter);
      types.push_back(parameter.getType());
    }
    types.insert(types.end(), variables.size() + (result->isStructTy() ? 1 : 0),
                 PointerType::get(context, 0));
    Type *returned =
        result->isStructTy() || result->isPointerTy() ? Type::getVoidTy(context) : result;
    Function &adapted = *Function::Create(FunctionType::get(returned, types, false),
                                          GlobalValue::InternalLinkage, "", old.getParent());
    adapted.takeName(&old);
    adapted.copyMetadata(&old, 0);
    adapted.splice(adapted.begin(), &old);
    setKeepsShape(adapted, true);
    adapted.setConvergent();
    for (auto [before, after] : zip(make_pointee_range(passed), adapted.args())) {
      after.takeName(&before);
      if (after.getName() == "this") after.setName("self");
      before.replaceAllUsesWith(&after);
      setDeclaredType(after, declared[before.getArgNo() + 1]);
      if (!before.hasByValAttr()) continue;
      after.addAttr(before.getAttribute(Attribute::ByVal));
      after.addAttr(Attribute::getWithAlignment(context, before.getParamAlign().valueOrOne()));
    }
    if (result->isStructTy()) {
      Argument &place = *adapted.getArg(types.size() - 1);
      place.setName("result");
      place.addAttr(Attribute::getWithStructRetType(context, result));
      setDeclaredType(place, declared[0]);
    }
    return adapted;
  }

  static void passVariable(Function &adapted, GlobalVariable &variable, Argument &parameter) {
    const DIGlobalVariable *source = debugInfoOf(variable);
    bool isNamed = source && !source->getName().empty();
    setHidden(parameter, {image::HiddenParameter::Kind::Symbol, 0,
                          isNamed ? source->getName().str() : demangle(variable.getName())});
    if (source) setDeclaredType(parameter, source->getType());
    if (variable.isConstant() || isPointerInto(variable, kConstantSpace))
      parameter.addAttr(Attribute::ReadOnly);
    for (Instruction *user : instructionsOf<Instruction>(adapted))
      if (isa<AddrSpaceCastInst>(user) && user->getOperand(0) == &variable)
        replace(*user, &parameter);
      else
        user->replaceUsesOfWith(&variable, &parameter);
  }

  void rewriteReturn(Instruction &end) {
    Function &adapted = *end.getFunction();
    Type *returned = adapted.getReturnType();
    if (!isa<UnreachableInst>(end) && (!isa<ReturnInst>(end) || returned == result)) return;
    Emitter emit(end);
    if (isa<ReturnInst>(end) && result->isStructTy())
      emit.CreateStore(end.getOperand(0), resultParameterOf(adapted));
    emit.CreateRet(returned->isVoidTy() ? nullptr : Constant::getNullValue(returned));
    end.eraseFromParent();
  }

  void rewriteCall(CallInst &call, Function &adapted) {
    Emitter emit(call);
    SmallVector<Value *> arguments;
    for (const Argument *parameter : passed)
      arguments.push_back(call.getArgOperand(parameter->getArgNo()));
    for (GlobalVariable *variable : variables)
      arguments.push_back(ConstantExpr::getPointerCast(variable, emit.getPtrTy()));
    if (result->isStructTy()) {
      arguments.push_back(emit.variable(result, "tmp"));
      cast<AllocaInst>(arguments.back())
          ->setAlignment(call.getDataLayout().getABITypeAlign(result));
    }
    CallInst *made = emit.CreateCall(&adapted, arguments);
    keepCall(*made);
    if (result->isStructTy()) return replace(call, emit.CreateLoad(result, arguments.back()));
    replace(call, made->getType()->isVoidTy() ? nullptr : made);
  }

  Function &old;
  Type *result;
  SmallVector<Argument *> passed;
  SetVector<GlobalVariable *> variables;
};

} // namespace

void keepFunctions(Module &module, PassContext &context, const Sites &inlined) {
  Chooser chooser;
  for (Function &function : module)
    for (CallInst *call : instructionsOf<CallInst>(function))
      if (!context.options.checkMemory && !inlined.contains(siteOf(*call)) &&
          chooser.canKeep(*call))
        keepCall(*call);
  inlineCalls(module, context);
  for (Function *function : bodiesOf(module))
    if (!isKernel(*function)) Adapter(*function).run();
}

} // namespace cuport::keep
