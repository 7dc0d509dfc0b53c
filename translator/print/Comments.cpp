#include "translator/print/Comments.h"

#include "translator/support/SourceInfo.h"

#include <llvm/IR/DebugInfoMetadata.h>

using namespace llvm;

namespace cuport::print {
namespace {

/// What lies above such a line is about other code, or is compiled only under other conditions.
bool endsRemarks(StringRef code) {
  if (code.consume_front("#"))
    return code.ltrim().starts_with("el") || code.ltrim().starts_with("endif");
  return code.starts_with("}");
}

} // namespace

std::vector<Origin> originsOf(const DILocation *position) {
  std::vector<Origin> origins;
  for (; position; position = position->getInlinedAt())
    if (position->getLine() && !isLibraryScope(*position->getScope()))
      origins.insert(origins.begin(), {position->getScope(), position->getLine()});
  return origins;
}

void Comments::reserve(Origin origin) {
  if (origin.scope) reserved.emplace(origin.scope->getFile(), origin.line);
}

std::string Comments::beside(Origin origin) {
  if (!origin.scope) return {};
  const std::vector<SourceLine> &lines = text.linesOf(origin.scope->getFile());
  bool isNew =
      origin.line < lines.size() && taken.emplace(origin.scope->getFile(), origin.line).second;
  return isNew ? lines[origin.line].comment : "";
}

void Comments::take(Origin origin, Remarks &remarks) {
  const DIFile *file = origin.scope ? origin.scope->getFile() : nullptr;
  const std::vector<SourceLine> &lines = text.linesOf(file);
  if (origin.line >= lines.size() || taken.contains({file, origin.line})) return;
  const DISubprogram &function = *origin.scope->getSubprogram();
  unsigned opening = function.getFile() == file ? function.getScopeLine() : 0, first = origin.line;
  while (first > opening + 1 && !reserved.contains({file, first - 1}) &&
         !endsRemarks(lines[first - 1].code))
    --first;
  // `} else { // why`
  if (first > opening + 1 && !reserved.contains({file, first - 1}) &&
      lines[first - 1].code.ends_with("{"))
    --first;
  for (unsigned number = first; number < origin.line; ++number) {
    const SourceLine &line = lines[number];
    bool isAboutOwnCode = line.code.ends_with(";") || line.code.starts_with("#");
    if (line.hasComment && !isAboutOwnCode && taken.emplace(file, number).second &&
        (!line.comment.empty() || line.code.empty()))
      remarks.above.push_back("//" + line.comment);
    if (line.isBlank() && (remarks.above.empty() || !remarks.above.back().empty()))
      remarks.above.emplace_back();
  }
  // These are what is left of `/*` and `*/` on lines of their own.
  for (size_t at = remarks.above.size(); at-- > 0;)
    if (remarks.above[at] == "//" &&
        (at == 0 || remarks.above[at - 1].empty() || at + 1 == remarks.above.size() ||
         remarks.above[at + 1].empty()))
      remarks.above.erase(remarks.above.begin() + static_cast<ptrdiff_t>(at));
  std::string own = beside(origin);
  if (!own.empty() && !remarks.beside.empty()) remarks.above.push_back("//" + remarks.beside);
  if (!own.empty()) remarks.beside = own;
}

std::string Comments::headingOf(const DISubprogram &function) {
  const std::vector<SourceLine> &lines = text.linesOf(function.getFile());
  if (function.getLine() >= lines.size() || function.getLine() == 0) return {};
  // `template <...>` and the result's type may have lines of their own.
  auto isOwn = [](const SourceLine &line) {
    return !line.code.empty() && StringRef(line.code).find_first_of(";{}#") == StringRef::npos;
  };
  unsigned end = function.getLine();
  while (end > 1 && isOwn(lines[end - 1])) --end;
  if (end > 1 && lines[end - 1].isBlank()) --end;
  unsigned first = end;
  while (first > 1 && lines[first - 1].hasComment && lines[first - 1].code.empty()) --first;
  while (first < end && lines[first].comment.empty()) ++first;
  while (first < end && lines[end - 1].comment.empty()) --end;
  std::string heading;
  for (; first < end; ++first) heading += "//" + lines[first].comment + "\n";
  return heading;
}

} // namespace cuport::print
