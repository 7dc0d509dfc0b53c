#include "translator/print/ConstantNames.h"

#include "translator/print/Literals.h"
#include "translator/print/Names.h"
#include "translator/support/SourceInfo.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace cuport::print {
namespace {

Binding bindingOf(StringRef operation) {
  return StringSwitch<Binding>(operation)
      .Case("", Binding::Primary)
      .Case("u", Binding::Unary)
      .Cases("*", "/", "%", Binding::Product)
      .Cases("+", "-", Binding::Sum)
      .Cases("<<", ">>", Binding::Shift)
      .Default(Binding::Bitwise);
}

/// The instances of a template have the same text, and other definitions.
bool isSame(const SpelledConstant &one, const SpelledConstant &other) {
  return one.text == other.text && one.definitions == other.definitions;
}

/// Those of `definitions` that `words` has, or that these need in turn.
std::vector<ConstantDefinition> needed(ArrayRef<ConstantDefinition> definitions,
                                       std::set<std::string> &words) {
  std::vector<ConstantDefinition> found;
  for (const ConstantDefinition &each : reverse(definitions))
    if (words.contains(each.name)) {
      found.push_back(each);
      addWords(each.text, words);
    }
  std::ranges::reverse(found);
  return found;
}

} // namespace

ConstantNames::ConstantNames(const Module &module, CTypes &types,
                             std::set<std::string> &globalNames)
    : types(types), globalNames(globalNames) {
  for (SpelledConstant &each : constantsOf(module))
    constants[{each.file, each.line, each.isReal, each.bits}].push_back(each);
}

std::optional<Expr> ConstantNames::adopt(const SpelledConstant &constant, Scope &scope) {
  if (constant.text.empty()) return std::nullopt;
  for (const ConstantDefinition &each : constant.definitions) {
    auto local = std::ranges::find(scope.definitions, each.name, &ConstantDefinition::name);
    auto global = globalsByName.find(each.name);
    if (local != scope.definitions.end() || global != globalsByName.end()) {
      if (each != (local != scope.definitions.end() ? *local : globals[global->second]))
        return std::nullopt;
    } else if (legalGlobalName(each.name) != each.name || globalNames.contains(each.name)) {
      return std::nullopt;
    } else if (each.kind == ConstantDefinition::Local) {
      scope.definitions.push_back(each);
    } else {
      globalNames.insert(each.name);
      globalsByName[each.name] = globals.size();
      globals.push_back(each);
    }
  }
  return Expr{constant.text, bindingOf(constant.operation), types.named(constant.type)};
}

std::optional<Expr> ConstantNames::find(const DILocation *position, bool isReal, int64_t bits,
                                        Scope &scope) {
  while (position && isLibraryScope(*position->getScope())) position = position->getInlinedAt();
  if (!position) return std::nullopt;
  auto found = constants.find(
      {sys::path::filename(position->getFilename()).str(), position->getLine(), isReal, bits});
  if (found == constants.end()) return std::nullopt;
  SmallVector<const SpelledConstant *> candidates;
  for (const SpelledConstant &each : found->second)
    if (each.place == std::to_string(position->getColumn())) candidates.push_back(&each);
  // `i++` has a 1 that the source does not show.
  if (candidates.empty() && (bits < -1 || bits > 1))
    append_range(candidates, make_pointer_range(found->second));
  if (candidates.empty() ||
      any_of(candidates, [&](const auto *each) { return !isSame(*each, *candidates[0]); }))
    return std::nullopt;
  // The program may have no other double.
  if (candidates[0]->text.find("(double)") != std::string::npos ||
      any_of(candidates[0]->definitions, [](const auto &each) { return each.type == "double"; }))
    if (!types.usesDouble()) return std::nullopt;
  return adopt(*candidates[0], scope);
}

std::string ConstantNames::extentsOf(const std::string &variable, Origin origin, const CType &array,
                                     Scope &scope) {
  std::string text;
  unsigned dimension = 0;
  for (const CType *type = &array; type->kind == CType::Kind::Array; type = type->element) {
    auto count = static_cast<int64_t>(type->size / type->element->size);
    std::string place = formatv("{0}[{1}]", variable, dimension++);
    std::optional<Expr> named;
    if (auto found = constants.find(
            {origin.scope ? sys::path::filename(origin.scope->getFilename()).str() : "",
             origin.line, false, count});
        found != constants.end())
      for (const SpelledConstant &each : found->second) {
        auto differs = [&](const auto &other) {
          return other.place == place && !isSame(other, each);
        };
        if (each.place == place && none_of(found->second, differs) && (named = adopt(each, scope)))
          scope.needsEnums |= any_of(each.definitions, [](const auto &definition) {
            return definition.kind == ConstantDefinition::Local;
          });
      }
    text += "[" + (named ? named->text : std::to_string(count)) + "]";
  }
  return text;
}

std::string ConstantNames::valueOf(const ConstantDefinition &definition) const {
  const CType *type = types.named(definition.type);
  Expr literal = type->isInteger() ? plainInteger(types, definition.bits, type)
                                   : plainReal(APFloat(bit_cast<double>(definition.bits)), type);
  return literal.text;
}

std::string ConstantNames::declare(const Scope &scope, std::set<std::string> &words) {
  std::string text;
  for (const ConstantDefinition &each : needed(scope.definitions, words)) {
    noteVariable(each.name);
    std::string assignment = each.name + " = " + (each.text.empty() ? valueOf(each) : each.text);
    text += each.type == "int" && scope.needsEnums
                ? "  enum { " + assignment + " };\n"
                : "  const " + each.type + " " + assignment + ";\n";
  }
  for (const std::string &word : words)
    if (globalsByName.contains(word)) used.insert(word);
  return text;
}

std::string ConstantNames::definitions() const {
  std::set<std::string> words = used, fields;
  addWords(types.definitions(), fields);
  std::string text;
  bool isInEnum = false;
  for (const ConstantDefinition &each : needed(globals, words)) {
    bool isEnumerator = each.kind == ConstantDefinition::Enumerator && each.type == "int";
    if (std::exchange(isInEnum, isEnumerator) && isEnumerator) {
      text.insert(text.rfind(" }"), ", " + each.name + " = " + valueOf(each));
      continue;
    }
    std::string value = each.text.empty() ? valueOf(each) : each.text;
    bool mayBeLabel = each.name.size() > 1 && each.name[0] == 'L' && isDigit(each.name[1]);
    // A macro knows no scope.
    if (each.kind == ConstantDefinition::Global && none_of(each.name, isLower) && !mayBeLabel &&
        !variables.contains(each.name) && !fields.contains(each.name))
      text += "#define " + each.name + " " + (value[0] == '-' ? "(" + value + ")" : value) + "\n";
    else if (each.type == "int")
      text += "enum { " + each.name + " = " + value + " };\n";
    else
      text += "__constant " + each.type + " " + each.name + " = " + valueOf(each) + ";\n";
  }
  if (text.empty()) return text;
  return "// Some code may have been worked out from these: to change one, translate again.\n" +
         text;
}

} // namespace cuport::print
