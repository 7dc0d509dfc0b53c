#include "translator/print/RemoveGotos.h"

#include <llvm/ADT/ArrayRef.h>

using namespace llvm;

namespace cuport::print {
namespace {

using Kind = Statement::Kind;

size_t countJumps(ArrayRef<Statement> statements, const std::string &label) {
  size_t count = 0;
  for (const Statement &each : statements)
    count += (each.kind == Kind::Goto && each.text == label ? 1 : 0) +
             countJumps(each.body, label) + countJumps(each.otherwise, label);
  return count;
}

bool hasLabel(ArrayRef<Statement> statements) {
  return any_of(statements, [](const Statement &each) {
    return each.kind == Kind::Label || hasLabel(each.body) || hasLabel(each.otherwise);
  });
}

/// Makes each jump to `label` in `statements` set the flag and reach their end. Inside a loop or a
/// switch, which `canBreak` says, it reaches the end of that.
bool divert(Statements &statements, const std::string &label, const Condition &flag,
            bool canBreak) {
  bool hasJump = false;
  for (auto at = static_cast<ptrdiff_t>(statements.size()); at-- > 0;) {
    Statement &statement = statements[at];
    auto rest = statements.begin() + at + 1;
    if (statement.kind == Kind::Goto && statement.text == label) {
      statement = {.text = flag.holds.text + " = true", .position = statement.position};
      if (canBreak) statements.insert(rest, {Kind::Break});
      hasJump = true;
      continue;
    }
    bool catchesBreak = statement.isLoop() || statement.kind == Kind::Switch;
    bool inBody = divert(statement.body, label, flag, canBreak || catchesBreak);
    if (!divert(statement.otherwise, label, flag, canBreak) && !inBody) continue;
    hasJump = true;
    if (canBreak && catchesBreak) {
      statements.insert(rest, {.kind = Kind::If, .test = flag, .body = {{Kind::Break}}});
    } else if (!canBreak && rest != statements.end()) {
      Statements skipped(std::make_move_iterator(rest), std::make_move_iterator(statements.end()));
      statements.erase(rest, statements.end());
      statements.push_back({.kind = Kind::If, .test = !flag, .body = std::move(skipped)});
    }
  }
  return hasJump;
}

void removeIn(Statements &statements, const Statements &all, function_ref<Expr()> newFlag) {
  for (Statement &each : statements) {
    removeIn(each.body, all, newFlag);
    removeIn(each.otherwise, all, newFlag);
  }
  for (size_t at = 0; at < statements.size(); ++at) {
    if (statements[at].kind != Kind::Label) continue;
    std::string label = statements[at].text;
    ArrayRef<Statement> before =
        ArrayRef(statements).take_front(at).drop_while([&](const Statement &each) {
          return countJumps(each, label) == 0;
        });
    // A jump to another label would pass the flag's start.
    if (countJumps(before, label) != countJumps(all, label) || hasLabel(before)) continue;
    Expr name = newFlag();
    auto start = statements.begin() + static_cast<ptrdiff_t>(at - before.size());
    Statements skipping(before.begin(), before.end());
    divert(skipping, label, {name, {"!" + name.text, Binding::Unary, name.type}}, false);
    skipping.insert(skipping.begin(), {.text = name.text + " = false"});
    at = at - before.size() + skipping.size() - 1;
    start = statements.erase(start, start + static_cast<ptrdiff_t>(before.size()) + 1);
    statements.insert(start, skipping.begin(), skipping.end());
  }
}

} // namespace

void removeGotos(Statements &statements, function_ref<Expr()> newFlag) {
  removeIn(statements, statements, newFlag);
}

} // namespace cuport::print
