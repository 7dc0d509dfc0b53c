#include "translator/devicelib/HelperText.h"

#include "translator/devicelib/Precision.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <array>
#include <cctype>

namespace cuport::devicelib {
namespace {

using Tokens = std::vector<std::string_view>;

bool isWordCharacter(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; }

std::vector<std::string_view> splitLines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
  }
  return lines;
}

Tokens tokenize(std::string_view text) {
  Tokens tokens;
  size_t position = 0;
  for (auto token = nextToken(text, position); !token.empty(); token = nextToken(text, position))
    tokens.push_back(token);
  return tokens;
}

/// The name that a macro, function, table or typedef introduces first.
std::string_view definedName(std::string_view text) {
  for (std::string_view line : splitLines(text)) {
    const Tokens tokens = tokenize(line);
    const bool isMacro = tokens.size() > 2 && tokens[0] == "#" && tokens[1] == "define";
    if (isMacro && tokens[2].starts_with(kPrefix)) return tokens[2].substr(kPrefix.size());
    if (tokens.empty() || tokens[0] == "#") continue;
    for (size_t i = 0; i + 1 < tokens.size(); ++i)
      if (tokens[i].starts_with(kPrefix) && tokens[i + 1].find_first_of("([;=") == 0)
        return tokens[i].substr(kPrefix.size());
  }
  return {};
}

HelperText describe(std::string_view text) {
  HelperText helper{text, definedName(text)};
  for (std::string_view token : tokenize(text)) {
    const bool isOwnName = token.starts_with(kPrefix);
    helper.hasLanes |= token == "LANES" || token == "realN" || token == "wordN" ||
                       fillLanes(token, "").has_value();
    helper.hasPrecision |= token == "real" || token == "realN" || token == kEither;
    helper.hasElement |= !isOwnName && token.find("ELEMENT") != std::string_view::npos;
    helper.hasSpace |= token == "SPACE";
  }
  return helper;
}

std::string joinType(const Tokens &tokens) {
  std::string type;
  for (std::string_view token : tokens) (type += type.empty() ? "" : " ") += token;
  return type;
}

/// The result type among the words before a function's name.
std::string resultType(const Tokens &tokens, size_t nameIndex) {
  Tokens type;
  for (size_t i = nameIndex; i-- > 0;) {
    const std::string_view token = tokens[i];
    if (token == "static" || token == "inline" || token == "cuport_inline" ||
        token.starts_with("CUPORT_"))
      break;
    if (token != "*" && !isWordCharacter(token[0])) break;
    type.insert(type.begin(), token);
  }
  return joinType(type);
}

/// `f`, if `body` is `{ return f(a, b); }` for the parameters `a` and `b`.
std::string forwardedBuiltin(const Tokens &body, const Tokens &parameterNames) {
  if (body.size() < 3 || body[2].starts_with(kPrefix) || !isWordCharacter(body[2][0])) return {};
  Tokens expected = {"{", "return", body[2], "("};
  for (std::string_view name : parameterNames) {
    if (expected.size() > 4) expected.emplace_back(",");
    expected.push_back(name);
  }
  expected.insert(expected.end(), {")", ";", "}"});
  return body == expected ? std::string(body[2]) : std::string();
}

/// What is left of `a && b && ...` once the lanes are known. Nothing if it is false.
std::optional<std::string> unsettledPart(llvm::StringRef condition, unsigned lanes) {
  if (condition.contains("||")) return condition.str();
  std::vector<llvm::StringRef> rest;
  for (llvm::StringRef term : llvm::split(condition, " && ")) {
    const bool isAboutLanes = term.consume_front("LANES == ");
    if (!isAboutLanes && term != "0" && term != "1")
      rest.push_back(term);
    else if (term != std::to_string(isAboutLanes ? lanes : 1))
      return std::nullopt;
  }
  return llvm::join(rest, " && ");
}

} // namespace

std::string_view nextToken(std::string_view text, size_t &position) {
  while (position < text.size()) {
    if (text.substr(position).starts_with("//"))
      position = std::min(text.size(), text.find('\n', position));
    else if (std::isspace(static_cast<unsigned char>(text[position])))
      ++position;
    else
      break;
  }
  const size_t start = position;
  while (position < text.size() && isWordCharacter(text[position])) ++position;
  if (position == start && position < text.size()) ++position;
  return text.substr(start, position - start);
}

std::optional<std::string> fillLanes(std::string_view word, std::string_view lanes) {
  static constexpr std::array<std::string_view, 13> kStems = {
      "char",  "uchar", "short",  "ushort",  "int",   "uint",  "long",
      "ulong", "float", "double", "ELEMENT", "vload", "vstore"};
  const size_t start = word.starts_with("convert_") ? 8 : word.starts_with("as_") ? 3 : 0;
  for (std::string_view stem : kStems) {
    const size_t n = start + stem.size();
    if (!word.substr(start).starts_with(stem) || !word.substr(n).starts_with('N')) continue;
    const std::string_view rest = word.substr(n + 1);
    if (rest.empty() || (start != 0 && rest[0] == '_'))
      return std::string(word.substr(0, n)).append(lanes).append(rest);
  }
  return std::nullopt;
}

std::vector<HelperText> splitHelpers(std::string_view file) {
  std::vector<size_t> starts;
  bool inReason = false;
  for (std::string_view line : splitLines(file)) {
    const bool isReason = line.starts_with("///");
    if (isReason && !inReason) starts.push_back(line.data() - file.data());
    inReason = isReason;
  }
  starts.push_back(file.size());
  std::vector<HelperText> helpers;
  for (size_t i = 0; i + 1 < starts.size(); ++i) {
    const std::string_view text = file.substr(starts[i], starts[i + 1] - starts[i]);
    helpers.push_back(describe(text.substr(0, text.find_last_not_of('\n') + 1)));
  }
  return helpers;
}

std::string settleConditions(std::string_view text, unsigned lanes) {
  struct Level {
    bool isOpen = false;    ///< Its `#if` has been printed.
    bool isDecided = false; ///< One of its branches is sure to be taken.
    bool isKept = true;
  };
  std::vector<Level> levels;
  std::string result;
  for (llvm::StringRef line : splitLines(text)) {
    auto [directive, condition] = line.ltrim().split(' ');
    std::string printed = line.str();
    if (directive.starts_with("#if")) levels.emplace_back();
    if (directive.starts_with("#if") || directive.starts_with("#el")) {
      Level &level = levels.back();
      const std::optional<std::string> rest = unsettledPart(condition, lanes);
      level.isKept = rest && !level.isDecided;
      if (!level.isKept) continue;
      level.isDecided = rest->empty();
      if (level.isDecided && !level.isOpen) continue;
      if (!level.isOpen && directive == "#elif") directive = "#if";
      printed = level.isDecided ? "#else" : directive.str() + " " + *rest;
      level.isOpen = true;
    } else if (directive == "#endif") {
      const bool isOpen = levels.back().isOpen;
      levels.pop_back();
      if (!isOpen) continue;
    }
    if (std::ranges::all_of(levels, &Level::isKept)) result += printed + "\n";
  }
  result.pop_back();
  return result;
}

bool requiresFp64(std::string_view text) {
  std::vector<bool> guards;
  for (std::string_view line : splitLines(text)) {
    const Tokens tokens = tokenize(line);
    if (tokens.size() > 1 && tokens[0] == "#" && tokens[1] != "define") {
      const bool opens = tokens[1].starts_with("if");
      if (!opens && !guards.empty() && tokens[1].starts_with("e")) guards.pop_back();
      if (opens || tokens[1].starts_with("el"))
        guards.push_back(tokens[1] != "ifndef" && std::ranges::any_of(tokens, [](auto token) {
                           return token == "cl_khr_fp64" || token == "CUPORT_NVIDIA";
                         }));
      continue;
    }
    if (std::ranges::find(guards, true) != guards.end()) continue;
    for (std::string_view token : tokens)
      for (std::string_view type : {"double", "as_double", "convert_double"})
        if (token.starts_with(type) && !std::isalpha(static_cast<unsigned char>(
                                           token.size() > type.size() ? token[type.size()] : ' ')))
          return true;
  }
  return false;
}

Definition parseDefinition(std::string_view text, const std::string &name) {
  Definition definition{{name, {}, {}}, {}};
  std::string code;
  bool hasDirectives = false;
  for (std::string_view line : splitLines(text)) {
    hasDirectives |= line.starts_with('#');
    if (!line.starts_with('#')) (code += line) += '\n';
  }
  const Tokens tokens = tokenize(code);
  size_t i = std::ranges::find(tokens, name) - tokens.begin();
  if (i + 1 >= tokens.size() || tokens[i + 1] != "(") return definition;
  definition.signature.result = resultType(tokens, i);

  Tokens parameter;
  Tokens parameterNames;
  for (i += 2; i < tokens.size() && tokens[i - 1] != ")"; ++i) {
    if (tokens[i] != "," && tokens[i] != ")") {
      parameter.push_back(tokens[i]);
    } else if (parameter.size() > 1) {
      parameterNames.push_back(parameter.back());
      parameter.pop_back();
      definition.signature.parameters.push_back(joinType(parameter));
      parameter.clear();
    }
  }
  if (!hasDirectives)
    definition.builtin = forwardedBuiltin(
        Tokens(tokens.begin() + static_cast<std::ptrdiff_t>(i), tokens.end()), parameterNames);
  return definition;
}

} // namespace cuport::devicelib
