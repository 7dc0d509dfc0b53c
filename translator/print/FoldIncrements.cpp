#include "translator/print/FoldIncrements.h"

#include <llvm/ADT/StringMap.h>

using namespace llvm;

namespace cuport::print {
namespace {

using Kind = Statement::Kind;

class Folder {
public:
  Folder(const Statements &all, Variables &variables) : variables(variables) { count(all); }

  void fold(Statements &statements) {
    for (Statement &each : statements) {
      fold(each.body);
      fold(each.otherwise);
    }
    for (auto at = static_cast<ptrdiff_t>(statements.size()) - 3; at >= 0; --at)
      if (at + 2 < std::ssize(statements) &&
          fold(statements[at], statements[at + 1], statements[at + 2]))
        statements.erase(statements.begin() + at, statements.begin() + at + 2);
  }

private:
  void count(const Statements &statements) {
    for (const Statement &each : statements) {
      for (StringRef rest : std::array<StringRef, 3>{each.text, each.step, each.test.holds.text})
        for (size_t at = rest.find(kPlaceholderStart); at != StringRef::npos;
             at = rest.find(kPlaceholderStart, at + 1))
          ++mentions[rest.slice(at, rest.find(kPlaceholderEnd, at) + 1)];
      count(each.body);
      count(each.otherwise);
    }
  }

  bool fold(const Statement &copy, const Statement &step, Statement &user) {
    auto [old, variable] = StringRef(copy.text).split(" = ");
    unsigned number = 0;
    if (copy.kind != Kind::Simple || step.kind != Kind::Simple || mentions.lookup(old) != 2 ||
        old.drop_front().drop_back().getAsInteger(10, number) || !variables[number].isOldValue ||
        (step.text != variable.str() + "++" && step.text != variable.str() + "--") ||
        !is_contained({Kind::Simple, Kind::Return, Kind::If}, user.kind))
      return false;
    StringRef text = user.kind == Kind::If ? user.test.holds.text : user.text;
    // The step has to run whatever the other operands are, and must not be seen by them.
    if (!text.contains(old) || text.contains(variable) || text.contains('?') ||
        text.contains("&&") || text.contains("||"))
      return false;
    for (std::string *each : {&user.text, &user.test.holds.text, &user.test.fails.text})
      if (size_t at = each->find(old); at != std::string::npos)
        each->replace(at, old.size(), step.text);
    user.test.hasEffects = true;
    return true;
  }

  Variables &variables;
  StringMap<unsigned> mentions;
};

} // namespace

void foldIncrements(Statements &statements, Variables &variables) {
  Folder(statements, variables).fold(statements);
}

} // namespace cuport::print
