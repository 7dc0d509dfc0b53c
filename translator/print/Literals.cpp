#include "translator/print/Literals.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/Support/Format.h>

#include <array>
#include <charconv>

using namespace llvm;

namespace cuport::print {
namespace {

using Kind = CType::Kind;

std::string digitsOf(const APFloat &magnitude, bool isFloat) {
  if (magnitude.isInfinity()) return isFloat ? "INFINITY" : "((double)INFINITY)";
  if (magnitude.isLargest()) return isFloat ? "FLT_MAX" : "DBL_MAX";
  if (magnitude.isSmallestNormalized()) return isFloat ? "FLT_MIN" : "DBL_MIN";
  std::array<char, 32> digits{};
  char *end = isFloat
                  ? std::to_chars(digits.begin(), digits.end(), magnitude.convertToFloat()).ptr
                  : std::to_chars(digits.begin(), digits.end(), magnitude.convertToDouble()).ptr;
  auto [significand, exponent] = StringRef(digits.begin(), end - digits.begin()).split('e');
  std::string text = significand.str();
  if (!exponent.empty())
    text += (exponent.starts_with("-") ? "e-" : "e") + exponent.ltrim("+-0").str();
  else if (!significand.contains('.'))
    text += ".0";
  return isFloat ? text + "f" : text;
}

} // namespace

Expr plainInteger(CTypes &types, int64_t number, const CType *type) {
  if (type->kind == Kind::Bool) return {number ? "true" : "false", Binding::Primary, type};
  unsigned bits = type->bits();
  bool isSigned = type->kind == Kind::Signed;
  APInt value = APInt(64, number).zextOrTrunc(bits);
  if (isSigned && bits >= 32 && value.isMinSignedValue())
    return {bits == 32 ? "INT_MIN" : "LONG_MIN", Binding::Primary, type};
  if (isSigned && bits == 32 && value.isMaxSignedValue())
    return {"INT_MAX", Binding::Primary, type};
  bool readsAsBits = !isSigned && value.getActiveBits() > 16 &&
                     (value.getActiveBits() >= 32 || value.isShiftedMask());
  std::string digits =
      readsAsBits ? "0x" + toString(value, 16, false) : toString(value, 10, isSigned);
  std::string suffix = bits < 32 ? "" : bits == 32 ? (isSigned ? "" : "u") : isSigned ? "L" : "UL";
  Expr literal{digits + suffix, digits[0] == '-' ? Binding::Unary : Binding::Primary, type};
  if (!suffix.empty() && (isSigned ? isInt<31>(value.getSExtValue()) : value.getActiveBits() < 32))
    literal.plain =
        std::make_shared<Expr>(Expr{digits, literal.binding, types.number(Kind::Signed, 32)});
  return literal;
}

Expr plainReal(APFloat value, const CType *type) {
  bool isFloat = type->bits() == 32, losesBits = false;
  if (value.isNaN())
    return {"as_" + type->name + "(0x" + toString(value.bitcastToAPInt(), 16, false) +
                (isFloat ? "u)" : "UL)"),
            Binding::Primary, type};
  if (isFloat) value.convert(APFloat::IEEEsingle(), APFloat::rmNearestTiesToEven, &losesBits);
  std::string digits = digitsOf(abs(value), isFloat);
  return {value.isNegative() ? "-" + digits : digits,
          value.isNegative() ? Binding::Unary : Binding::Primary, type};
}

std::string initializerOf(CTypes &types, const Constant &values, const CType *type) {
  if (const auto *real = dyn_cast<ConstantFP>(&values))
    return plainReal(real->getValueAPF(), type).text;
  if (const auto *whole = dyn_cast<ConstantInt>(&values)) {
    Expr literal = plainInteger(types, whole->getSExtValue(), type);
    return literal.plain ? literal.plain->text : literal.text;
  }
  SmallVector<std::string> elements;
  for (uint64_t at = 0; at < type->size / type->element->size; ++at)
    elements.push_back(initializerOf(types, *values.getAggregateElement(at), type->element));
  return "{" + join(elements, ", ") + "}";
}

std::string stringLiteral(StringRef text) {
  std::string literal = "\"";
  raw_string_ostream stream(literal);
  for (unsigned char letter : text) {
    // Two question marks may start a trigraph.
    if (letter == '"' || letter == '\\' || (letter == '?' && literal.back() == '?'))
      stream << '\\' << letter;
    else if (letter == '\n' || letter == '\t')
      stream << (letter == '\n' ? "\\n" : "\\t");
    else if (isPrint(letter))
      stream << letter;
    else
      stream << format("\\%03o", letter);
  }
  return literal + "\"";
}

} // namespace cuport::print
