#include "translator/support/SourceText.h"

#include "translator/support/SourceInfo.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>

using namespace llvm;

namespace cuport {
namespace {

bool isWordLetter(char letter) { return isAlnum(letter) || letter == '_'; }

/// No comment may end its line, or join the next one to it by a backslash or its trigraph.
std::string asLineComment(StringRef raw) {
  std::string text;
  for (char letter : raw)
    text += static_cast<unsigned char>(letter) < ' ' || letter == '\x7f' ? ' ' : letter;
  if (!json::isUTF8(text)) text = json::fixUTF8(text);
  StringRef rest = text;
  while (rest.consume_back("\\") || rest.consume_back(" ") || rest.consume_back("?\?/")) {
  }
  return rest.str();
}

class Scanner {
public:
  SourceLine scan(StringRef rest) {
    line = {};
    line.hasComment = isInBlock || isContinued;
    // The stars down the side of a block comment are no part of its text.
    if (StringRef inner = rest.ltrim(); isInBlock && !inner.starts_with("*/"))
      rest = inner.starts_with("* ") || inner == "*" ? inner.drop_front() : unindented(rest);
    const char *start = rest.data();
    while (!rest.empty()) {
      if (isInBlock) {
        isInBlock = !rest.contains("*/");
        line.comment += rest.split("*/").first;
        rest = rest.split("*/").second;
      } else if (isContinued || rest.consume_front("//")) {
        line.comment += rest;
        line.hasComment = true;
        isContinued = rest.ends_with("\\");
        break;
      } else if (rest.starts_with("/*")) {
        margin = rest.data() - start;
        rest = rest.drop_front(rest.starts_with("/** ") || rest == "/**" ? 3 : 2);
        isInBlock = line.hasComment = true;
        line.code += ' ';
      } else {
        rest = takeCode(rest);
      }
    }
    if (line.comment.empty()) isContinued = false;
    line.code = StringRef(line.code).trim().str();
    line.comment = asLineComment(line.comment);
    return line;
  }

private:
  StringRef unindented(StringRef text) const {
    size_t indent = text.size() - text.ltrim().size();
    return text.drop_front(std::min(indent ? indent - 1 : 0, margin + 2));
  }

  StringRef takeCode(StringRef rest) {
    char first = rest.front();
    // An apostrophe after a digit separates digits.
    bool isLiteral =
        first == '"' || (first == '\'' && (line.code.empty() || !isAlnum(line.code.back())));
    line.code += first;
    size_t end = 1;
    if (!isLiteral) return rest.substr(end);
    while (end < rest.size() && rest[end] != first) end += rest[end] == '\\' ? 2 : 1;
    return rest.substr(end + 1);
  }

  SourceLine line;
  bool isInBlock = false;
  bool isContinued = false;
  size_t margin = 0;
};

} // namespace

const std::vector<SourceLine> &SourceText::linesOf(const DIFile *file) {
  auto [entry, isNew] = files.try_emplace(file);
  std::vector<SourceLine> &lines = entry->second;
  if (!isNew || !file) return lines;
  SmallString<256> path(file->getFilename());
  sys::fs::make_absolute(file->getDirectory(), path);
  // `#line` may name anything, and reading a pipe would never end.
  if (!sys::fs::is_regular_file(path)) return lines;
  auto buffer = MemoryBuffer::getFile(path);
  // Clang records a checksum only for a file that it has read itself.
  if (!buffer || !file->getChecksum()) return lines;
  StringRef rest = (*buffer)->getBuffer();
  rest.consume_front("\xef\xbb\xbf");
  Scanner scanner;
  lines.emplace_back();
  while (!rest.empty()) {
    StringRef text = rest.take_until([](char letter) { return letter == '\n' || letter == '\r'; });
    lines.push_back(scanner.scan(text));
    rest = rest.drop_front(text.size());
    if (!rest.consume_front("\r\n")) rest = rest.substr(1);
  }
  return lines;
}

bool SourceText::mentions(const DILocation *position, StringRef identifier) {
  while (position && isLibraryScope(*position->getScope())) position = position->getInlinedAt();
  if (!position || identifier.empty()) return false;
  const std::vector<SourceLine> &lines = linesOf(position->getFile());
  if (position->getLine() >= lines.size()) return false;
  StringRef code = lines[position->getLine()].code;
  for (size_t at = code.find(identifier); at != StringRef::npos;
       at = code.find(identifier, at + 1)) {
    size_t end = at + identifier.size();
    if ((at == 0 || !isWordLetter(code[at - 1])) &&
        (end == code.size() || !isWordLetter(code[end])))
      return true;
  }
  return false;
}

} // namespace cuport
