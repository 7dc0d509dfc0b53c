// OpenCL C as a list of tokens, with just enough of its grammar to edit expressions.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace cuport::diff {

class SourceText {
public:
  struct Token {
    std::string_view text;
    unsigned line = 0;  ///< From 0.
    unsigned depth = 0; ///< Of braces.
    bool isInMacro = false;
    size_t partner = 0; ///< The matching bracket; any other token is its own.

    bool isName() const;
    bool isNumber() const;
    /// A name, a number or a closing bracket: what follows is a binary operator.
    bool endsOperand() const;
  };

  /// Comments, and directives other than `#define`, yield no tokens.
  explicit SourceText(std::string source);
  SourceText(const SourceText &) = delete;
  SourceText &operator=(const SourceText &) = delete;

  const std::string &source() const { return text; }
  size_t size() const { return tokens.size(); }
  /// An empty token outside the list.
  const Token &operator[](size_t index) const;
  bool mentions(std::string_view partOfName) const;

  /// The first token of the product or quotient that ends before `index`.
  size_t termStart(size_t index) const;
  /// The last token of the operand, with its casts and subscripts, that starts at `index`.
  size_t operandEnd(size_t index) const;
  /// The last token of the expression or argument that starts at `index`.
  size_t expressionEnd(size_t index) const;

private:
  void matchBrackets();

  std::string text;
  std::vector<Token> tokens;
};

/// Changes to a source. They keep its lines, and may nest.
class Edits {
public:
  explicit Edits(const SourceText &text) : text(text) {}

  void replace(size_t token, std::string replacement);
  void wrap(size_t first, size_t last, std::string before, std::string after);
  std::string result() const;

private:
  struct Edit {
    size_t offset = 0;
    ptrdiff_t rank = 0; ///< Orders the edits at one offset.
    size_t erased = 0;
    std::string inserted;
  };
  size_t offsetOf(size_t token) const { return text[token].text.data() - text.source().data(); }

  const SourceText &text;
  std::vector<Edit> edits;
};

} // namespace cuport::diff
