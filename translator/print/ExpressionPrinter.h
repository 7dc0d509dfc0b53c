// Spells a function's values as C. Expressions.cpp has numbers, Casts.cpp conversions and
// assignments, Addresses.cpp memory, and Calls.cpp calls.
#pragma once

#include "translator/devicelib/DeviceLibrary.h"
#include "translator/print/Expr.h"
#include "translator/print/Variables.h"

#include <llvm/ADT/ArrayRef.h>

#include <optional>

namespace llvm {
class BinaryOperator;
class CallInst;
class CastInst;
class CmpInst;
class Constant;
class DataLayout;
class Function;
class Instruction;
class IntrinsicInst;
class LoadInst;
class MemCpyInst;
class ShuffleVectorInst;
class StoreInst;
} // namespace llvm

namespace cuport::print {

/// A kept function, as it has been printed.
struct Callee {
  std::string name;
  std::vector<const CType *> parameters;
  const CType *result = nullptr;
};

class Callees {
public:
  /// Prints the function if this is its first call. With `mayAlias` it takes pointers that were
  /// cast.
  virtual const Callee &calleeOf(llvm::Function &function, bool mayAlias) = 0;
  /// The array at file scope that `read` takes an element of; this defines it for the first read.
  virtual Expr tableOf(const llvm::CallInst &read) = 0;

protected:
  ~Callees() = default;
};

class ExpressionPrinter {
public:
  struct Style {
    Audience audience;
    /// Exempts every pointer from C's type-based alias rules, and not only those that are cast.
    bool mayAlias;
    /// The source's spelling for a number, if it has one there; see ConstantNames.
    llvm::function_ref<std::optional<Expr>(const llvm::DILocation *, bool isReal, int64_t bits)>
        spellingOf;
  };

  ExpressionPrinter(const llvm::DataLayout &layout, CTypes &types, HelperSet &helpers,
                    Variables &variables, Callees &callees, Style style)
      : layout(layout), types(types), helpers(helpers), variables(variables), callees(callees),
        style(style) {}

  /// A use of `value`: its variable, or its whole expression if it is inlined.
  Expr use(const llvm::Value &value);
  /// What `instruction` computes.
  Expr compute(const llvm::Instruction &instruction);
  Condition condition(const llvm::Value &value);
  std::string store(const llvm::StoreInst &store);
  /// The assignment of a struct.
  std::string copy(const llvm::MemCpyInst &copy);
  /// `value` with no cast that C would make by itself where a `type` is needed.
  Expr implicitly(const Expr &value, const CType *type);
  /// `target = value`, or a compound assignment.
  std::string assignment(const Expr &target, const Expr &value);
  /// The same for the variable of `assigned`, which this gives a type if it has none.
  std::string assignment(const llvm::Value &assigned, const Expr &value);
  std::string assignment(const llvm::Value &assigned, const llvm::Value &value);
  Expr variable(unsigned number) {
    return {placeholderOf(number), Binding::Primary, variables[number].type};
  }
  /// `value` as an integer with this sign.
  Expr useSigned(const llvm::Value &value, bool isSigned);
  Expr integerLiteral(int64_t number, const CType *type);

  /// Of the operation whose operands are being spelled.
  const llvm::DILocation *position = nullptr;
  /// The last instruction printed whose rounding may differ from NVIDIA's; the caller clears it.
  const llvm::Instruction *lastRounding = nullptr;
  /// Set when a pointer that the source has cast is assigned to one that may not alias.
  bool hasLostAliasing = false;

private:
  struct Address;
  struct Place;

  Expr constant(const llvm::Constant &value);
  std::optional<Expr> spelledAs(bool isReal, int64_t bits, const CType *type);
  Expr convert(const Expr &value, const CType *type);
  Expr reinterpret(const Expr &value, const CType *type);
  void dropImpliedCasts(Expr &first, Expr &second);
  void nameAfterPlace(Variable &copy, llvm::StringRef place);
  static bool losesAliasing(const CType &from, const CType &to);
  const CType *declaredType(const Variable &variable, const CType &assigned);
  std::pair<Expr, Expr> useAlike(const llvm::Value &left, const llvm::Value &right);
  Expr arithmetic(const llvm::BinaryOperator &operation);
  Expr integerArithmetic(const llvm::BinaryOperator &operation);
  Expr wideForm(const llvm::BinaryOperator &operation, const Expr &first, const Expr &second,
                const char *op, Binding binding);
  Condition comparison(const llvm::CmpInst &compare);
  Expr conversion(const llvm::CastInst &cast);
  Expr choice(const llvm::Instruction &select);
  Expr shuffle(const llvm::ShuffleVectorInst &shuffle);

  Address decompose(const llvm::Value &pointer, bool isDefinition);
  std::optional<Expr> takeIndex(Address &address, uint64_t stride);
  std::optional<Place> walk(Address address, llvm::function_ref<bool(const CType &)> isWanted);
  Expr movedPointer(Address address, const CType *unit);
  Expr addressOf(const llvm::Value &pointer, bool isDefinition);
  Expr addressOf(const Place &place);
  Expr pointerAs(const llvm::Value &pointer, const CType &type);
  std::optional<Place> elementAs(Address address, const CType *type, bool isWritten);
  Place accessed(const llvm::Instruction &access);
  Expr load(const llvm::LoadInst &load);
  std::string literal(const llvm::CallInst &call);
  Expr structAt(const llvm::Value &pointer, const CType *type, bool isWritten);

  Expr call(const llvm::CallInst &call);
  Expr pointerArgument(const llvm::Value &value, const std::string &parameter);
  Expr keptCall(const llvm::CallInst &call);
  Expr tableElement(const llvm::CallInst &call);
  Expr print(const llvm::CallInst &call);
  Expr intrinsic(const llvm::IntrinsicInst &call);
  Expr helper(llvm::StringRef name, const llvm::CallInst &call, const HelperUse &use);
  Expr builtin(const std::string &name, llvm::ArrayRef<Expr> arguments, const CType *result);
  Expr workItemQuery(const char *name, unsigned axis);
  std::optional<Expr> globalIndex(const llvm::BinaryOperator &operation);

  const llvm::DataLayout &layout;
  CTypes &types;
  HelperSet &helpers;
  Variables &variables;
  Callees &callees;
  Style style;
  /// The instruction whose variable is being assigned: it is spelled out, not named.
  const llvm::Instruction *defining = nullptr;
};

} // namespace cuport::print
