// Conversions, and those of them that C makes by itself.
#include "translator/print/ExpressionPrinter.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace cuport::print {
namespace {

using Kind = CType::Kind;

bool isWhole(const CType &type) { return type.isInteger() || type.kind == Kind::Bool; }

/// Whether C's usual arithmetic conversions take a `from` to `to` if the other operand is a `to`.
bool rises(const CType &from, const CType &to) {
  if (to.kind == Kind::Real) return isWhole(from) || from.size < to.size;
  return isWhole(from) && to.size >= 4 &&
         (from.size < to.size || (from.size == to.size && to.kind == Kind::Unsigned));
}

/// `value` without the casts that an operand of its own type makes needless.
Expr beside(const Expr &value) {
  if (!value.plain || !rises(*value.plain->type, *value.type)) return value;
  const Expr &inner = *value.plain;
  bool isWidened = inner.plain && inner.type->kind == Kind::Signed && isWhole(*inner.plain->type) &&
                   inner.plain->type->size < inner.type->size;
  return isWidened ? *inner.plain : inner;
}

} // namespace

Expr ExpressionPrinter::convert(const Expr &value, const CType *type) {
  if (value.type == type) return value;
  if (type->lanes > 1) {
    if (type->isInteger() && value.type->isInteger() && type->size == value.type->size)
      return reinterpret(value, type);
    return builtin(helpers.use("convert").name, {value, {types.spell(type)}}, type);
  }
  // Of two casts between integers, the first changes nothing if it keeps the bits that the last
  // does.
  if (type->isInteger() && value.type->isInteger() && value.plain &&
      value.binding == Binding::Unary && value.plain->type->isInteger() &&
      value.text.starts_with("(") && type->size <= value.type->size) {
    Expr direct = convert(*value.plain, type);
    direct.bound = type->size == 4 ? value.bound : 0;
    return direct;
  }
  bool isWidened = value.plain && value.type == types.number(Kind::Signed, 32) &&
                   value.plain->type->isInteger() && value.plain->type->size < 4;
  if ((value.bound && type->isInteger() && type->size == 8) ||
      (isWidened && type->kind == Kind::Real))
    return convert(*value.plain, type);
  if (type->kind == Kind::Pointer && value.uncast) return convert(*value.uncast, type);
  Expr cast{"(" + types.spell(type) + ")" + value.within(Binding::Unary), Binding::Unary, type};
  if (type->kind == Kind::Pointer && value.type->kind == Kind::Pointer && value.plain)
    return {"(" + types.spell(type) + ")0", Binding::Unary, type, value.plain};
  if (type->kind != Kind::Pointer && value.type->kind != Kind::Pointer)
    cast.plain = std::make_shared<Expr>(value);
  if (type->kind == Kind::Pointer && style.audience == Audience::People)
    cast.uncast = std::make_shared<Expr>(value);
  if (type->isInteger() && type->size == 4 && value.type->isInteger())
    cast.wide =
        value.type->size == 4 ? value.wide
        : value.type == types.number(Kind::Unsigned, 64) && style.audience == Audience::People
            ? cast.plain
            : nullptr;
  return cast;
}

Expr ExpressionPrinter::reinterpret(const Expr &value, const CType *type) {
  if (value.type == type) return value;
  if (type->lanes == 1 && value.type->lanes == 1 && type->isInteger() && value.type->isInteger())
    return convert(value, type);
  return builtin("as_" + types.spell(type), {value}, type);
}

Expr ExpressionPrinter::implicitly(const Expr &value, const CType *type) {
  if (type->kind == Kind::Pointer) {
    if (value.plain) return *value.plain;
    const CType &from = *value.type;
    hasLostAliasing |= losesAliasing(from, *type);
    bool onlyAdds = from.element == type->element && from.space == type->space &&
                    from.isConst <= type->isConst && from.isVolatile <= type->isVolatile;
    return onlyAdds ? value : convert(value, type);
  }
  if (type->lanes > 1)
    return type->kind != value.type->kind ? reinterpret(value, type) : convert(value, type);
  Expr result = convert(value, type);
  if (type->isInteger() && type->size <= 4 && result.wide) return *result.wide;
  if (result.plain) result = Expr(*result.plain);
  while (type->isInteger() && result.plain && result.type->isInteger() &&
         isWhole(*result.plain->type) && result.type->size >= type->size)
    result = Expr(*result.plain);
  return result;
}

bool ExpressionPrinter::losesAliasing(const CType &from, const CType &to) {
  const CType *number = to.element;
  while (number->kind == Kind::Array) number = number->element;
  return !to.mayAlias && number->isNumber() && number->size > 1 &&
         (from.mayAlias || from.element != to.element);
}

void ExpressionPrinter::dropImpliedCasts(Expr &first, Expr &second) {
  if (first.type != second.type || first.type->lanes > 1 || !first.type->isNumber()) return;
  if (first.type == types.number(Kind::Signed, 32)) {
    first = beside(first);
    second = beside(second);
    return;
  }
  Expr shorter = beside(second);
  if (shorter.type != second.type)
    second = shorter;
  else
    first = beside(first);
}

std::string ExpressionPrinter::assignment(const Expr &target, const Expr &value) {
  Expr source = implicitly(value, target.type);
  bool isOperation = source.binding > Binding::LogicalAnd && source.binding != Binding::Equality &&
                     source.binding != Binding::Relation;
  if (!isOperation || source.text.substr(0, source.leftLength) != target.text)
    return target.text + " = " + source.text;
  auto [op, operand] = StringRef(source.text).drop_front(source.leftLength + 1).split(' ');
  if (operand == "1" && source.binding == Binding::Sum && target.binding == Binding::Primary)
    return (target.text + op + op).str();
  return (target.text + " " + op + "= " +
          operand.substr(source.isRightBracketed ? 1 : 0)
              .drop_back(source.isRightBracketed ? 1 : 0))
      .str();
}

const CType *ExpressionPrinter::declaredType(const Variable &variable, const CType &assigned) {
  if (assigned.kind != Kind::Pointer) {
    const CType *declared =
        assigned.isInteger() && assigned.lanes == 1 ? types.ofSource(variable.sourceType) : nullptr;
    return declared && declared->isInteger() && declared->size == assigned.size ? declared
                                                                                : &assigned;
  }
  const CType *declared =
      types.ofSourcePointer(variable.sourceType, assigned.space, style.mayAlias);
  return declared ? declared : &assigned;
}

/// `v_x` for a copy of `v.x`, and `a_value` for one of `a[i]`.
void ExpressionPrinter::nameAfterPlace(Variable &copy, StringRef place) {
  unsigned number = 0;
  StringRef rest = place.split(kPlaceholderStart).second;
  if (rest.consumeInteger(10, number)) return;
  StringRef field = rest.substr(rest.find_last_of(".>") + 1);
  bool isField =
      field != rest && all_of(field, [](char letter) { return isAlnum(letter) || letter == '_'; });
  copy.wantedName = variables[number].wantedName + "_" + (isField ? field.str() : "value");
}

std::string ExpressionPrinter::assignment(const Value &assigned, const Expr &value) {
  defining = nullptr;
  unsigned number = variables.numberOf(assigned);
  Variable &target = variables[number];
  if (!target.type) {
    if (isa<LoadInst>(assigned) && !assigned.hasName() && !target.sourceType)
      nameAfterPlace(target, value.text);
    target.type = declaredType(target, *value.type);
    // A pointer that the source has cast reaches memory of another type.
    if (target.type->kind == Kind::Pointer && !value.plain &&
        losesAliasing(*value.type, *target.type))
      target.type = types.ofSourcePointer(target.sourceType, value.type->space, true);
  }
  return assignment(variable(number), value);
}

std::string ExpressionPrinter::assignment(const Value &assigned, const Value &value) {
  const Variable &target = variables[variables.numberOf(assigned)];
  Expr printed = use(value);
  if (printed.type->kind == Kind::Pointer)
    printed = pointerAs(value, *(target.type ? target.type : declaredType(target, *printed.type)));
  return assignment(assigned, printed);
}

} // namespace cuport::print
