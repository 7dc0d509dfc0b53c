#include "translator/lower/ptx/Lexer.h"

#include "translator/lower/ptx/Syntax.h"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace cuport::ptx {
namespace {

bool isInWord(char character) { return isAlnum(character) || StringRef("_$.").contains(character); }

size_t wordLength(StringRef text) {
  size_t length = 1;
  while (length < text.size()) {
    if (text.substr(length).starts_with("::"))
      length += 2;
    else if (isInWord(text[length]))
      ++length;
    else
      break;
  }
  return length;
}

size_t numberLength(StringRef text) {
  size_t length = text.take_while(isInWord).size();
  bool isDecimal = text.take_front(length).find_first_of("xXfFdD") == StringRef::npos;
  if (isDecimal && toLower(text[length - 1]) == 'e' && length < text.size() &&
      StringRef("+-").contains(text[length]))
    length += 1 + text.substr(length + 1).take_while(isDigit).size();
  return length;
}

} // namespace

Token Lexer::take() { return std::exchange(current, scan()); }

bool Lexer::accept(StringRef text) {
  if (current.text != text) return false;
  take();
  return true;
}

void Lexer::expect(StringRef text) {
  if (!accept(text)) failExpecting(("'" + text + "'").str());
}

void Lexer::failExpecting(StringRef what) const {
  std::string found = current.kind == Token::Kind::End ? "the end" : "'" + current.text.str() + "'";
  throw Error("expected " + what.str() + " before " + found);
}

void Lexer::skipBlanks() {
  while (true) {
    rest = rest.ltrim();
    if (rest.starts_with("//")) {
      rest = rest.split('\n').second;
    } else if (rest.consume_front("/*")) {
      if (!rest.contains("*/")) throw Error("a comment has no end");
      rest = rest.split("*/").second;
    } else {
      return;
    }
  }
}

Token Lexer::scan() {
  skipBlanks();
  if (rest.empty()) return {};
  auto cut = [&](Token::Kind kind, size_t length) {
    Token token{kind, rest.take_front(length)};
    rest = rest.substr(length);
    return token;
  };
  char second = rest.size() > 1 ? rest[1] : ' ';
  if (isDigit(rest[0]) || (rest[0] == '.' && isDigit(second)))
    return cut(Token::Kind::Number, numberLength(rest));
  if (isInWord(rest[0]) || (rest[0] == '%' && isInWord(second)))
    return cut(Token::Kind::Word, wordLength(rest));
  if (rest[0] == '"') {
    size_t end = rest.find('"', 1);
    if (end == StringRef::npos) throw Error("a string has no end");
    return cut(Token::Kind::String, end + 1);
  }
  if (!isPrint(rest[0])) throw Error("the byte 0x" + toHex(rest.take_front()) + " is not PTX");
  return cut(Token::Kind::Punctuation, rest.starts_with("<<") || rest.starts_with(">>") ? 2 : 1);
}

} // namespace cuport::ptx
