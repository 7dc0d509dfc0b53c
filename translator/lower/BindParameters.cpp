#include "translator/lower/BindParameters.h"

#include "translator/analyze/PointerUses.h"
#include "translator/lower/PromoteLocals.h"
#include "translator/lower/Symbols.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/lower/types/ValueSplitter.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/Kernels.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;

namespace cuport {
namespace {

using Kind = image::HiddenParameter::Kind;

/// `parameter` as the type that the body expects of it.
Value *asSeenByBody(Argument &parameter, Type *expected) {
  Emitter emit(*parameter.getParent()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  emit.SetCurrentDebugLocation({});
  if (!expected->isPointerTy()) return emit.CreateZExtOrTrunc(&parameter, expected);
  return emit.CreatePointerBitCastOrAddrSpaceCast(&parameter, expected);
}

/// A struct argument is one object for all threads, so a thread that changes it needs its own.
void copyIfChanged(Argument &record) {
  if (isOnlyLoadedFrom(record, /*throughChoices=*/false)) return;
  Emitter emit(*record.getParent()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Type *type = record.getParamByValType();
  AllocaInst *copy = emit.CreateAlloca(type, nullptr, record.getName() + "_copy");
  copy->setAlignment(std::max(copy->getAlign(), record.getParamAlign().valueOrOne()));
  record.replaceAllUsesWith(copy);
  emit.CreateMemCpy(copy, copy->getAlign(), &record, record.getParamAlign(),
                    record.getParent()->getDataLayout().getTypeAllocSize(type));
}

/// A value of a type that OpenCL lacks travels as a struct does.
void passAsBytes(Argument &before, Argument &after) {
  Function &kernel = *after.getParent();
  const DataLayout &layout = kernel.getDataLayout();
  Type *type = before.getType();
  kernel.removeParamAttrs(after.getArgNo(), AttributeFuncs::typeIncompatible(after.getType()));
  Emitter emit(*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  after.addAttr(Attribute::getWithByValType(
      kernel.getContext(), ArrayType::get(emit.getInt8Ty(), layout.getTypeAllocSize(type))));
  after.addAttr(Attribute::getWithAlignment(kernel.getContext(), layout.getABITypeAlign(type)));
  before.replaceAllUsesWith(emit(asSeenByBody(after, emit.getPtrTy())).load(type));
}

Function *giveSpacesToParameters(Function &kernel) {
  LLVMContext &context = kernel.getContext();
  std::vector<Type *> types;
  for (Argument &parameter : kernel.args()) {
    Type *type = parameter.getType();
    if (parameter.hasByValAttr()) copyIfChanged(parameter);
    if (type->isPointerTy())
      type = PointerType::get(context, parameter.hasByValAttr() ? kPrivateSpace : kGlobalSpace);
    if (type->isVectorTy() || type->is16bitFPTy() || isOddInteger(type))
      type = PointerType::get(context, kPrivateSpace);
    // OpenCL allows no bool parameter.
    types.push_back(type->isIntegerTy(1) ? Type::getInt8Ty(context) : type);
  }
  Function *bound = retypeParameters(kernel, types);
  for (auto [before, after] : zip(kernel.args(), bound->args())) {
    if (after.getType()->isPointerTy() && !before.getType()->isPointerTy())
      passAsBytes(before, after);
    else if (before.getType() != after.getType())
      before.replaceAllUsesWith(asSeenByBody(after, before.getType()));
  }
  kernel.eraseFromParent();

  if (const DISubprogram *source = bound->getSubprogram()) {
    DITypeRefArray declared = source->getType()->getTypeArray();
    if (declared.size() == bound->arg_size() + 1)
      for (Argument &parameter : bound->args())
        setDeclaredType(parameter, declared[parameter.getArgNo() + 1]);
  }
  return bound;
}

class HiddenBinder {
public:
  HiddenBinder(Module &module, Diagnostics &diagnostics) : diagnostics(diagnostics) {
    for (GlobalVariable *symbol : symbolsOf(module)) numbers.try_emplace(symbol, numbers.size());
  }

  void bind(Function *kernel) {
    // Each new parameter replaces the kernel, and with it the earlier parameters.
    DenseMap<Value *, WeakTrackingVH> bound;
    for (Instruction *instruction : instructionsOf<Instruction>(*kernel)) {
      if (auto service = serviceOf(*instruction)) {
        replace(*instruction,
                asSeenByBody(*hiddenParameter(kernel, *service), instruction->getType()));
        continue;
      }
      for (Use &operand : instruction->operands()) {
        auto *variable = dyn_cast<GlobalVariable>(operand);
        if (!variable) continue;
        WeakTrackingVH &address = bound[variable];
        if (!address) address = bindVariable(kernel, *variable, *instruction);
        operand.set(address);
      }
    }
  }

private:
  static std::optional<image::HiddenParameter> serviceOf(const Instruction &instruction) {
    StringRef name = helperNameOf(instruction);
    if (name == "status") return {{Kind::Status, 0, "status"}};
    if (name == "heap") return {{Kind::Heap, 0, "heap"}};
    if (name == "dynamic_shared_bytes") return {{Kind::DynamicSharedBytes, 0, "sharedBytes"}};
    return std::nullopt;
  }

  Value *bindVariable(Function *&kernel, GlobalVariable &variable, const Instruction &user) {
    const DIGlobalVariable *source = debugInfoOf(variable);
    std::string name = source && !source->getName().empty()
                           ? source->getName().str()
                           : StringRef(demangle(variable.getName())).ltrim('.').str();
    if (isPointerInto(variable, kSharedSpace))
      return variable.isDeclaration() ? hiddenParameter(kernel, {Kind::DynamicShared, 0, name})
                                      : static_cast<Value *>(&variable);
    if (variable.isDeclaration()) {
      diagnostics.error(user, "device variable '" + name + "' has no definition",
                        "define it in this file, or compile and link with -rdc=true");
      return &variable;
    }
    Argument *parameter = hiddenParameter(kernel, {Kind::Symbol, numbers.at(&variable), name});
    if (source) setDeclaredType(*parameter, source->getType());
    // Nothing on the device can write these.
    if (variable.isConstant() || isPointerInto(variable, kConstantSpace)) {
      parameter->addAttr(Attribute::NoAlias);
      parameter->addAttr(Attribute::ReadOnly);
    }
    return asSeenByBody(*parameter, variable.getType());
  }

  Diagnostics &diagnostics;
  DenseMap<const GlobalVariable *, uint32_t> numbers;
};

/// Constant memory is global memory here, so casts between the two go through the generic space.
void eraseConstantSpace(Function &kernel) {
  for (GetElementPtrInst *element : instructionsOf<GetElementPtrInst>(kernel))
    if (isPointerInto(*element, kConstantSpace))
      element->mutateType(PointerType::get(kernel.getContext(), kGlobalSpace));
  for (AddrSpaceCastInst *cast : instructionsOf<AddrSpaceCastInst>(kernel))
    if (isPointerInto(*cast, kConstantSpace)) {
      cast->mutateType(cast->getSrcTy());
      replace(*cast, cast->getOperand(0));
    }
}

} // namespace

void bindParameters(Module &module, PassContext &context) {
  SmallVector<Constant *> variables;
  for (GlobalVariable &variable : module.globals()) variables.push_back(&variable);
  convertUsersOfConstantsToInstructions(variables);
  HiddenBinder binder(module, context.diagnostics);
  for (Function *kernel : kernelsOf(module)) binder.bind(giveSpacesToParameters(*kernel));
  for (Function *kernel : kernelsOf(module)) eraseConstantSpace(*kernel);
}

} // namespace cuport
