// Decides which SSA values are written inside the expression that uses them, and which variable
// holds each of the others.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <string>
#include <vector>

namespace llvm {
class DIType;
class Function;
class Value;
} // namespace llvm

namespace cuport::print {

struct CType;

struct Variable {
  std::string wantedName;
  const llvm::DIType *sourceType = nullptr;
  bool isFromSource = false;
  /// Set by the first statement that assigns to it.
  const CType *type = nullptr;
};

/// A phi shares a variable with its operands wherever their lives do not overlap.
class Variables {
public:
  explicit Variables(llvm::Function &function);

  bool isInlined(const llvm::Value &value) const { return inlined.contains(&value); }
  /// The variable's number; parameters, allocas and shared arrays have one too.
  unsigned numberOf(const llvm::Value &value);
  unsigned addTemporary(const CType *type);
  Variable &operator[](unsigned number) { return variables[number]; }

private:
  void readSourceNames(llvm::Function &function);
  void chooseInlined(llvm::Function &function);
  void coalescePhis(llvm::Function &function);

  llvm::DenseSet<const llvm::Value *> inlined;
  llvm::DenseMap<const llvm::Value *, unsigned> numbers;
  std::vector<Variable> variables;
};

/// Stands for a variable in text until scopes are known, and with them its name.
std::string placeholderOf(unsigned number);
constexpr char kPlaceholderStart = '\1';
constexpr char kPlaceholderEnd = '\2';

} // namespace cuport::print
