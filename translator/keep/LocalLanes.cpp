#include "translator/keep/LocalLanes.h"

#include "translator/keep/Meetings.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/KeptSource.h"
#include "translator/support/Kernels.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport::keep {
namespace {

/// Replaces `function` with one that also takes the array, ahead of any place for its result. Its
/// calls pass a poison value for now.
Argument *addParameter(Function *&function) {
  LLVMContext &context = function->getContext();
  Argument *result = resultParameterOf(*function);
  unsigned place = function->arg_size() - (result ? 1 : 0);
  Type *pointer = PointerType::get(context, kSharedSpace);
  std::vector<Type *> types = function->getFunctionType()->params();
  types.insert(types.begin() + place, pointer);
  std::vector<CallInst *> calls = callsOf(function);
  Function *extended = retypeParameters(*function, types);
  Argument *lanes = extended->getArg(place);
  if (result) {
    Argument *moved = extended->getArg(place + 1);
    if (result->getType() == pointer) lanes->replaceAllUsesWith(moved);
    result->replaceAllUsesWith(moved);
    moved->takeName(lanes);
    extended->addParamAttrs(place + 1,
                            AttrBuilder(context, extended->getAttributes().getParamAttrs(place)));
    extended->setAttributes(extended->getAttributes().removeParamAttributes(context, place));
    setDeclaredType(*moved, declaredTypeOf(*lanes));
  }
  setHidden(*lanes, {image::HiddenParameter::Kind::Symbol, 0, "lanes"});
  setDeclaredType(*lanes, DIBasicType::get(context, dwarf::DW_TAG_base_type, "unsigned int", 32, 0,
                                           dwarf::DW_ATE_unsigned, DINode::FlagZero));
  for (CallInst *call : calls) {
    SmallVector<Value *> arguments(call->args());
    arguments.insert(arguments.begin() + place, PoisonValue::get(pointer));
    CallInst *made = Emitter(*call).CreateCall(extended, arguments);
    keepCall(*made);
    replace(*call, made->getType()->isVoidTy() ? nullptr : made);
  }
  function->eraseFromParent();
  function = extended;
  return lanes;
}

/// A shuffle of PTX's as one of CUDA's, if its bounds stand for a width. Otherwise the same call.
CallInst *withWidth(CallInst &call) {
  StringRef direction = helperNameOf(call);
  const auto *bounds =
      direction.consume_front("shuffle") ? dyn_cast<ConstantInt>(call.getArgOperand(3)) : nullptr;
  for (unsigned width = 1; bounds && width <= kWarpSize; width *= 2) {
    if (!bounds->equalsInt((kWarpSize - width) << 8 | (direction == "_up" ? 0 : kWarpSize - 1)))
      continue;
    Emitter emit(call);
    SmallVector<Value *> arguments(drop_end(call.args()));
    arguments.push_back(emit.getInt32(width));
    CallInst *made = callHelper(emit, "shfl" + direction.str(), call.getType(), arguments,
                                Effects::Any, {1, "uint", ""});
    replace(call, made);
    return made;
  }
  return &call;
}

} // namespace

bool passLanesThroughMemory(Module &module) {
  Type *words = ArrayType::get(Type::getInt32Ty(module.getContext()), kMaxBlockThreads);
  auto *array =
      new GlobalVariable(module, words, false, GlobalValue::InternalLinkage, UndefValue::get(words),
                         "lanes", nullptr, GlobalValue::NotThreadLocal, kSharedSpace);
  array->setAlignment(Align(4));
  // Callees come first.
  for (Function *function : bodiesOf(module)) {
    std::vector<CallInst *> calls = instructionsOf<CallInst>(*function);
    auto isMissing = [](const Value *argument) { return isa<PoisonValue>(argument); };
    std::erase_if(calls, [&](CallInst *call) {
      return asKeptCall(*call) ? none_of(call->args(), isMissing) : !isWarpCall(*call);
    });
    if (calls.empty()) continue;
    Value *lanes = isKernel(*function) ? static_cast<Value *>(array) : addParameter(function);
    for (CallInst *call : calls) {
      if (asKeptCall(*call)) {
        find_if(call->args(), isMissing)->set(lanes);
        continue;
      }
      call = withWidth(*call);
      std::string name = "local_" + helperNameOf(*call).str();
      if (!isHelper(name)) return false;
      SmallVector<Value *> arguments(call->args());
      if (!call->getType()->isVoidTy() && !arguments.empty()) arguments.push_back(lanes);
      Emitter emit(*call);
      Value *made =
          callHelper(emit, name, call->getType(), arguments, Effects::Any, helperUseOf(*call));
      replace(*call, made->getType()->isVoidTy() ? nullptr : made);
    }
  }
  return true;
}

} // namespace cuport::keep
