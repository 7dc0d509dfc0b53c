// A piece of C with the type and precedence that its user needs to know.
#pragma once

#include "translator/print/CTypes.h"

#include <memory>
#include <string>

namespace cuport::print {

/// How tightly an expression's outermost operator binds.
enum class Binding : uint8_t {
  Choice,
  LogicalOr,
  LogicalAnd,
  Bitwise,
  Equality,
  Relation,
  Shift,
  Sum,
  Product,
  Unary,
  Primary,
};

struct Expr {
  std::string text;
  Binding binding = Binding::Primary;
  const CType *type = nullptr;
  /// What this converts to `type`: the operand of a cast, a literal without its suffix, or 0.
  std::shared_ptr<const Expr> plain = {};
  /// A ulong with the same low 32 bits, and fewer casts.
  std::shared_ptr<const Expr> wide = {};
  /// What a cast between pointers, or from a number to one, converts.
  std::shared_ptr<const Expr> uncast = {};
  /// If not zero, `plain` is the same number, and at most this, which is below 2^31.
  uint32_t bound = 0;
  bool isOnlyTruth = false; ///< Stands for a bool where it is tested, but need not be 0 or 1.
  bool isRightBracketed = false;
  /// For `left op right`: the length of `left` in `text`.
  size_t leftLength = 0;

  /// The text, in parentheses if it binds less tightly than `needed`.
  std::string within(Binding needed) const { return binding < needed ? "(" + text + ")" : text; }
};

/// `left op right`, with the parentheses that C needs and those that a reader does.
inline Expr combine(const Expr &left, const std::string &op, const Expr &right, Binding binding,
                    const CType *type) {
  auto leftNeeds = binding, rightNeeds = static_cast<Binding>(static_cast<int>(binding) + 1);
  if (binding == Binding::Bitwise || binding == Binding::Shift)
    leftNeeds = rightNeeds = Binding::Unary;
  if (binding == Binding::Bitwise && left.binding == binding && left.leftLength > 0 &&
      left.text[left.leftLength + 1] == op.front())
    leftNeeds = binding;
  if (binding == Binding::Equality || binding == Binding::Relation)
    leftNeeds = rightNeeds = Binding::Shift;
  auto operand = [&](const Expr &each, Binding needs) {
    bool isLogical = binding == Binding::LogicalOr || binding == Binding::LogicalAnd;
    return each.within(!isLogical ? needs : each.binding == binding ? binding : Binding::Bitwise);
  };
  std::string first = operand(left, leftNeeds);
  std::string second = operand(right, rightNeeds);
  return {.text = first + " " + op + " " + second,
          .binding = binding,
          .type = type,
          .isRightBracketed = second.size() > right.text.size(),
          .leftLength = first.size()};
}

/// A test and its opposite, so that either reads well.
struct Condition {
  Expr holds;
  Expr fails;
  bool hasEffects = false;

  Condition operator!() const { return {fails, holds, hasEffects}; }
  Condition operator&&(const Condition &other) const {
    return {combine(holds, "&&", other.holds, Binding::LogicalAnd, holds.type),
            combine(fails, "||", other.fails, Binding::LogicalOr, holds.type),
            hasEffects || other.hasEffects};
  }
  Condition operator||(const Condition &other) const { return !(!*this && !other); }
};

} // namespace cuport::print
