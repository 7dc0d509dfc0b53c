#include "translator/devicelib/Rows.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace cuport::devicelib {
namespace {

std::string fillCells(StringRef line, ArrayRef<StringRef> cells) {
  std::string filled;
  for (size_t mark = 0; (mark = line.find('$')) != StringRef::npos; line = line.substr(mark + 2))
    filled += (line.take_front(mark) + cells[line[mark + 1] - '1'].trim()).str();
  return filled + line.str();
}

} // namespace

std::string expandRows(std::string_view helper) {
  SmallVector<StringRef> rows, lines;
  for (StringRef line : split(helper, '\n'))
    (line.consume_front(kRowMark) ? rows : lines).push_back(line);
  std::string copies;
  for (StringRef row : rows) {
    const SmallVector<StringRef> cells(split(row, ';'));
    for (StringRef line : lines)
      if (const std::string filled = fillCells(line, cells); line.empty() || !filled.empty())
        copies += filled + "\n";
  }
  return copies;
}

} // namespace cuport::devicelib
