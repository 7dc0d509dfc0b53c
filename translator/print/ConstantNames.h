// Gives numbers back the names and the spelling that the source has for them.
#pragma once

#include "translator/print/Comments.h"
#include "translator/print/Expr.h"
#include "translator/support/SpelledConstants.h"

namespace cuport::print {

/// A spelling is used only for the very number that it stands for, so a wrong guess at a position
/// costs a name, and never changes a result.
class ConstantNames {
public:
  ConstantNames(const llvm::Module &module, CTypes &types, std::set<std::string> &globalNames);

  /// The local constants of one function.
  struct Scope {
    std::vector<ConstantDefinition> definitions;
    bool needsEnums = false; ///< An extent or a case has one, which a const variable cannot give.
  };

  /// For an operand of the operation at `position`.
  std::optional<Expr> find(const llvm::DILocation *position, bool isReal, int64_t bits,
                           Scope &scope);
  /// `[TILE][TILE + 1]`
  std::string extentsOf(const std::string &variable, Origin origin, const CType &array,
                        Scope &scope);

  /// The declarations that a function with these identifiers starts with. It adds theirs.
  std::string declare(const Scope &scope, std::set<std::string> &words);
  void noteVariable(const std::string &name) { variables.insert(name); }
  /// The definitions at file scope that functions have used.
  std::string definitions() const;

private:
  using Key = std::tuple<std::string, unsigned, bool, int64_t>;

  std::optional<Expr> adopt(const SpelledConstant &constant, Scope &scope);
  std::string valueOf(const ConstantDefinition &definition) const;

  CTypes &types;
  std::set<std::string> &globalNames;
  std::map<Key, std::vector<SpelledConstant>> constants;
  std::vector<ConstantDefinition> globals;
  std::map<std::string, size_t> globalsByName;
  std::set<std::string> used;
  std::set<std::string> variables;
};

} // namespace cuport::print
