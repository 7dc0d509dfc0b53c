#include "translator/print/Parameters.h"

#include "translator/support/AddressSpaces.h"
#include "translator/support/KeptSource.h"
#include "translator/support/Kernels.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport::print {
namespace {

using Kind = CType::Kind;
using Hidden = image::HiddenParameter::Kind;

/// The widest alignment that CUDA's types need.
constexpr uint64_t kDynamicSharedAlignment = 16;

const CType *numberType(CTypes &types, const DIType *declared, const Type &type) {
  const CType *plain = types.ofValue(type), *source = types.ofSource(declared);
  return source && source->isInteger() && plain->isInteger() && source->size == plain->size ? source
                                                                                            : plain;
}

/// No access to shared memory in `function` relies on more.
uint64_t sharedAlignmentOf(const Function &function) {
  uint64_t alignment = 1;
  for (const Instruction &instruction : instructions(function)) {
    if (const CallInst *call = asKeptCall(instruction))
      alignment = std::max(alignment, sharedAlignmentOf(*call->getCalledFunction()));
    if (none_of(instruction.operand_values(),
                [](auto *each) { return isPointerInto(*each, kSharedSpace); }))
      continue;
    uint64_t own = 1;
    if (const auto *load = dyn_cast<LoadInst>(&instruction)) own = load->getAlign().value();
    if (const auto *store = dyn_cast<StoreInst>(&instruction);
        store && isPointerInto(*store->getPointerOperand(), kSharedSpace))
      own = store->getAlign().value();
    if (const auto *call = dyn_cast<CallInst>(&instruction)) {
      // An atomic has the width of its result, and a struct is copied with its own alignment.
      if (!asKeptCall(*call)) own = call->getType()->getScalarSizeInBits() / 8;
      for (auto [parameter, argument] : zip(call->getCalledFunction()->args(), call->args())) {
        if (!isPointerInto(*argument, kSharedSpace)) continue;
        own = std::max(own, call->getParamAlign(parameter.getArgNo()).valueOrOne().value());
        if (parameter.hasPointeeInMemoryValueAttr())
          own = std::max(
              own, parameter.getParamAlign().value_or(Align(kDynamicSharedAlignment)).value());
      }
    }
    if (isa<PtrToIntInst>(instruction)) own = kDynamicSharedAlignment;
    alignment = std::max(alignment, own);
  }
  return alignment;
}

/// What `pointer` points to according to the function or the variable that `user` gives it to.
const CType *pointeeDeclaredBy(CTypes &types, const Instruction &user, const Value &pointer) {
  const auto *use = find(user.operands(), &pointer);
  if (use == user.op_end()) return nullptr;
  const DIType *declared = nullptr;
  if (const CallInst *call = asKeptCall(user))
    declared = declaredTypeOf(*call->getCalledFunction()->getArg(use->getOperandNo()));
  if (auto variable = isa<StoreInst>(user) ? asRestoredVariable(*user.getOperand(1)) : std::nullopt)
    declared = variable->type;
  const CType *type = types.ofSourcePointer(declared, kSharedSpace, false);
  return type ? type->element : nullptr;
}

/// The struct that the IR calls `wanted`, if a parameter or a variable of `function` has its type.
const CType *structNamed(CTypes &types, const Function &function, const StructType &wanted) {
  SmallVector<const DIType *> declared;
  for (const Argument &parameter : function.args()) declared.push_back(declaredTypeOf(parameter));
  for (const Instruction &local : function.getEntryBlock())
    if (auto variable = asRestoredVariable(local)) declared.push_back(variable->type);
  for (const DIType *each : declared) {
    const CType *pointer = types.ofSourcePointer(each, kSharedSpace, false);
    const CType *type = pointer ? pointer->element : types.ofSource(each);
    if (type && type->kind == Kind::Struct && wanted.getName().ends_with("." + type->name))
      return type;
  }
  return nullptr;
}

/// Clang records no type for `extern __shared__`, so this is that of the first use.
const CType *dynamicSharedElement(CTypes &types, const Argument &parameter) {
  for (const Instruction &user : instructions(*parameter.getParent())) {
    if (const CType *element = pointeeDeclaredBy(types, user, parameter);
        element && element->kind != Kind::Array)
      return element;
    if (getPointerOperand(&user) != &parameter) continue;
    const auto *element = dyn_cast<GetElementPtrInst>(&user);
    Type *type = element ? element->getResultElementType()
                         : getLoadStoreType(const_cast<Instruction *>(&user));
    Type *indexed = element ? element->getSourceElementType() : type;
    if (indexed->isArrayTy()) indexed = indexed->getArrayElementType();
    if (auto *wanted = dyn_cast<StructType>(indexed))
      if (const CType *record = structNamed(types, *parameter.getParent(), *wanted)) return record;
    if (type->isFloatTy() || type->isDoubleTy()) return types.ofValue(*type);
    if (type->isIntegerTy() && !type->isIntegerTy(1))
      return types.withSign(types.ofValue(*type), true);
  }
  return nullptr;
}

} // namespace

const CType *objectType(CTypes &types, const DIType *declared, Type *held,
                        const DataLayout &layout) {
  const CType *type = types.ofSource(declared);
  if (type && type->size == layout.getTypeAllocSize(held)) return type;
  if (held->isArrayTy() && layout.getTypeAllocSize(held) > 0)
    return types.array(objectType(types, nullptr, held->getArrayElementType(), layout),
                       held->getArrayNumElements());
  if (held->isFloatTy() || held->isDoubleTy() || held->isIntegerTy(8) || held->isIntegerTy(32))
    return types.ofValue(*held);
  return types.opaque(layout.getTypeAllocSize(held), layout.getABITypeAlign(held).value());
}

const CType *parameterType(CTypes &types, const Argument &parameter, Audience audience,
                           bool mayAlias) {
  const Function &function = *parameter.getParent();
  const DIType *declared = declaredTypeOf(parameter);
  if (Type *held = parameter.getPointeeInMemoryValueType()) {
    const CType *type = objectType(types, declared, held, function.getDataLayout());
    uint64_t alignment = parameter.getParamAlign().value_or(Align(type->alignment)).value();
    return type->kind == Kind::Struct && type->alignment == alignment
               ? type
               : types.opaque(type->size, alignment);
  }
  if (!parameter.getType()->isPointerTy()) return numberType(types, declared, *parameter.getType());
  unsigned space = parameter.getType()->getPointerAddressSpace();
  auto hidden = asHiddenParameter(parameter);
  if (!hidden) {
    const CType *type = types.ofSourcePointer(declared, space, mayAlias);
    return type ? type : types.ofValue(*parameter.getType());
  }
  if (hidden->kind == Hidden::DynamicShared) {
    // Drivers align local memory for the type that the parameter points to.
    const CType *element =
        audience == Audience::People ? dynamicSharedElement(types, parameter) : nullptr;
    if (element && element->alignment >= sharedAlignmentOf(function))
      return types.pointer(element, {space, false, false, mayAlias});
    return types.pointer(types.number(Kind::Unsigned, 32, kDynamicSharedAlignment / 4),
                         {space, false, false, false});
  }
  const CType *held = types.ofSource(declared);
  if (held && held->kind == Kind::Array) held = held->element;
  while (mayAlias && held && held->kind == Kind::Array) held = held->element;
  return types.pointer(held ? held : types.byte(),
                       {space, parameter.onlyReadsMemory(), false, mayAlias});
}

const CType *resultType(CTypes &types, const Function &function) {
  if (const Argument *result = resultParameterOf(function))
    return parameterType(types, *result, Audience::People, false);
  if (function.getReturnType()->isVoidTy()) return nullptr;
  const DISubprogram *source = function.getSubprogram();
  return numberType(types, source ? source->getType()->getTypeArray()[0] : nullptr,
                    *function.getReturnType());
}

std::string explanationOf(const Argument &parameter) {
  auto hidden = asHiddenParameter(parameter);
  if (!hidden) return {};
  switch (hidden->kind) {
  case Hidden::DynamicShared: return "Added: dynamic shared memory. Pass its size, and no buffer.";
  case Hidden::DynamicSharedBytes: return "Added: the size of the dynamic shared memory.";
  case Hidden::Symbol:
    return parameter.onlyReadsMemory() ? "Added: a buffer for each __constant__ variable or table."
                                       : "Added: a buffer for each __device__ variable.";
  case Hidden::Status: return "Added: the buffer in which printf and failures leave their records.";
  case Hidden::Heap: return "Added: the buffer from which malloc takes memory.";
  case Hidden::Scratch: return "Added: a buffer for the work-groups' own use.";
  case Hidden::GridDim: return "Added: gridDim.";
  case Hidden::BlockDim: return "Added: blockDim.";
  case Hidden::BlocksPerWorker: return "Added: how many blocks each work-item runs.";
  case Hidden::Phase: return "Added: the launches so far, each of which ends at a grid barrier.";
  }
  llvm_unreachable("every kind is explained");
}

} // namespace cuport::print
