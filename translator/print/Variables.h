// Decides which SSA values are written inside the expression that uses them, and which variable
// holds each of the others.
#pragma once

#include "translator/print/Audience.h"
#include "translator/print/Comments.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <deque>
#include <string>

namespace llvm {
class DbgVariableRecord;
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
  Origin origin = {};
  bool isParameter = false;
  /// Set by the first statement that assigns to it.
  const CType *type = nullptr;
  bool isOldValue = false;  ///< Of a restored variable, which nothing but its name can reach.
  uint64_t alignment = 0;   ///< If it needs more than its type has.
  bool isConst = false;     ///< The source says so, and it is assigned once.
  std::string extents = {}; ///< Of an array, if they are not plain numbers.
};

/// A phi shares a variable with its operands wherever their lives do not overlap.
class Variables {
public:
  Variables(llvm::Function &function, Audience audience);

  bool isInlined(const llvm::Value &value) const { return inlined.contains(&value); }
  /// The variable's number; allocas and shared arrays have one too, and parameters the first.
  unsigned numberOf(const llvm::Value &value);
  unsigned addTemporary(const CType *type, const std::string &name);
  /// Whether an object in memory may be declared in an inner scope: no pointer to it can outlive
  /// that, and where its life starts is known.
  bool isScoped(const llvm::Value &object);
  Variable &operator[](unsigned number) { return variables[number]; }

private:
  void readSourceNames(llvm::Function &function);
  void readRecord(const llvm::DbgVariableRecord &record);
  void mergeParameters(llvm::Function &function);
  void nameLongSums(llvm::Function &function);
  bool isOnlyNamed(const llvm::Value &address) const;
  void coalescePhis(llvm::Function &function);

  Audience audience;
  llvm::DenseSet<const llvm::Value *> inlined;
  llvm::DenseSet<const llvm::Value *> placed;
  llvm::DenseMap<const llvm::Value *, unsigned> numbers;
  std::deque<Variable> variables;
};

/// Stands for a variable in text until scopes are known, and with them its name.
std::string placeholderOf(unsigned number);
constexpr char kPlaceholderStart = '\1';
constexpr char kPlaceholderEnd = '\2';

} // namespace cuport::print
