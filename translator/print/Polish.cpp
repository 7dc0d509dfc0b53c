#include "translator/print/Polish.h"

#include "translator/print/Variables.h"

#include <algorithm>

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
    return each.kind == Kind::Continue || (each.kind != Kind::Loop && each.kind != Kind::DoLoop &&
                                           (continues(each.body) || continues(each.otherwise)));
  });
}

/// The variable that a statement assigns to, or nothing.
std::string assignedBy(const Statement &statement) {
  size_t end = statement.text.find(kPlaceholderEnd) + 1;
  if (statement.kind != Kind::Simple || !statement.comment.empty() ||
      !statement.text.starts_with(kPlaceholderStart) ||
      statement.text.find_first_of(" +", end) != end)
    return {};
  return statement.text.substr(0, end);
}

/// `earlier` is what comes before the loop.
void polishLoop(Statement &loop, Statements &earlier) {
  Statements &body = loop.body;
  if (body.empty()) return;
  if (!isConditionalBreak(body.front())) {
    if (!isConditionalBreak(body.back()) || continues(body)) return;
    loop.kind = Kind::DoLoop;
    loop.test = !body.back().test;
    body.pop_back();
    return;
  }
  loop.test = !body.front().test;
  body.erase(body.begin());
  std::string counter = body.empty() || continues(body) ? "" : assignedBy(body.back());
  if (counter.empty() || loop.test.holds.text.find(counter) == std::string::npos) return;
  loop.step = body.back().text;
  body.pop_back();
  if (earlier.empty() || assignedBy(earlier.back()) != counter) return;
  loop.start = earlier.back().text;
  earlier.pop_back();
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
           (!endsInJump(statement.body) || statement.otherwise.size() < statement.body.size()))) {
        std::swap(statement.body, statement.otherwise);
        statement.test = !statement.test;
      }
      if (statement.body.empty()) continue;
      if (endsInJump(statement.body)) after.swap(statement.otherwise);
    }
    result.push_back(std::move(statement));
    std::ranges::move(after, std::back_inserter(result));
  }
  statements = std::move(result);
}

} // namespace cuport::print
