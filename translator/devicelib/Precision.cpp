#include "translator/devicelib/Precision.h"

#include "translator/devicelib/HelperText.h"

#include <cctype>
#include <cstdlib>

namespace cuport::devicelib {
namespace {

/// `as_floatN` for `as_realN`, `ulong` for `uword`.
std::string fillType(std::string_view token, bool isFloat) {
  for (std::string_view prefix : {"", "u", "as_", "as_u", "convert_", "convert_u"}) {
    if (!token.starts_with(prefix)) continue;
    std::string_view stem = token.substr(prefix.size());
    const char *lanes = stem.ends_with('N') ? "N" : "";
    if (stem.ends_with('N')) stem.remove_suffix(1);
    if (stem == "real") return std::string(prefix) + (isFloat ? "float" : "double") + lanes;
    if (stem == "word") return std::string(prefix) + (isFloat ? "int" : "long") + lanes;
  }
  return std::string(token);
}

/// Reads one macro argument, and the comma or parenthesis that ends it.
std::string_view readArgument(std::string_view text, size_t &position) {
  const size_t start = text.find_first_not_of(" \n", position);
  for (int depth = 0; position < text.size();) {
    const std::string_view token = nextToken(text, position);
    if (depth == 0 && (token == "," || token == ")")) break;
    if (token == "(") ++depth;
    if (token == ")") --depth;
  }
  return text.substr(start, position - 1 - start);
}

/// The floating literal that starts `text`; empty if an integer does.
std::string floatingLiteral(std::string_view text) {
  std::string literal(text.substr(0, text.find_first_of(" ,;)\n")));
  char *end = nullptr;
  std::strtod(literal.c_str(), &end);
  literal.resize(end - literal.c_str());
  const bool isFloating =
      literal.find_first_of(literal.starts_with("0x") ? "p" : ".e") != std::string::npos;
  return isFloating ? literal : std::string();
}

} // namespace

std::string_view precisionSuffix(std::string_view name) {
  for (std::string_view suffix : kPrecisionSuffixes)
    if (name.ends_with(suffix)) return suffix;
  return {};
}

std::string fillPrecision(std::string_view text, std::string_view suffix) {
  const bool isFloat = suffix == kPrecisionSuffixes[0];
  std::string filled;
  for (size_t position = 0; position < text.size();) {
    const size_t gap = position;
    const std::string_view token = nextToken(text, position);
    const size_t start = position - token.size();
    filled += text.substr(gap, start - gap);
    const bool isNumber = !token.empty() && std::isdigit(static_cast<unsigned char>(token[0]));
    if (token == kEither) {
      nextToken(text, position);
      const std::string_view forFloat = readArgument(text, position);
      const std::string_view forDouble = readArgument(text, position);
      filled += fillPrecision(isFloat ? forFloat : forDouble, suffix);
    } else if (const std::string literal = isNumber ? floatingLiteral(text.substr(start)) : "";
               !literal.empty()) {
      filled += isFloat ? literal + "f" : literal;
      position = start + literal.size();
    } else {
      filled += fillType(token, isFloat);
    }
  }
  return filled;
}

} // namespace cuport::devicelib
