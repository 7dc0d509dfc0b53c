#include "translator/print/Polish.h"

#include "translator/print/Variables.h"

#include <algorithm>
#include <array>

namespace cuport::print {
namespace {

using Kind = Statement::Kind;

bool endsInJump(const Statements &statements) {
  return !statements.empty() && statements.back().isJump();
}

bool isConditionalBreak(const Statement &statement) {
  return statement.kind == Kind::If && statement.otherwise.empty() && statement.body.size() == 1 &&
         statement.body.front().kind == Kind::Break;
}

bool continues(const Statements &statements) {
  return std::ranges::any_of(statements, [](const Statement &each) {
    return each.kind == Kind::Continue ||
           (!each.isLoop() && (continues(each.body) || continues(each.otherwise)));
  });
}

/// The variable that a statement assigns to, or nothing.
std::string assignedBy(const Statement &statement) {
  size_t end = statement.text.find(kPlaceholderEnd) + 1;
  if (statement.kind != Kind::Simple || !statement.comment.empty() ||
      !statement.text.starts_with(kPlaceholderStart) ||
      statement.text.find_first_of(" +-", end) != end)
    return {};
  return statement.text.substr(0, end);
}

bool isCounter(const Statement &loop, const std::string &variable) {
  return !variable.empty() &&
         (loop.step.starts_with(variable) || loop.step.find(", " + variable) != std::string::npos);
}

/// `earlier` is what comes before the loop.
void polishLoop(Statement &loop, Statements &earlier) {
  Statements &body = loop.body;
  if (!body.empty() && isConditionalBreak(body.front())) {
    loop.test = !body.front().test;
    body.erase(body.begin());
  } else if (!body.empty() && loop.step.empty() && isConditionalBreak(body.back()) &&
             !continues(body)) {
    loop.kind = Kind::DoLoop;
    loop.test = !body.back().test;
    body.pop_back();
    return;
  }
  // The source's own loops stay as they are; a `for` has its step already.
  if (loop.step.empty() && !loop.isWhile && !body.empty() && !continues(body)) {
    std::string counter = assignedBy(body.back());
    if (counter.empty() || loop.test.holds.text.find(counter) == std::string::npos) return;
    loop.step = body.back().text;
    body.pop_back();
  }
  if (earlier.empty() || !isCounter(loop, assignedBy(earlier.back()))) return;
  loop.start = earlier.back().text;
  earlier.pop_back();
}

bool mentions(const Statement &statement, const std::string &variable) {
  auto inside = [&](const Statement &each) { return mentions(each, variable); };
  return std::ranges::any_of(
             std::array{&statement.text, &statement.start, &statement.step,
                        &statement.test.holds.text},
             [&](const std::string *text) { return text->find(variable) != std::string::npos; }) ||
         std::ranges::any_of(statement.body, inside) ||
         std::ranges::any_of(statement.otherwise, inside);
}

/// A declaration fixes its variable's scope. Within that, it reads best beside the first use.
void sinkDeclarations(Statements &statements) {
  for (auto at = statements.end(); at != statements.begin();) {
    if ((--at)->kind != Kind::Declare) continue;
    auto user = std::find_if(at + 1, statements.end(), [&](const Statement &each) {
      return each.kind == Kind::Label || mentions(each, at->text);
    });
    if (user == statements.end()) continue;
    if (user->kind == Kind::Simple)
      at = statements.erase(at);
    else
      std::rotate(at, at + 1, user);
  }
}

} // namespace

void polish(Statements &statements) {
  Statements result;
  for (Statement &statement : statements) {
    polish(statement.body);
    polish(statement.otherwise);
    Statements after;
    if (statement.kind == Kind::Loop) polishLoop(statement, result);
    if (statement.kind == Kind::If) {
      if (statement.body.empty() ||
          (endsInJump(statement.otherwise) &&
           (!endsInJump(statement.body) ||
            (statement.otherwise.size() == 1 &&
             (statement.body.size() > 1 || statement.otherwise[0].kind == Kind::Break))))) {
        std::swap(statement.body, statement.otherwise);
        statement.test = !statement.test;
      }
      if (statement.body.empty() && !statement.test.hasEffects) continue;
      // A guard that the source does not have joins the test inside it.
      if (!statement.position && statement.otherwise.empty() && statement.body.size() == 1 &&
          statement.body[0].kind == Kind::If && statement.body[0].otherwise.empty()) {
        Statement inner = std::move(statement.body[0]);
        inner.test = statement.test && inner.test;
        statement = std::move(inner);
      }
      if (endsInJump(statement.body)) after.swap(statement.otherwise);
    }
    result.push_back(std::move(statement));
    std::ranges::move(after, std::back_inserter(result));
  }
  statements = std::move(result);
  sinkDeclarations(statements);
}

} // namespace cuport::print
