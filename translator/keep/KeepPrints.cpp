#include "translator/keep/KeepPrints.h"

#include "translator/lower/services/LowerDeviceServices.h"
#include "translator/lower/services/StatusRecords.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/KeptCalls.h"
#include "translator/support/SourceInfo.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

using namespace llvm;

namespace cuport::keep {
namespace {

/// CUDA prints the conversions past this as they stand.
constexpr size_t kMaxArguments = 32;

struct Print {
  std::string format;
  SmallVector<Value *> arguments = {};
};

std::string withoutConversions(StringRef text) { return join(split(text, '%'), "%%"); }

/// Clang stores them in the fields of a struct that the call has to itself.
std::optional<SmallVector<Value *>> argumentsOf(CallInst &call) {
  Value *packed = call.getArgOperand(1);
  if (isa<ConstantPointerNull>(packed)) return {{}};
  auto *local = dyn_cast<AllocaInst>(packed);
  auto *fields = local ? dyn_cast<StructType>(local->getAllocatedType()) : nullptr;
  if (!fields || !fields->hasName() || !fields->getName().starts_with("printf_args"))
    return std::nullopt;
  SmallVector<Value *> arguments(fields->getNumElements());
  for (User *user : local->users())
    if (auto *field = dyn_cast<GetElementPtrInst>(user))
      arguments[cast<ConstantInt>(field->getOperand(2))->getZExtValue()] =
          cast<StoreInst>(field->user_back())->getValueOperand();
  return arguments;
}

/// PoCL 3.1 prints a double as if it were a float, so only floats are taken.
Value *asFloat(Value *promoted) {
  if (auto *promotion = dyn_cast<FPExtInst>(promoted))
    return promotion->getSrcTy()->isFloatTy() ? promotion->getOperand(0) : nullptr;
  const auto *fixed = dyn_cast<ConstantFP>(promoted);
  Type *narrow = Type::getFloatTy(promoted->getContext());
  return fixed && ConstantFP::isValueValidForType(narrow, fixed->getValueAPF())
             ? ConstantFP::get(narrow, fixed->getValueAPF().convertToDouble())
             : nullptr;
}

/// Takes a conversion, without its `%`, from the front of `format`.
bool addConversion(StringRef &format, Value *argument, Print &print) {
  static const Regex kConversion("^([-+ #0]*[0-9]*(\\.[0-9]+)?)(ll|[ljzt])?([diuxXocsfFeEgG])");
  SmallVector<StringRef> parts;
  if (!kConversion.match(format, &parts)) return false;
  format = format.drop_front(parts[0].size());
  StringRef options = parts[1], length = parts[3], kind = parts[4], text;
  if (kind == "s") {
    if (!options.empty() || !length.empty() || !argument->getType()->isPointerTy() ||
        !getConstantStringInfo(argument, text))
      return false;
    print.format += withoutConversions(text);
    return true;
  }
  bool isReal = StringRef("fFeEgG").contains(kind), isLong = !isReal && !length.empty();
  if (isReal) argument = asFloat(argument);
  if (isReal ? !argument : !argument->getType()->isIntegerTy(isLong ? 64 : 32)) return false;
  print.format += ("%" + options + (isLong ? "l" : "") + kind).str();
  print.arguments.push_back(argument);
  return true;
}

/// Nothing if OpenCL's printf would differ, as it does in its result.
std::optional<Print> asOpenClPrint(CallInst &call) {
  StringRef format;
  std::optional<SmallVector<Value *>> arguments = argumentsOf(call);
  if (!call.use_empty() || !getConstantStringInfo(call.getArgOperand(0), format) || !arguments ||
      arguments->size() > kMaxArguments)
    return std::nullopt;
  Print print;
  for (size_t next = 0; !format.empty();) {
    if (format.consume_front("%%")) {
      print.format += "%%";
    } else if (!format.consume_front("%")) {
      print.format += format.front();
      format = format.drop_front();
    } else if (next == arguments->size() || !addConversion(format, (*arguments)[next++], print)) {
      return std::nullopt;
    }
  }
  return print;
}

void emitOpenClPrint(Emitter &emit, const Print &print) {
  callHelper(emit, kPrint, emit.getVoidTy(), print.arguments, Effects::Any)
      ->addFnAttr(Attribute::get(emit.getContext(), kPrintFormat, print.format));
}

void keepAssertion(CallInst &failure) {
  StringRef condition, file;
  const auto *line = dyn_cast<ConstantInt>(failure.getArgOperand(2));
  if (!line || !getConstantStringInfo(failure.getArgOperand(0), condition) ||
      !getConstantStringInfo(failure.getArgOperand(1), file))
    return;
  Emitter emit(failure);
  emitOpenClPrint(emit, {withoutConversions(formatv("{0}:{1}: Assertion `{2}` failed.\n", file,
                                                    line->getZExtValue(), condition)
                                                .str())});
  emitFailure(emit, KernelError::Assert);
  replace(failure);
}

} // namespace

void keepPrints(Module &module) {
  for (CallInst *failure : failedAssertsOf(module)) keepAssertion(*failure);
  std::vector<std::pair<CallInst *, Print>> prints;
  for (CallInst *call : callsOf(module.getFunction("vprintf"))) {
    std::optional<Print> print = asOpenClPrint(*call);
    if (!print) return;
    prints.emplace_back(call, *print);
  }
  for (auto &[call, print] : prints) {
    Emitter emit(*call);
    emitOpenClPrint(emit, print);
    replace(*call);
  }
}

} // namespace cuport::keep
