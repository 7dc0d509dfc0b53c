#include "translator/print/BodyWriter.h"

#include "translator/print/Names.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DebugInfoMetadata.h>

using namespace llvm;

namespace cuport::print {
namespace {

using Kind = Statement::Kind;

constexpr size_t kLineLength = 100;

std::string indent(unsigned depth) { return std::string(size_t{2} * depth, ' '); }

std::string besideText(const std::string &comment) {
  return comment.empty() ? "" : " //" + comment;
}

bool initializes(StringRef statement, unsigned number) {
  std::string placeholder = placeholderOf(number);
  return statement.consume_front(placeholder + " = ") && !statement.contains(placeholder);
}

/// The literals that `statements` start by giving to elements of the array `name`, in one statement
/// of the source. It takes those statements.
StringMap<StringRef> takeLiterals(ArrayRef<Statement> &statements, const std::string &name) {
  StringMap<StringRef> literals;
  for (const DILocation *position = statements.front().position; !statements.empty();
       statements = statements.drop_front()) {
    const Statement &each = statements.front();
    bool isOnLine = !each.position || !position || each.position->getLine() == position->getLine();
    auto [place, value] = StringRef(each.text).split(" = ");
    if (each.kind != Kind::Simple || !isOnLine || !place.consume_front(name) ||
        place.find_first_not_of("[]0123456789") != StringRef::npos || value.empty() ||
        value.contains(kPlaceholderStart) || value.contains('('))
      break;
    literals[place] = value;
  }
  return literals;
}

/// `{1, 2}` for the part of an array at `place`; empty if one of its elements has no literal.
std::string initializerAt(const std::string &place, const CType &type,
                          const StringMap<StringRef> &literals) {
  if (type.kind != CType::Kind::Array) return literals.lookup(place).str();
  SmallVector<std::string> elements;
  while (elements.size() < type.size / type.element->size) {
    elements.push_back(initializerAt(place + "[" + std::to_string(elements.size()) + "]",
                                     *type.element, literals));
    if (elements.back().empty()) return {};
  }
  while (elements.size() > 1 &&
         is_contained({"0", "0.0f", "0.0"}, StringRef(elements.back()).trim("{}")))
    elements.pop_back();
  return "{" + join(elements, ", ") + "}";
}

} // namespace

BodyWriter::BodyWriter(const Statements &body, Variables &variables, CTypes &types,
                       Comments *comments)
    : body(body), variables(variables), types(types), comments(comments) {
  Path path;
  survey(body, path);
  for (unsigned number : make_first_range(firstUses)) {
    addWords(types.spell(variables[number].type) + variables[number].extents, taken);
    if (comments) comments->reserve(variables[number].origin);
  }
}

void BodyWriter::noteUses(const std::string &line, const Path &path) {
  addWords(line, taken);
  for (StringRef rest = line; !(rest = rest.split(kPlaceholderStart).second).empty();) {
    unsigned number = 0;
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
    if (comments)
      for (Origin origin : originsOf(statement.position)) comments->reserve(origin);
    survey(statement.body, path);
    survey(statement.otherwise, path);
    path.pop_back();
  }
}

std::string BodyWriter::claim(unsigned number) {
  return names[number] = claimName(legalName(variables[number].wantedName), taken);
}

std::string BodyWriter::declarationOf(unsigned number) {
  const Variable &variable = variables[number];
  std::string declaration = types.spell(variable.type, claim(number));
  if (!variable.extents.empty())
    declaration.replace(declaration.find('['), std::string::npos, variable.extents);
  if (variable.alignment)
    declaration += " __attribute__((aligned(" + std::to_string(variable.alignment) + ")))";
  return declaration;
}

std::string BodyWriter::remarksOn(const std::vector<Origin> &origins, unsigned depth,
                                  std::string &output) {
  if (!comments) return {};
  Remarks remarks;
  for (Origin origin : origins) comments->take(origin, remarks);
  for (const std::string &line : remarks.above)
    if (!line.empty())
      output += indent(depth) + line + "\n";
    else if (!output.empty() && !output.ends_with("{\n") && !output.ends_with("\n\n"))
      output += "\n";
  return besideText(remarks.beside);
}

void BodyWriter::declareAtTop(unsigned number, const std::string &qualifier) {
  firstUses.erase(number);
  std::string remark = remarksOn({variables[number].origin}, 1, text);
  writeLine(qualifier + declarationOf(number) + ";", remark, 1);
}

/// A comment that would make the line too long goes above it.
void BodyWriter::writeLine(const std::string &code, const std::string &remark, unsigned depth) {
  bool fits = remark.empty() || indent(depth).size() + code.size() + remark.size() <= kLineLength;
  if (!fits) text += indent(depth) + remark.substr(1) + "\n";
  text += indent(depth) + code + (fits ? remark : "") + "\n";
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

void BodyWriter::writeIf(const Statement &statement, unsigned depth, const std::string &remark) {
  text += "if (" + withNames(statement.test.holds.text) + ")";
  const Statements &otherwise = statement.otherwise;
  const Statement *only = statement.body.size() == 1 ? statement.body.data() : nullptr;
  if (only && only->isJump() && otherwise.empty() && declarations[only].empty()) {
    std::string above, beside = remarksOn(originsOf(only->position), depth + 1, above);
    bool needsLines = !above.empty() || (!beside.empty() && !remark.empty());
    text += needsLines ? " {" + remark + "\n" + above + indent(depth + 1) : " ";
    text += jumpText(*only) + (needsLines ? beside + "\n" + indent(depth) + "}" : remark + beside);
    return;
  }
  text += " {" + remark + "\n";
  writeList(statement.body, depth + 1);
  text += indent(depth) + "}";
  if (otherwise.size() == 1 && otherwise[0].kind == Kind::If &&
      declarations[otherwise.data()].empty()) {
    std::string above, beside = remarksOn(originsOf(otherwise[0].position), depth, above);
    text += above.empty() ? " else " : "\n" + above + indent(depth) + "else ";
    return writeIf(otherwise[0], depth, beside);
  }
  if (otherwise.empty()) return;
  text += " else {\n";
  writeList(otherwise, depth + 1);
  text += indent(depth) + "}";
}

std::string BodyWriter::jumpText(const Statement &jump) const {
  if (jump.kind == Kind::Goto) return "goto " + jump.text + ";";
  if (jump.kind != Kind::Return) return jump.kind == Kind::Break ? "break;" : "continue;";
  return jump.text.empty() ? "return;" : "return " + withNames(jump.text) + ";";
}

void BodyWriter::writeCase(const Statement &arm, unsigned depth) {
  bool needsScope =
      any_of(arm.body, [&](const Statement &each) { return !declarations[&each].empty(); });
  text += arm.text + (needsScope ? " {\n" : arm.body.empty() ? ";\n" : "\n");
  writeList(arm.body, depth + 1);
  if (needsScope)
    text += indent(depth) + "}";
  else
    text.pop_back();
}

/// `declared` is a declaration that the statement's first assignment completes, or nothing.
void BodyWriter::writeStatement(const Statement &statement, const std::string &declared,
                                unsigned depth, const std::string &remark) {
  auto assignment = [&](const std::string &line) {
    return declared.empty() ? withNames(line)
                            : declared + withNames(line.substr(line.find(kPlaceholderEnd) + 1));
  };
  auto braced = [&](const std::string &head) {
    text += head + " {" + remark + "\n";
    writeList(statement.body, depth + 1);
    text += indent(depth) + "}";
  };
  if (statement.kind == Kind::Simple || statement.isJump()) {
    std::string code = statement.isJump() ? jumpText(statement) : assignment(statement.text) + ";";
    // `T v = (T){...}` need not name its type twice, unless that may become a vector's.
    if (size_t open = code.find("){");
        !declared.empty() && open != std::string::npos &&
        !(code[open - 1] == '_' && is_contained({'2', '4'}, code[open - 2])))
      code.erase(declared.size() + 3, open - declared.size() - 2);
    return writeLine(statement.comment.empty() ? code : code + " // " + statement.comment, remark,
                     depth);
  }
  std::string test = withNames(statement.test.holds.text);
  if (!statement.pragma.empty()) text += statement.pragma + "\n";
  text += indent(depth);
  switch (statement.kind) {
  case Kind::If: writeIf(statement, depth, remark); break;
  case Kind::Switch: braced("switch (" + withNames(statement.text) + ")"); break;
  case Kind::Case: writeCase(statement, depth); break;
  case Kind::DoLoop:
    braced("do");
    text += " while (" + test + ");";
    break;
  case Kind::Loop:
    if (statement.step.empty())
      braced("while (" + (test.empty() ? "true" : test) + ")");
    else
      braced("for (" + assignment(statement.start) + "; " + test + "; " +
             withNames(statement.step) + ")");
    break;
  default: text += statement.text + ":;";
  }
  text += "\n";
}

void BodyWriter::writeList(const Statements &statements, unsigned depth) {
  std::vector<std::string> inScope;
  for (size_t at = 0; at < statements.size(); ++at) {
    const Statement &statement = statements[at];
    std::string declared, loopCounter, elements;
    std::vector<Origin> origins = originsOf(statement.position);
    // A blank line or a comment that leads up to the statement also leads up to its variables.
    std::string remark = declarations[&statement].empty() ? "" : remarksOn(origins, depth, text);
    for (unsigned number : declarations[&statement]) {
      std::string declaration = declarationOf(number);
      bool isCounter =
          initializes(statement.start, number) && !usedByLaterStatements.contains(number);
      (isCounter ? loopCounter : inScope.emplace_back()) = names[number];
      if (elements.empty() && variables[number].type->kind == CType::Kind::Array) {
        ArrayRef<Statement> rest = ArrayRef(statements).drop_front(at);
        elements =
            initializerAt("", *variables[number].type, takeLiterals(rest, placeholderOf(number)));
        if (!elements.empty()) {
          writeLine(declaration + " = " + elements + ";", remark, depth);
          at = statements.size() - rest.size() - 1;
          continue;
        }
      }
      if (isCounter || (statement.kind == Kind::Simple && initializes(statement.text, number))) {
        declared = (variables[number].isConst ? "const " : "") + declaration;
        if (remark.empty() && comments)
          remark = besideText(comments->beside(variables[number].origin));
        continue;
      }
      std::string own = statement.kind == Kind::Declare
                            ? remarksOn({variables[number].origin}, depth, text)
                        : comments ? besideText(comments->beside(variables[number].origin))
                                   : "";
      writeLine(declaration + ";", own, depth);
    }
    if (statement.kind == Kind::Declare || !elements.empty()) continue;
    remark += remarksOn(origins, depth, text);
    writeStatement(statement, declared, depth, remark);
    taken.erase(loopCounter);
  }
  for (const std::string &name : inScope) taken.erase(name);
}

std::string BodyWriter::write(const std::string &prologue) {
  text += prologue;
  for (auto &[number, path] : firstUses) {
    // A switch holds nothing but its cases.
    if ((*path.back().first)[path.back().second].kind == Kind::Case) path.pop_back();
    declarations[&(*path.back().first)[path.back().second]].push_back(number);
  }
  writeList(body, 1);
  return text;
}

} // namespace cuport::print
