// The nested statements of a kernel's body.
#pragma once

#include "translator/print/Expr.h"

#include <vector>

namespace cuport::print {

struct Statement;
using Statements = std::vector<Statement>;

struct Statement {
  enum class Kind : uint8_t {
    Simple, ///< `text;`
    Break,
    Continue,
    Return,
    Goto,   ///< `goto text;`
    Label,  ///< `text:`
    If,     ///< `if (test) body else otherwise`
    Loop,   ///< `for (start; test; step) body`; a test with no text always holds.
    DoLoop, ///< `do body while (test)`
    Switch, ///< `switch (text)`, whose body is Cases.
    Case,   ///< `text` has its labels.
  };

  Kind kind = Kind::Simple;
  std::string text = {};
  std::string comment = {};
  Condition test = {};
  Statements body = {};
  Statements otherwise = {};
  std::string start = {};
  std::string step = {};

  bool isJump() const { return kind >= Kind::Break && kind <= Kind::Goto; }
};

} // namespace cuport::print
