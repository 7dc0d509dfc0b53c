#pragma once

#include <llvm/ADT/StringRef.h>

namespace cuport::ptx {

struct Token {
  enum class Kind : uint8_t { End, Word, Number, String, Punctuation };
  Kind kind = Kind::End;
  /// A word includes its dots: `ld.global.L2::128B.u32`, `%tid.x`, `.reg`.
  llvm::StringRef text;
};

/// Splits PTX into tokens. Throws Error.
class Lexer {
public:
  explicit Lexer(llvm::StringRef text) : rest(text) { take(); }

  const Token &peek() const { return current; }
  Token take();
  /// Takes the next token if it is spelled `text`.
  bool accept(llvm::StringRef text);
  void expect(llvm::StringRef text);
  [[noreturn]] void failExpecting(llvm::StringRef what) const;

private:
  void skipBlanks();
  Token scan();

  llvm::StringRef rest;
  Token current;
};

} // namespace cuport::ptx
