// The nested statements of a function's body.
#pragma once

#include "translator/print/Expr.h"

#include <vector>

namespace llvm {
class DILocation;
} // namespace llvm

namespace cuport::print {

struct Statement;
using Statements = std::vector<Statement>;

struct Statement {
  enum class Kind : uint8_t {
    Simple,  ///< `text;`
    Declare, ///< Prints nothing, but the variable in `text` is declared no later than here.
    Break,
    Continue,
    Return, ///< `return text;`
    Goto,   ///< `goto text;`
    Label,  ///< `text:`
    If,     ///< `if (test) body else otherwise`
    Loop,   ///< `for (start; test; step) body`; a test with no text always holds.
    DoLoop, ///< `do body while (test)`
    Switch, ///< `switch (text)`, whose body is Cases.
    Case,   ///< `text` has its labels. It falls into the next unless its body ends in a jump.
  };

  Kind kind = Kind::Simple;
  std::string text = {};
  std::string comment = {};
  Condition test = {};
  Statements body = {};
  Statements otherwise = {};
  std::string start = {};
  std::string step = {};
  std::string pragma = {}; ///< Of a loop.
  bool isWhile = false;    ///< The source wrote this loop with `while`.
  const llvm::DILocation *position = nullptr;

  bool isJump() const { return kind >= Kind::Break && kind <= Kind::Goto; }
  bool isLoop() const { return kind == Kind::Loop || kind == Kind::DoLoop; }
};

} // namespace cuport::print
