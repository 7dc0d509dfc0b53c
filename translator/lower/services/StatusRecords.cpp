#include "translator/lower/services/StatusRecords.h"

#include "runtime/image/DeviceAbi.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/SourceInfo.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace cuport {
namespace {

using image::PrintRecord;

// What services.cl counts on.
static_assert(sizeof(image::StatusHeader) == 16 && offsetof(image::StatusHeader, used) == 4 &&
              offsetof(image::StatusHeader, capacity) == 8 && sizeof(PrintRecord) == 16 &&
              offsetof(PrintRecord, isError) == 6 && offsetof(PrintRecord, format) == 8);

/// Longer than any buffer, yet 33 such lengths do not overflow.
constexpr uint32_t kLongestString = 1U << 26;
constexpr StringLiteral kInsideConversion = "-+ #0123456789.*hlLjzt";

/// How `%s` uses an argument. A precision bounds the string, which then needs no terminator.
struct StringUse {
  Term isString;
  Term limit;
};

std::vector<StringUse> stringsOfKnownFormat(Emitter &emit, StringRef format,
                                            ArrayRef<Value *> arguments) {
  std::vector<StringUse> uses(arguments.size(), {emit(emit.getFalse()), emit.i32(kLongestString)});
  size_t next = 0;
  while (!(format = format.split('%').second).empty()) {
    StringRef options = format.take_front(format.find_first_not_of(kInsideConversion));
    StringRef conversion = format.substr(options.size(), 1);
    format = format.substr(options.size() + 1);
    if (conversion == "%") continue;
    next += options.count('*');
    if (next >= arguments.size()) break;
    StringUse &use = uses[next++];
    if (conversion != "s") continue;
    use.isString = emit(emit.getTrue());
    uint32_t precision = 0;
    if (options.contains(".*") && arguments[next - 2]->getType()->isIntegerTy())
      use.limit = emit(arguments[next - 2]).resize(32).min(kLongestString);
    else if (!options.split('.').second.getAsInteger(10, precision))
      use.limit = emit.i32(std::min(precision, kLongestString));
  }
  return uses;
}

std::vector<StringUse> stringsOfUnknownFormat(Emitter &emit, Term format,
                                              ArrayRef<Value *> arguments) {
  Term strings = emit.variable(emit.getInt64Ty(), "strings"); // A bit for each argument.
  Term next = emit.variable(emit.getInt64Ty(), "nextArgument");
  Term isInside = emit.variable(emit.getInt1Ty(), "isInsideConversion");
  strings.store(emit.i64(0));
  next.store(emit.i64(1));
  isInside.store(emit.getFalse());
  auto at = [&](Term index) { return format.offset(index).load(emit.getInt8Ty()); };
  auto scan = [&](Term index) {
    Term character = at(index);
    Term wasInside = isInside.load(emit.getInt1Ty());
    Term isOption = emit(emit.getFalse());
    for (char option : kInsideConversion) isOption = isOption | (character == option);
    Term bit = next.load(emit.getInt64Ty());
    strings.store(strings.load(emit.getInt64Ty()) |
                  (wasInside & (character == 's')).choose(bit, emit.i64(0)));
    Term consumes = wasInside & ((character == '*') | (~isOption & (character != '%')));
    next.store(consumes.choose(bit << 1, bit));
    isInside.store(wasInside.choose(isOption, character == '%'));
    return index + 1;
  };
  if (any_of(arguments, [](Value *argument) { return argument->getType()->isPointerTy(); }))
    emit.loop(emit.i64(0), [&](Term index) { return at(index) != 0; }, scan);

  std::vector<StringUse> uses;
  for (size_t index = 0; index < arguments.size(); ++index)
    uses.push_back(
        {(strings.load(emit.getInt64Ty()) >> index).resize(1), emit.i32(kLongestString)});
  return uses;
}

/// A 64-bit field of a record, and the string that goes with it, if any.
struct Field {
  uint64_t offset;
  Term bits;
  Value *string = nullptr;
  Value *stringOffset = nullptr;
  Value *stringBytes = nullptr; ///< With the terminator; zero if nothing is copied after all.
};

Term widen(Emitter &emit, Value *argument) {
  if (auto *promotion = dyn_cast<FPExtInst>(argument);
      promotion && promotion->getSrcTy()->isFloatTy())
    return emit.helper("widen_float_bits", emit.getInt64Ty(),
                       {emit(promotion->getOperand(0)).asInteger()});
  if (argument->getType()->isFloatingPointTy())
    argument = emit.CreateFPExt(argument, emit.getDoubleTy());
  return emit(argument).asInteger().resize(64, true);
}

/// The runtime reads literals by address. Any other string may change, or be private or shared.
Field layOutField(Emitter &emit, uint64_t offset, Value *value, const StringUse &use, Term &end) {
  Field field{offset, widen(emit, value)};
  StringRef literal;
  if (!value->getType()->isPointerTy() || static_cast<Value *>(use.isString) == emit.getFalse() ||
      getConstantStringInfo(value, literal))
    return field;

  Term bytes = emit.variable(emit.getInt32Ty(), "stringBytes");
  bytes.store(emit.i32(0));
  Term isCopied = use.isString & emit.CreateIsNotNull(value);
  emit.ifThen(isCopied, [&] {
    Term limit = use.limit.resize(64);
    auto continues = [&](Term index) {
      Term character = emit.variable(emit.getInt8Ty(), "character");
      character.store(emit.getInt8(0));
      emit.ifThen(index < limit,
                  [&] { character.store(emit(value).offset(index).load(emit.getInt8Ty())); });
      return character.load(emit.getInt8Ty()) != 0;
    };
    Term length = emit.loop(emit.i64(0), continues, [](Term index) { return index + 1; });
    bytes.store(length.resize(32) + 1);
  });
  field.bits = isCopied.choose(end.resize(64), field.bits);
  field.string = value;
  field.stringOffset = end.resize(64);
  field.stringBytes = bytes.load(emit.getInt32Ty());
  end = end + field.stringBytes;
  return field;
}

void writeField(Emitter &emit, Term record, const Field &field) {
  record.offset(field.offset).store(field.bits);
  if (!field.string) return;
  emit.ifThen(emit(field.stringBytes) != 0, [&] {
    Term copy = record.offset(field.stringOffset);
    Term length = emit(field.stringBytes).resize(64) - 1;
    auto copyOne = [&](Term index) {
      copy.offset(index).store(emit(field.string).offset(index).load(emit.getInt8Ty()));
      return index + 1;
    };
    emit.loop(emit.i64(0), [&](Term index) { return index < length; }, copyOne);
    copy.offset(length).store(emit.getInt8(0));
  });
}

Term statusBuffer(Emitter &emit) { return emit.helper("status", emit.getPtrTy(kGlobalSpace)); }

} // namespace

void emitPrint(Emitter &emit, Value *format, ArrayRef<Value *> arguments, bool isError) {
  StringRef text;
  std::vector<StringUse> uses = getConstantStringInfo(format, text)
                                    ? stringsOfKnownFormat(emit, text, arguments)
                                    : stringsOfUnknownFormat(emit, emit(format), arguments);
  Term end = emit.i32(sizeof(PrintRecord) + 8 * arguments.size());
  std::vector<Field> fields{layOutField(emit, offsetof(PrintRecord, format), format,
                                        {emit(emit.getTrue()), emit.i32(kLongestString)}, end)};
  for (auto [index, argument] : enumerate(arguments))
    fields.push_back(
        layOutField(emit, sizeof(PrintRecord) + 8 * index, argument, uses[index], end));
  Term bytes = (end + 7) & ~7;

  Term status = statusBuffer(emit);
  Term start = emit.service("begin_record", emit.getInt32Ty(),
                            {status, bytes, emit.i32(arguments.size()), emit.i32(isError)});
  emit.ifThen(start != 0, [&] {
    Term record = emit(emit.CreateAddrSpaceCast(status, emit.getPtrTy())).offset(start.resize(64));
    for (const Field &field : fields) writeField(emit, record, field);
  });
}

void emitAssertion(Emitter &emit, ArrayRef<Value *> arguments) {
  Value *format = emit.CreateGlobalString(
      "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", "assertFormat");
  // A kernel may have hundreds, so the usual one is a single call.
  SmallVector<Value *> fields{statusBuffer(emit), emit(format).asInteger()};
  for (Value *argument : arguments) {
    if (StringRef text;
        argument->getType()->isPointerTy() && !getConstantStringInfo(argument, text))
      return emitPrint(emit, format, arguments, true);
    fields.push_back(emit(argument).asInteger());
  }
  emit.service("print_assertion", emit.getVoidTy(), fields);
}

void emitFailure(Emitter &emit, KernelError error, const Twine &message) {
  Term format = emit.i64(0);
  if (!message.isTriviallyEmpty()) {
    std::string text = (positionOf(*emit.GetInsertPoint()).text() + ": " + message + "\n").str();
    format = emit(emit.CreateGlobalString(join(split(text, '%'), "%%"))).asInteger();
  }
  emit.service("fail", emit.getVoidTy(),
               {statusBuffer(emit), emit.i32(static_cast<uint32_t>(error)), format});
  emit.service("exit", emit.getVoidTy());
}

} // namespace cuport
