// Spells a kernel's values as C. Expressions.cpp has numbers, Addresses.cpp memory, Calls.cpp calls.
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
class Instruction;
class IntrinsicInst;
class ShuffleVectorInst;
} // namespace llvm

namespace cuport::print {

class ExpressionPrinter {
public:
  /// With `mayAlias` every pointer is exempt from C's type-based alias rules; without it, only
  /// those that the source casts.
  ExpressionPrinter(const llvm::DataLayout &layout, CTypes &types, HelperSet &helpers,
                    Variables &variables, bool mayAlias)
      : layout(layout), types(types), helpers(helpers), variables(variables), mayAlias(mayAlias) {}

  /// A use of `value`: its variable, or its whole expression if it is inlined.
  Expr use(const llvm::Value &value);
  /// What `instruction` computes.
  Expr compute(const llvm::Instruction &instruction);
  Condition condition(const llvm::Value &value);
  /// The place that a load or store accesses.
  Expr accessed(const llvm::Instruction &access);
  /// `target = value`, or a compound assignment.
  std::string assignment(const Expr &target, const Expr &value);
  /// The same for the variable of `assigned`, which this gives a type if it has none.
  std::string assignment(const llvm::Value &assigned, const Expr &value);
  Expr variable(unsigned number) { return {placeholderOf(number), Binding::Primary, variables[number].type}; }
  /// `value` as an integer with this sign.
  Expr useSigned(const llvm::Value &value, bool isSigned);
  Expr integerLiteral(int64_t number, const CType *type);

  /// The last instruction printed whose rounding may differ from NVIDIA's; the caller clears it.
  const llvm::Instruction *lastRounding = nullptr;

private:
  struct Address;
  struct Place;

  Expr constant(const llvm::Constant &value);
  Expr convert(const Expr &value, const CType *type);
  Expr reinterpret(const Expr &value, const CType *type);
  std::pair<Expr, Expr> useAlike(const llvm::Value &left, const llvm::Value &right);
  Expr arithmetic(const llvm::BinaryOperator &operation);
  Expr integerArithmetic(const llvm::BinaryOperator &operation);
  Condition comparison(const llvm::CmpInst &compare);
  Expr conversion(const llvm::CastInst &cast);
  Expr choice(const llvm::Instruction &select);
  Expr shuffle(const llvm::ShuffleVectorInst &shuffle);

  Address decompose(const llvm::Value &pointer, bool isDefinition);
  std::optional<Expr> takeIndex(Address &address, uint64_t stride);
  std::optional<Place> walk(Address address, const CType *wanted);
  Expr movedPointer(Address address, const CType *unit);
  Expr addressOf(const llvm::Value &pointer, bool isDefinition);

  Expr call(const llvm::CallInst &call);
  Expr intrinsic(const llvm::IntrinsicInst &call);
  Expr helper(llvm::StringRef name, const llvm::CallInst &call, const HelperUse &use);
  Expr builtin(const std::string &name, llvm::ArrayRef<Expr> arguments, const CType *result);
  Expr workItemQuery(const char *name, unsigned axis);
  std::optional<Expr> globalIndex(const llvm::BinaryOperator &operation);

  const llvm::DataLayout &layout;
  CTypes &types;
  HelperSet &helpers;
  Variables &variables;
  bool mayAlias;
  /// The instruction whose variable is being assigned: it is spelled out, not named.
  const llvm::Instruction *defining = nullptr;
};

} // namespace cuport::print
