#include "translator/lower/ptx/Operation.h"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace cuport::ptx {

Operation::Operation(const Statement &statement, Emitter &emit, Registers &registers)
    : emit(emit), registers(registers), statement(statement),
      modifiers(statement.words.begin() + 1, statement.words.end()) {}

bool Operation::take(StringRef modifier) { return !takeAny(modifier).empty(); }

StringRef Operation::takeAny(ArrayRef<StringRef> choices) {
  auto found = find_first_of(modifiers.begin(), modifiers.end(), choices.begin(), choices.end());
  if (found == modifiers.end()) return {};
  StringRef modifier = *found;
  modifiers.erase(found);
  return modifier;
}

StringRef Operation::takeOneOf(ArrayRef<StringRef> choices) {
  StringRef modifier = takeAny(choices);
  if (modifier.empty()) unsupported();
  return modifier;
}

void Operation::takePrefixed(StringRef prefix) {
  erase_if(modifiers, [&](StringRef modifier) { return modifier.starts_with(prefix); });
}

std::optional<Rounding> Operation::takeRounding(StringRef suffix) {
  for (auto [index, name] : enumerate(std::array{"rn", "rz", "rp", "rm"}))
    if (take((name + suffix).str())) return static_cast<Rounding>(index);
  return std::nullopt;
}

std::optional<ValueType> Operation::peekType() const {
  for (StringRef modifier : modifiers)
    if (std::optional<ValueType> type = ValueType::named(modifier)) return type;
  return std::nullopt;
}

ValueType Operation::takeType() {
  for (StringRef modifier : modifiers)
    if (std::optional<ValueType> type = ValueType::named(modifier)) {
      take(modifier);
      return *type;
    }
  unsupported();
}

ValueType Operation::takeInteger(ArrayRef<unsigned> widths) {
  ValueType type = takeType();
  if (type.isFloat() || type.lanes > 1 || !is_contained(widths, type.bits)) unsupported();
  return type;
}

const Operand &Operation::operand(unsigned index) {
  if (index >= operandCount()) throw Error("'" + join(statement.words, ".") + "' lacks an operand");
  operandsTaken = std::max<size_t>(operandsTaken, index + 1);
  return statement.operands[index];
}

uint64_t Operation::constant(unsigned index) {
  if (operand(index).kind != Operand::Kind::Integer)
    throw Error("operand " + std::to_string(index + 1) + " of '" + opcode().str() +
                "' must be a constant");
  return operand(index).number;
}

void Operation::finish(Term result, bool isSigned) {
  registers.write(operand(0), result, isSigned);
}

void Operation::finishPair(Term result, Term second) {
  if (operand(0).kind != Operand::Kind::Pair) return finish(result);
  registers.write(operand(0).elements[0], result);
  registers.write(operand(0).elements[1], second);
}

std::vector<Operand> Operation::elementsOf(unsigned index, unsigned count) {
  const Operand &whole = operand(index);
  if (whole.kind == Operand::Kind::Vector && whole.elements.size() == count) return whole.elements;
  if (whole.kind == Operand::Kind::Vector || (count > 1 && whole.kind != Operand::Kind::Name) ||
      count > 4)
    throw Error("'" + join(statement.words, ".") + "' takes a vector of " + std::to_string(count));
  std::vector<Operand> elements(count, whole);
  for (unsigned lane = 0; count > 1 && lane < count; ++lane) elements[lane].suffix = "xyzw"[lane];
  return elements;
}

void Operation::finishEachLane(ValueType type, unsigned count,
                               function_ref<Term(ArrayRef<Term>)> compute) {
  SmallVector<Term> whole;
  for (unsigned index = 1; index <= count; ++index) whole.push_back(read(index, type));
  if (type.lanes == 1) return finish(compute(whole));
  Term result = emit.i32(0);
  for (unsigned shift : {0, 16}) {
    SmallVector<Term> parts;
    for (Term each : whole)
      parts.push_back((each >> shift).resize(16).as(type.lane().in(emit.getContext())));
    result = result | (compute(parts).asInteger().resize(32) << shift);
  }
  finish(result);
}

void Operation::checkAllTaken() const {
  if (!modifiers.empty()) unsupported();
  if (operandsTaken < operandCount())
    throw Error("'" + join(statement.words, ".") + "' has too many operands");
}

void Operation::unsupported() const {
  throw Error("the instruction '" + join(statement.words, ".") + "' has no translation to OpenCL");
}

} // namespace cuport::ptx
