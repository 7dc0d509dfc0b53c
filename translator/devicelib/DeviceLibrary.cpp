#include "translator/devicelib/DeviceLibrary.h"

#include "translator/devicelib/HelperText.h"
#include "translator/devicelib/Precision.h"
#include "translator/devicelib/Rows.h"

#include <llvm/ADT/Twine.h>
#include <llvm/Support/ErrorHandling.h>

#include <deque>
#include <map>

namespace cuport {
namespace {

using devicelib::HelperText;
using devicelib::kPrefix;

struct Forms {
  std::optional<HelperText> scalar;
  std::optional<HelperText> vector;
};

using Library = std::map<std::string, Forms, std::less<>>;

void add(Library &all, const HelperText &helper, std::string_view suffix) {
  Forms &forms = all[std::string(helper.name).append(suffix)];
  auto &form = helper.hasLanes ? forms.vector : forms.scalar;
  if (helper.name.empty() || form)
    llvm::report_fatal_error(llvm::Twine("helper with no name of its own: ") + helper.text);
  form = helper;
}

void addEachPrecision(Library &all, const HelperText &helper) {
  if (!helper.hasPrecision) return add(all, helper, "");
  for (std::string_view suffix : devicelib::kPrecisionSuffixes) add(all, helper, suffix);
}

const Library &library() {
  static std::deque<std::string> copies;
  static const Library helpers = [] {
    Library all;
    for (std::string_view file : devicelib::embeddedFiles())
      for (const HelperText &written : devicelib::splitHelpers(file)) {
        if (written.text.find(devicelib::kRowMark) == std::string_view::npos) {
          addEachPrecision(all, written);
          continue;
        }
        copies.push_back(devicelib::expandRows(written.text));
        for (const HelperText &copy : devicelib::splitHelpers(copies.back()))
          addEachPrecision(all, copy);
      }
    return all;
  }();
  return helpers;
}

/// The helper that `token` names inside one whose own name ends in `suffix`; empty if none. Other
/// names with the prefix are the helper's own business, such as a second macro.
std::string calleeName(std::string_view token, std::string_view suffix) {
  if (!token.starts_with(kPrefix)) return {};
  std::string name(token.substr(kPrefix.size()));
  if (std::string samePrecision = name + std::string(suffix); isHelper(samePrecision))
    return samePrecision;
  return isHelper(name) ? name : std::string();
}

const HelperText &chooseForm(std::string_view name, unsigned lanes) {
  if (const auto found = library().find(name); found != library().end()) {
    const Forms &forms = found->second;
    if (forms.vector && (lanes > 1 || !forms.scalar)) return *forms.vector;
    if (forms.scalar) return *forms.scalar;
  }
  llvm::report_fatal_error(llvm::Twine("the device library has no helper cuport_") + name);
}

/// `use`, less what `helper` has no placeholder for.
HelperUse relevantPart(const HelperText &helper, const HelperUse &use) {
  if ((helper.hasElement && use.element.empty()) || (helper.hasSpace && use.space.empty()))
    llvm::report_fatal_error(llvm::Twine("no element or space for helper cuport_") + helper.name);
  return {helper.hasLanes ? use.lanes : 1, helper.hasElement ? use.element : "",
          helper.hasSpace ? use.space : ""};
}

std::string printedName(std::string_view name, const HelperUse &use) {
  std::string printed = std::string(kPrefix).append(name);
  if (!use.element.empty()) printed += "_" + use.element;
  if (!use.space.empty()) printed += "_" + use.space.substr(use.space.find_first_not_of('_'));
  if (use.lanes > 1) printed += "_x" + std::to_string(use.lanes);
  return printed;
}

std::string fillPlaceholders(std::string_view token, const HelperUse &use) {
  if (token == "SPACE") return use.space;
  if (token == "LANES") return std::to_string(use.lanes);
  std::string word = devicelib::fillLanes(token, use.lanes > 1 ? std::to_string(use.lanes) : "")
                         .value_or(std::string(token));
  constexpr std::string_view kElement = "ELEMENT";
  if (const size_t at = word.find(kElement); at != std::string::npos)
    word.replace(at, kElement.size(), use.element);
  return word;
}

/// Reads what follows a callee's name in `cuport_f<1>`, `cuport_f<int>` or `cuport_f<__local>`.
HelperUse readCalleeUse(std::string_view text, size_t &position, HelperUse use) {
  while (text.substr(position).starts_with('<')) {
    size_t end = position + 1;
    const std::string word = fillPlaceholders(devicelib::nextToken(text, end), use);
    if (word.empty() || !text.substr(end).starts_with('>')) break;
    position = end + 1;
    if (word.find_first_not_of("0123456789") == std::string::npos)
      use.lanes = std::stoul(word);
    else
      (word.starts_with("__") ? use.space : use.element) = word;
  }
  return use;
}

/// Any function with this after its name is one that calls it, and that is never inlined.
constexpr std::string_view kOutlined = "_outlined";

std::string_view withoutOutlined(std::string_view name) {
  return name.ends_with(kOutlined) ? name.substr(0, name.size() - kOutlined.size()) : name;
}

std::string outlinedDefinition(const HelperSignature &inner) {
  std::string parameters, arguments;
  for (size_t i = 0; i < inner.parameters.size(); ++i) {
    const std::string comma = i ? ", " : "", name = "x" + std::to_string(i);
    parameters.append(comma).append(inner.parameters[i]).append(" ").append(name);
    arguments += comma + name;
  }
  return "__attribute__((noinline)) " + inner.result + " " + inner.name + std::string(kOutlined) +
         "(" + parameters + ") {\n  " + (inner.result == "void" ? "" : "return ") + inner.name +
         "(" + arguments + ");\n}\n\n";
}

} // namespace

bool isHelper(std::string_view name) { return library().contains(withoutOutlined(name)); }

bool hasVectorForm(std::string_view name) {
  const auto found = library().find(withoutOutlined(name));
  return found != library().end() && found->second.vector.has_value();
}

HelperSignature HelperSet::use(std::string_view name, const HelperUse &use) {
  if (name.ends_with(kOutlined)) {
    const HelperSignature inner = this->use(withoutOutlined(name), use);
    auto [outer, isNew] = printed.try_emplace(inner.name + std::string(kOutlined), inner);
    outer->second.name = outer->first;
    if (isNew) text += outlinedDefinition(inner);
    return outer->second;
  }
  const HelperText &helper = chooseForm(name, use.lanes);
  const HelperUse own = relevantPart(helper, use);
  const std::string ownName = printedName(name, own);
  if (const auto known = printed.find(ownName); known != printed.end()) return known->second;
  HelperSignature &signature = printed[ownName];
  signature.name = ownName;

  const std::string_view suffix = devicelib::precisionSuffix(name);
  const std::string filled = devicelib::settleConditions(
      helper.hasPrecision ? devicelib::fillPrecision(helper.text, suffix)
                          : std::string(helper.text),
      own.lanes);
  std::string definition;
  for (size_t position = 0; position < filled.size();) {
    const size_t start = position;
    const std::string_view token = devicelib::nextToken(filled, position);
    definition += filled.substr(start, position - start - token.size());
    if (const std::string callee = calleeName(token, suffix); !callee.empty())
      definition += this->use(callee, readCalleeUse(filled, position, own)).name;
    else
      definition += fillPlaceholders(token, own);
  }

  usesFp64 |= devicelib::requiresFp64(definition);
  const devicelib::Definition parsed = devicelib::parseDefinition(definition, ownName);
  signature = parsed.signature;
  if (parsed.builtin.empty())
    text += definition + "\n\n";
  else
    signature.name = parsed.builtin;
  return signature;
}

} // namespace cuport
