#pragma once

#include "translator/print/Statement.h"
#include "translator/print/Variables.h"

namespace cuport::print {

/// Writes a function's statements as indented text. Each variable is declared in the innermost
/// scope that holds all its uses, and gets the name that it wants if no enclosing scope has taken
/// it.
class BodyWriter {
public:
  BodyWriter(const Statements &body, Variables &variables, CTypes &types, Comments *comments);

  /// The identifiers in the statements and types, which no variable may hide.
  std::set<std::string> &takenNames() { return taken; }
  /// By variable, once they are written.
  const std::map<unsigned, std::string> &givenNames() const { return names; }

  /// Names a parameter.
  std::string nameAtTop(unsigned number);
  /// Declares an object in memory before all statements.
  void declareAtTop(unsigned number, const std::string &qualifier);
  /// `prologue` follows those declarations.
  std::string write(const std::string &prologue);

private:
  /// The position of a statement: for each enclosing list, that list and an index into it.
  using Path = std::vector<std::pair<const Statements *, size_t>>;

  void survey(const Statements &statements, Path &path);
  void noteUses(const std::string &text, const Path &path);
  void writeList(const Statements &statements, unsigned depth);
  void writeStatement(const Statement &statement, const std::string &declared, unsigned depth,
                      const std::string &remark);
  void writeLine(const std::string &code, const std::string &remark, unsigned depth);
  void writeCase(const Statement &arm, unsigned depth);
  std::string jumpText(const Statement &jump) const;
  std::string declarationOf(unsigned number);
  /// Appends the comments above `origins` to `output`, and returns the one beside them.
  std::string remarksOn(const std::vector<Origin> &origins, unsigned depth, std::string &output);
  void writeIf(const Statement &statement, unsigned depth, const std::string &remark);
  std::string withNames(const std::string &text) const;
  std::string claim(unsigned number);

  const Statements &body;
  Variables &variables;
  CTypes &types;
  Comments *comments; ///< Null to print none.
  std::set<std::string> taken;
  std::map<unsigned, std::string> names;
  /// The first statement that uses each variable, in the innermost list that holds all its uses.
  std::map<unsigned, Path> firstUses;
  std::set<unsigned> usedByLaterStatements;
  std::map<const Statement *, std::vector<unsigned>> declarations;
  std::string text;
};

} // namespace cuport::print
