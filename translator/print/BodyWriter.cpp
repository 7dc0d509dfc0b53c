#include "translator/print/BodyWriter.h"

#include "translator/print/Names.h"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace cuport::print {
namespace {

using Kind = Statement::Kind;

std::string indent(unsigned depth) { return std::string(size_t{2} * depth, ' '); }

bool initializes(StringRef statement, unsigned number) {
  std::string placeholder = placeholderOf(number);
  return statement.consume_front(placeholder + " = ") && !statement.contains(placeholder);
}

} // namespace

BodyWriter::BodyWriter(const Statements &body, Variables &variables, CTypes &types,
                       const std::set<std::string> &globalNames)
    : body(body), variables(variables), types(types), taken(globalNames) {
  Path path;
  survey(body, path);
  // Spelling a struct names it, and no variable may hide that name.
  for (unsigned number : make_first_range(firstUses)) types.spell(variables[number].type);
  taken.insert(globalNames.begin(), globalNames.end());
}

void BodyWriter::noteUses(const std::string &line, const Path &path) {
  for (size_t at = 0; at < line.size();) {
    StringRef rest = StringRef(line).drop_front(at);
    StringRef word = rest.take_while([](char letter) { return isAlnum(letter) || letter == '_'; });
    // Nor may a variable hide a function that is called.
    if (!word.empty() && rest.drop_front(word.size()).starts_with("(")) taken.insert(word.str());
    at += std::max<size_t>(word.size(), 1);
    if (rest.front() != kPlaceholderStart) continue;
    unsigned number = 0;
    rest = rest.drop_front();
    rest.consumeInteger(10, number);
    auto [entry, isNew] = firstUses.try_emplace(number, path);
    Path &first = entry->second;
    auto [own, other] = std::ranges::mismatch(first, path);
    bool isSameList = own != first.end() && other != path.end() && own->first == other->first;
    if (own != first.end()) usedByLaterStatements.erase(number);
    if (isSameList) usedByLaterStatements.insert(number);
    first.erase(isSameList ? own + 1 : own, first.end());
  }
}

void BodyWriter::survey(const Statements &statements, Path &path) {
  for (size_t index = 0; index < statements.size(); ++index) {
    const Statement &statement = statements[index];
    path.emplace_back(&statements, index);
    for (const std::string *line :
         {&statement.text, &statement.start, &statement.test.holds.text, &statement.step})
      noteUses(*line, path);
    survey(statement.body, path);
    survey(statement.otherwise, path);
    path.pop_back();
  }
}

std::string BodyWriter::claim(unsigned number) {
  return names[number] = claimName(legalName(variables[number].wantedName), taken);
}

std::string BodyWriter::nameAtTop(unsigned number) {
  firstUses.erase(number);
  return claim(number);
}

std::string BodyWriter::withNames(const std::string &line) const {
  std::string result;
  for (StringRef rest = line; !rest.empty();) {
    auto [before, after] = rest.split(kPlaceholderStart);
    result += before;
    unsigned number = 0;
    if (!after.consumeInteger(10, number)) result += names.at(number);
    rest = after.substr(1);
  }
  return result;
}

void BodyWriter::writeIf(const Statement &statement, unsigned depth) {
  text += "if (" + withNames(statement.test.holds.text) + ") {\n";
  writeList(statement.body, depth + 1);
  text += indent(depth) + "}";
  const Statements &otherwise = statement.otherwise;
  if (otherwise.size() == 1 && otherwise[0].kind == Kind::If &&
      declarations[otherwise.data()].empty()) {
    text += " else ";
    return writeIf(otherwise[0], depth);
  }
  if (otherwise.empty()) return;
  text += " else {\n";
  writeList(otherwise, depth + 1);
  text += indent(depth) + "}";
}

/// `declared` is a declaration that the statement's first assignment completes, or nothing.
void BodyWriter::writeStatement(const Statement &statement, const std::string &declared,
                                unsigned depth) {
  auto assignment = [&](const std::string &line) {
    return declared.empty() ? withNames(line)
                            : declared + withNames(line.substr(line.find(kPlaceholderEnd) + 1));
  };
  auto braced = [&](const std::string &head) {
    text += head + " {\n";
    writeList(statement.body, depth + 1);
    text += indent(depth) + "}";
  };
  std::string test = withNames(statement.test.holds.text);
  text += indent(depth);
  switch (statement.kind) {
  case Kind::Simple: text += assignment(statement.text) + ";"; break;
  case Kind::Break: text += "break;"; break;
  case Kind::Continue: text += "continue;"; break;
  case Kind::Return: text += "return;"; break;
  case Kind::Goto: text += "goto " + statement.text + ";"; break;
  case Kind::Label: text += statement.text + ":;"; break;
  case Kind::If: writeIf(statement, depth); break;
  case Kind::Switch: braced("switch (" + withNames(statement.text) + ")"); break;
  case Kind::Case: braced(statement.text); break;
  case Kind::DoLoop:
    braced("do");
    text += " while (" + test + ");";
    break;
  case Kind::Loop:
    if (statement.step.empty())
      braced(test.empty() ? "for (;;)" : "while (" + test + ")");
    else
      braced("for (" + assignment(statement.start) + "; " + test + "; " + withNames(statement.step) + ")");
    break;
  }
  text += statement.comment.empty() ? "\n" : " // " + statement.comment + "\n";
}

void BodyWriter::writeList(const Statements &statements, unsigned depth) {
  std::vector<std::string> inScope;
  for (const Statement &statement : statements) {
    std::string declared, loopCounter;
    for (unsigned number : declarations[&statement]) {
      std::string name = claim(number), declaration = types.spell(variables[number].type, name);
      if (initializes(statement.start, number) && !usedByLaterStatements.contains(number)) {
        declared = declaration;
        loopCounter = name;
        continue;
      }
      inScope.push_back(name);
      if (statement.kind == Kind::Simple && initializes(statement.text, number))
        declared = declaration;
      else
        text += indent(depth) + declaration + ";\n";
    }
    writeStatement(statement, declared, depth);
    taken.erase(loopCounter);
  }
  for (const std::string &name : inScope) taken.erase(name);
}

std::string BodyWriter::write() {
  for (auto &[number, path] : firstUses) {
    // A switch holds nothing but its cases.
    if ((*path.back().first)[path.back().second].kind == Kind::Case) path.pop_back();
    declarations[&(*path.back().first)[path.back().second]].push_back(number);
  }
  writeList(body, 1);
  return text;
}

} // namespace cuport::print
