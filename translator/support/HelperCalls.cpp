#include "translator/support/HelperCalls.h"

#include "translator/support/AddressSpaces.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

constexpr StringLiteral kPrefix = "__cuport_";

void describeEffects(Function &helper, Effects effects) {
  helper.setDoesNotThrow();
  helper.setWillReturn();
  switch (effects) {
  case Effects::None:
    helper.setDoesNotAccessMemory();
    helper.setSpeculatable();
    break;
  case Effects::ReadsMemory: helper.setOnlyReadsMemory(); break;
  case Effects::AcrossLanes: helper.setOnlyAccessesInaccessibleMemory(); [[fallthrough]];
  case Effects::Any: helper.setConvergent(); break;
  }
}

} // namespace

CallInst *callHelper(IRBuilderBase &builder, StringRef name, Type *result,
                     ArrayRef<Value *> arguments, Effects effects, const HelperUse &use) {
  std::string symbol = (kPrefix + name + "." + use.element + "." + use.space).str();
  raw_string_ostream suffix(symbol);
  suffix << "." << use.lanes << "." << *result;
  SmallVector<Type *> parameters;
  for (Value *argument : arguments) {
    parameters.push_back(argument->getType());
    suffix << "." << *argument->getType();
  }
  Module &module = *builder.GetInsertBlock()->getModule();
  Function *helper = module.getFunction(symbol);
  if (!helper) {
    helper = Function::Create(FunctionType::get(result, parameters, false),
                              GlobalValue::ExternalLinkage, symbol, module);
    describeEffects(*helper, effects);
  }
  return builder.CreateCall(helper, arguments);
}

StringRef helperNameOf(const Value &value) {
  const auto *call = dyn_cast<CallInst>(&value);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || !callee->isDeclaration()) return {};
  StringRef name = callee->getName();
  return name.consume_front(kPrefix) ? name.split('.').first : StringRef();
}

HelperUse helperUseOf(const CallInst &call) {
  SmallVector<StringRef> parts;
  call.getCalledFunction()->getName().split(parts, '.', 4);
  HelperUse use;
  if (parts.size() > 3) {
    use.element = parts[1];
    use.space = parts[2];
    parts[3].getAsInteger(10, use.lanes);
  }
  return use;
}

std::string elementNameOf(const Type &type) {
  if (type.isFloatTy()) return "float";
  if (type.isDoubleTy()) return "double";
  switch (type.isPointerTy() ? 64 : type.getIntegerBitWidth()) {
  case 8: return "uchar";
  case 16: return "ushort";
  case 64: return "ulong";
  default: return "uint";
  }
}

std::string spaceNameOf(unsigned addressSpace) {
  if (addressSpace == kSharedSpace) return "__local";
  return addressSpace == kPrivateSpace ? "__private" : "__global";
}

} // namespace cuport
