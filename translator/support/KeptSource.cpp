#include "translator/support/KeptSource.h"

#include "translator/support/Kernels.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace cuport {
namespace {

constexpr StringLiteral kKeepsShape = "cuport-keeps-shape";
constexpr StringLiteral kKeptCall = "cuport-kept";
constexpr StringLiteral kSuffix = "cuport-suffix";
constexpr StringLiteral kLazy = "cuport.lazy";
constexpr StringLiteral kVariable = "cuport.variable";

void addBodies(Function &function, SetVector<Function *> &bodies) {
  if (bodies.contains(&function)) return;
  for (CallInst *call : keptCallsIn(function)) addBodies(*call->getCalledFunction(), bodies);
  bodies.insert(&function);
}

/// Takes `variable` one step towards the byte at `offset`, which becomes relative to that part.
bool enterPart(SourceVariable &variable, uint64_t &offset) {
  const auto *composite = dyn_cast_or_null<DICompositeType>(plainTypeOf(variable.type));
  if (!composite) return false;
  if (composite->getTag() == dwarf::DW_TAG_array_type) {
    uint64_t size = plainTypeOf(composite->getBaseType())->getSizeInBits() / 8;
    if (size == 0) return false;
    variable.name += "_" + std::to_string(offset / size);
    variable.type = composite->getBaseType();
    offset %= size;
    return true;
  }
  for (const DINode *element : composite->getElements()) {
    const auto *member = dyn_cast<DIDerivedType>(element);
    const DIType *type = member ? plainTypeOf(member->getBaseType()) : nullptr;
    if (!type || member->isStaticMember() || member->getTag() == dwarf::DW_TAG_friend ||
        offset * 8 - member->getOffsetInBits() >= type->getSizeInBits())
      continue;
    if (!member->getName().empty()) variable.name += "_" + member->getName().ltrim('_').str();
    variable.type = member->getBaseType();
    offset -= member->getOffsetInBits() / 8;
    return true;
  }
  return false;
}

} // namespace

bool keepsShape(const Function &function) { return function.hasFnAttribute(kKeepsShape); }

void setKeepsShape(Function &function, bool keeps) {
  if (keeps)
    function.addFnAttr(kKeepsShape);
  else
    function.removeFnAttr(kKeepsShape);
}

const CallInst *asKeptCall(const Value &value) {
  const auto *call = dyn_cast<CallInst>(&value);
  return call && call->getAttributes().hasFnAttr(kKeptCall) ? call : nullptr;
}

void keepCall(CallInst &call) { call.addFnAttr(Attribute::get(call.getContext(), kKeptCall)); }

std::vector<CallInst *> keptCallsIn(Function &function) {
  std::vector<CallInst *> calls;
  for (Instruction &instruction : instructions(function))
    if (asKeptCall(instruction)) calls.push_back(cast<CallInst>(&instruction));
  return calls;
}

std::vector<Function *> bodiesOf(Module &module) {
  SetVector<Function *> bodies;
  for (Function *kernel : kernelsOf(module)) addBodies(*kernel, bodies);
  return {bodies.begin(), bodies.end()};
}

Argument *resultParameterOf(const Function &function) {
  unsigned last = function.arg_size() - 1;
  bool hasOne = !function.arg_empty() && function.getArg(last)->hasStructRetAttr();
  return hasOne ? function.getArg(last) : nullptr;
}

StringRef nameSuffixOf(const Function &function) {
  return function.getFnAttribute(kSuffix).getValueAsString();
}

void setNameSuffix(Function &function, StringRef suffix) { function.addFnAttr(kSuffix, suffix); }

bool isLazy(const Instruction &instruction) {
  return instruction.hasMetadataOtherThanDebugLoc() && instruction.getMetadata(kLazy);
}

void setLazy(Instruction &instruction) {
  instruction.setMetadata(kLazy, MDNode::get(instruction.getContext(), {}));
}

const DIType *plainTypeOf(const DIType *type) {
  while (type && is_contained({dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type,
                               dwarf::DW_TAG_volatile_type, dwarf::DW_TAG_restrict_type},
                              type->getTag()))
    type = cast<DIDerivedType>(type)->getBaseType();
  return type;
}

SourceVariable memberOf(const DILocalVariable &variable, uint64_t offset) {
  SourceVariable member{&variable, variable.getName().str(), variable.getType()};
  while (enterPart(member, offset)) {
  }
  return member;
}

bool isRestoredVariable(const Value &value) {
  return isa<AllocaInst>(value) && cast<AllocaInst>(value).getMetadata(kVariable);
}

bool isPlainVariable(const Value &value) {
  return isRestoredVariable(value) && !cast<AllocaInst>(value).getAllocatedType()->isArrayTy();
}

std::optional<SourceVariable> asRestoredVariable(const Value &value) {
  if (!isRestoredVariable(value)) return std::nullopt;
  const MDNode &parts = *cast<AllocaInst>(value).getMetadata(kVariable);
  return {{cast<DILocalVariable>(parts.getOperand(0)),
           cast<MDString>(parts.getOperand(1))->getString().str(),
           cast_or_null<DIType>(parts.getOperand(2))}};
}

void setRestoredVariable(AllocaInst &storage, const SourceVariable &variable) {
  LLVMContext &context = storage.getContext();
  storage.setMetadata(kVariable,
                      MDNode::get(context, {const_cast<DILocalVariable *>(variable.whole),
                                            MDString::get(context, variable.name),
                                            const_cast<DIType *>(variable.type)}));
}

void setFusedProduct(Instruction &fused, const Instruction &product) {
  fused.setMetadata(kFusedProduct, product.getDebugLoc().getAsMDNode());
}

} // namespace cuport
