#include "translator/print/HelperParts.h"

#include "translator/devicelib/HelperText.h"
#include "translator/print/Names.h"

#include <llvm/ADT/STLExtras.h>

using namespace llvm;

namespace cuport::print {
namespace {

constexpr size_t kFewLines = 16;
constexpr StringRef kInline = "cuport_inline ";

/// The reason and the prototype of a function whose head needs no other helper; otherwise nothing.
/// A prototype and `static` would clash, so the definition loses that.
std::string takePrototype(std::string &definition, const std::string &name) {
  std::string reason;
  StringRef rest = definition;
  for (; rest.starts_with("///") || rest.starts_with("#pragma"); rest = rest.split('\n').second)
    if (rest.starts_with("///")) reason += rest.split('\n').first.str() + "\n";
  StringRef head = rest.split(" {").first;
  bool isInline = head.consume_front(kInline);
  if (!head.ends_with(")") || head.contains('#') || head.count(devicelib::kPrefix) != 1 ||
      !head.contains(name + "("))
    return {};
  std::string prototype = reason + head.str() + ";";
  if (isInline) definition.erase(definition.size() - rest.size(), kInline.size());
  return prototype;
}

} // namespace

HelperParts partHelpers(const std::string &helpers, const std::string &program) {
  if (StringRef(helpers).count('\n') <= kFewLines) return {helpers, ""};
  std::set<std::string> neededBefore;
  addWords(program, neededBefore);
  HelperParts parts;
  const std::vector<devicelib::HelperText> all = devicelib::splitHelpers(helpers);
  for (const devicelib::HelperText &helper : reverse(all)) {
    std::string definition(helper.text), name = std::string(devicelib::kPrefix).append(helper.name);
    if (neededBefore.contains(name)) {
      std::string prototype = takePrototype(definition, name);
      parts.before.insert(0, (prototype.empty() ? definition : prototype) + "\n\n");
      if (prototype.empty()) {
        addWords(definition, neededBefore);
        continue;
      }
    }
    parts.after.insert(0, definition + "\n\n");
  }
  if (!parts.after.empty()) {
    parts.before.insert(
        0, "// What OpenCL lacks, or need not do as exactly as CUDA. The functions are "
           "defined at the end.\n\n");
    parts.after.insert(0, "\n// The helpers that are declared above, and what they need.\n\n");
  }
  return parts;
}

} // namespace cuport::print
