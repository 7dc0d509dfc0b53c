#include "translator/lower/pointers/LowerSpaceQueries.h"

#include "translator/lower/builder/Emitter.h"
#include "translator/lower/pointers/SharedWindow.h"
#include "translator/support/AddressSpaces.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

/// The generic space stands for "no such query", and below for "unknown".
unsigned spaceAskedBy(const IntrinsicInst &call) {
  switch (call.getIntrinsicID()) {
  case Intrinsic::nvvm_isspacep_global: return kGlobalSpace;
  case Intrinsic::nvvm_isspacep_shared: return kSharedSpace;
  case Intrinsic::nvvm_isspacep_const: return kConstantSpace;
  case Intrinsic::nvvm_isspacep_local: return kPrivateSpace;
  default: return kGenericSpace;
  }
}

unsigned spaceOfObject(const Value *object) {
  if (isa<AllocaInst>(object)) return kPrivateSpace;
  if (const auto *argument = dyn_cast<Argument>(object))
    return argument->hasByValAttr() ? kPrivateSpace : kGlobalSpace;
  if (const auto *variable = dyn_cast<GlobalVariable>(object))
    return std::max(variable->getAddressSpace(), kGlobalSpace);
  return kGenericSpace;
}

void collectVariables(Value *value, SetVector<Value *> &objects) {
  if (isa<GlobalVariable>(value))
    objects.insert(value);
  else if (auto *expression = dyn_cast<ConstantExpr>(value))
    for (Value *operand : expression->operands()) collectVariables(operand, objects);
}

SetVector<Value *> objectsOf(Function &kernel) {
  SetVector<Value *> objects;
  for (Argument &argument : kernel.args())
    if (argument.hasByValAttr()) objects.insert(&argument);
  for (Instruction *instruction : instructionsOf<Instruction>(kernel)) {
    if (isa<AllocaInst>(instruction)) objects.insert(instruction);
    for (Value *operand : instruction->operands()) collectVariables(operand, objects);
  }
  return objects;
}

Term sizeOf(Emitter &emit, Value &object) {
  const DataLayout &layout = emit.module().getDataLayout();
  if (auto *local = dyn_cast<AllocaInst>(&object))
    return emit.i64(local->getAllocationSize(layout).value_or(TypeSize::getFixed(0)));
  if (auto *argument = dyn_cast<Argument>(&object))
    return emit.i64(argument->getPassPointeeByValueCopySize(layout));
  auto &variable = cast<GlobalVariable>(object);
  if (variable.isDeclaration() && variable.getAddressSpace() == kSharedSpace)
    return emit.helper("dynamic_shared_bytes", emit.getInt32Ty()).resize(64);
  return emit.i64(layout.getTypeAllocSize(variable.getValueType()));
}

Value *answer(IntrinsicInst &query, const SetVector<Value *> &objects) {
  Emitter emit(query);
  unsigned asked = spaceAskedBy(query);
  SmallVector<const Value *> origins;
  getUnderlyingObjects(query.getArgOperand(0), origins, nullptr, 0);
  unsigned known = spaceOfObject(origins.front());
  if (known != kGenericSpace &&
      all_of(origins, [&](const Value *origin) { return spaceOfObject(origin) == known; }))
    return emit.getInt1(known == asked);

  Term address = emit(query.getArgOperand(0)).asInteger();
  Term isInside = emit(emit.getFalse());
  for (Value *object : objects) {
    unsigned space = spaceOfObject(object);
    if (space == kGlobalSpace || (asked != kGlobalSpace && space != asked)) continue;
    Term start = emit(emit.CreateAddrSpaceCast(object, emit.getPtrTy())).asInteger();
    isInside = isInside | (address - start < sizeOf(emit, *object));
  }
  return asked == kGlobalSpace ? ~isInside : isInside;
}

} // namespace

void lowerSpaceQueries(Module &module, PassContext & /*context*/) {
  for (Function &kernel : module) {
    std::vector<IntrinsicInst *> queries = instructionsOf<IntrinsicInst>(kernel);
    erase_if(queries, [](IntrinsicInst *call) { return spaceAskedBy(*call) == kGenericSpace; });
    if (queries.empty() && !module.getFunction("__cuport_shared_offset") &&
        !module.getFunction("__cuport_shared_pointer"))
      continue;
    SetVector<Value *> objects = objectsOf(kernel);
    resolveSharedWindow(kernel, objects.getArrayRef());
    for (IntrinsicInst *query : queries) replace(*query, answer(*query, objects));
  }
}

} // namespace cuport
