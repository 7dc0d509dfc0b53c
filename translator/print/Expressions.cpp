#include "translator/print/ExpressionPrinter.h"
#include "translator/print/Literals.h"
#include "translator/support/Diagnostics.h"
#include "translator/support/KeptCalls.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace llvm;

namespace cuport::print {
namespace {

using Kind = CType::Kind;

constexpr std::string_view kLaneDigits = "0123456789abcdef";

/// The most that `operation` can give, if its operands are work-item ids, or sums of them, or
/// constants, and that is below 2^31. Otherwise zero.
uint32_t boundOf(const BinaryOperator &operation, const Expr &first, const Expr &second) {
  auto limit = [&](unsigned at, const Expr &printed) -> uint64_t {
    const auto *fixed = dyn_cast<ConstantInt>(operation.getOperand(at));
    return fixed ? fixed->getLimitedValue(UINT32_MAX) : printed.bound;
  };
  uint64_t left = limit(0, first), right = limit(1, second), most = 0;
  if (!isUInt<31>(left) || !isUInt<31>(right) || left == 0 || right == 0) return 0;
  switch (operation.getOpcode()) {
  case Instruction::Add: most = left + right; break;
  case Instruction::Mul: most = left * right; break;
  case Instruction::Shl: most = left << std::min<uint64_t>(right, 32); break;
  case Instruction::And:
  case Instruction::URem: most = std::min(left, right); break;
  case Instruction::UDiv:
  case Instruction::LShr: most = left; break;
  default: break;
  }
  return isUInt<31>(most) ? most : 0;
}

std::pair<const char *, Binding> operatorOf(unsigned opcode) {
  switch (opcode) {
  case Instruction::Add:
  case Instruction::FAdd: return {"+", Binding::Sum};
  case Instruction::Sub:
  case Instruction::FSub: return {"-", Binding::Sum};
  case Instruction::Mul:
  case Instruction::FMul: return {"*", Binding::Product};
  case Instruction::URem:
  case Instruction::SRem: return {"%", Binding::Product};
  case Instruction::Shl: return {"<<", Binding::Shift};
  case Instruction::LShr:
  case Instruction::AShr: return {">>", Binding::Shift};
  case Instruction::And: return {"&", Binding::Bitwise};
  case Instruction::Or: return {"|", Binding::Bitwise};
  case Instruction::Xor: return {"^", Binding::Bitwise};
  default: return {"/", Binding::Product};
  }
}

/// Null where C has no operator with the predicate's answer for NaN.
const char *operatorOf(CmpInst::Predicate predicate) {
  switch (ICmpInst::isUnsigned(predicate) ? CmpInst::getSignedPredicate(predicate) : predicate) {
  case CmpInst::ICMP_EQ:
  case CmpInst::FCMP_OEQ: return "==";
  case CmpInst::ICMP_NE:
  case CmpInst::FCMP_UNE: return "!=";
  case CmpInst::ICMP_SLT:
  case CmpInst::FCMP_OLT: return "<";
  case CmpInst::ICMP_SLE:
  case CmpInst::FCMP_OLE: return "<=";
  case CmpInst::ICMP_SGT:
  case CmpInst::FCMP_OGT: return ">";
  case CmpInst::ICMP_SGE:
  case CmpInst::FCMP_OGE: return ">=";
  default: return nullptr;
  }
}

Expr prefixed(const char *op, const Expr &value) {
  return {op + value.within(Binding::Primary), Binding::Unary, value.type};
}

Expr negated(const Expr &test) { return prefixed(test.type->lanes > 1 ? "~" : "!", test); }

} // namespace

std::optional<Expr> ExpressionPrinter::spelledAs(bool isReal, int64_t bits, const CType *type) {
  std::optional<Expr> spelled = style.spellingOf(position, isReal, bits);
  if (!spelled) return std::nullopt;
  // As for a literal, C has no suffix for the narrow types.
  if (type->size >= 4 || spelled->type != types.number(Kind::Signed, 32))
    return convert(*spelled, type);
  spelled->type = type;
  return spelled;
}

Expr ExpressionPrinter::integerLiteral(int64_t number, const CType *type) {
  if (!type->isInteger()) return plainInteger(types, number, type);
  APInt value = APInt(64, number).zextOrTrunc(type->bits());
  bool isSigned = type->kind == Kind::Signed;
  auto asUnsigned = static_cast<int64_t>(value.getZExtValue());
  std::optional<Expr> spelled =
      spelledAs(false, isSigned ? value.getSExtValue() : asUnsigned, type);
  if (!spelled && isSigned && type->size == 4) spelled = spelledAs(false, asUnsigned, type);
  return spelled ? *spelled : plainInteger(types, number, type);
}

Expr ExpressionPrinter::constant(const Constant &value) {
  const CType *type = types.ofValue(*value.getType());
  if (isa<UndefValue>(value)) return constant(*Constant::getNullValue(value.getType()));
  if (value.getType()->isVectorTy()) {
    bool isMask = value.getType()->isIntOrIntVectorTy(1);
    if (type->isInteger()) type = types.withSign(type, true);
    SmallVector<std::string> lanes;
    for (unsigned lane = 0; lane < (value.getSplatValue() ? 1 : type->lanes); ++lane) {
      const Constant &element = *value.getAggregateElement(lane);
      lanes.push_back(isMask ? (element.isOneValue() ? "-1" : "0") : constant(element).text);
    }
    return {"(" + types.spell(type) + ")(" + join(lanes, ", ") + ")", Binding::Unary, type};
  }
  if (const auto *integer = dyn_cast<ConstantInt>(&value))
    return integerLiteral(integer->getSExtValue(),
                          type->isInteger() ? types.withSign(type, true) : type);
  if (const auto *real = dyn_cast<ConstantFP>(&value))
    return spelledAs(true, bit_cast<int64_t>(real->getValueAPF().convertToDouble()), type)
        .value_or(plainReal(real->getValueAPF(), type));
  if (isa<ConstantPointerNull>(value))
    return {"(" + types.spell(type) + ")0", Binding::Unary, type,
            std::make_shared<Expr>(Expr{"0", Binding::Primary, type})};
  internalError("a constant has no spelling in OpenCL C");
}

Expr ExpressionPrinter::use(const Value &value) {
  if (variables.isInlined(value)) return compute(cast<Instruction>(value));
  if (value.getType()->isPointerTy() && !isa<ConstantData>(value)) return addressOf(value, false);
  if (const auto *fixed = dyn_cast<Constant>(&value)) return constant(*fixed);
  return variable(variables.numberOf(value));
}

Expr ExpressionPrinter::useSigned(const Value &value, bool isSigned) {
  const CType *type = types.ofValue(*value.getType());
  if (type->kind == Kind::Bool && isSigned) return prefixed("-", use(value));
  if (!type->isInteger()) return use(value);
  type = types.withSign(type, isSigned);
  const auto *fixed = dyn_cast<ConstantInt>(&value);
  return fixed ? integerLiteral(fixed->getSExtValue(), type) : convert(use(value), type);
}

/// Two values of one IR type as one C type: signed only if neither variable is unsigned.
std::pair<Expr, Expr> ExpressionPrinter::useAlike(const Value &left, const Value &right) {
  Expr first = use(left), second = use(right);
  const CType *type = first.type;
  if (isa<ConstantData>(left) || (!isa<ConstantData>(right) && type->kind == Kind::Signed))
    type = second.type;
  auto as = [&](const Value &value, const Expr &printed) {
    const auto *fixed = dyn_cast<ConstantInt>(&value);
    return fixed ? integerLiteral(fixed->getSExtValue(), type) : convert(printed, type);
  };
  return {as(left, first), as(right, second)};
}

/// The same low bits in ulong, from operands that need no cast then; without a text if there is
/// none.
Expr ExpressionPrinter::wideForm(const BinaryOperator &operation, const Expr &first,
                                 const Expr &second, const char *op, Binding binding) {
  bool isByConstant = isa<ConstantInt>(operation.getOperand(1));
  bool usesHighBits = operation.isIntDivRem() || operation.getOpcode() == Instruction::LShr;
  if (first.type != types.number(Kind::Unsigned, 32) || (operation.isShift() && !isByConstant) ||
      (usesHighBits ? first.bound == 0 || !isByConstant : !first.wide && !second.wide))
    return {};
  auto operand = [](const Expr &each) {
    return each.wide                                     ? *each.wide
           : each.plain && each.plain->type->isInteger() ? *each.plain
                                                         : each;
  };
  return combine(operand(first), op, operand(second), binding, types.number(Kind::Unsigned, 64));
}

Expr ExpressionPrinter::integerArithmetic(const BinaryOperator &operation) {
  const Value &left = *operation.getOperand(0), &right = *operation.getOperand(1);
  unsigned opcode = operation.getOpcode();
  auto [op, binding] = operatorOf(opcode);
  Expr first, second;
  if (operation.isBitwiseLogicOp()) {
    std::tie(first, second) = useAlike(left, right);
  } else if (operation.isShift()) {
    first = opcode == Instruction::Shl && !isa<Constant>(left)
                ? use(left)
                : useSigned(left, opcode == Instruction::AShr);
    second = first.type->lanes > 1 ? convert(use(right), first.type) : use(right);
  } else {
    // Signed overflow is undefined in C, so whatever may wrap is unsigned.
    bool isSigned = operation.isIntDivRem()
                        ? opcode == Instruction::SDiv || opcode == Instruction::SRem
                        : operation.hasNoSignedWrap();
    first = useSigned(left, isSigned);
    second = useSigned(right, isSigned);
    const auto *step = dyn_cast<ConstantInt>(&right);
    if (opcode == Instruction::Add && step && step->isNegative() && !step->isMinValue(true)) {
      second = integerLiteral(-step->getSExtValue(), first.type);
      op = "-";
    }
  }
  const CType *type = first.type;
  if (operation.isIntDivRem() && !isa<Constant>(right) && !operation.getMetadata(kPlainDivision))
    return builtin(helpers.use(*op == '/' ? "quotient" : "modulo", {1, type->name, ""}).name,
                   {first, second}, type);
  if (type->lanes > 1 || type->size >= 4) {
    Expr wide = wideForm(operation, first, second, op, binding);
    if (uint32_t bound = wide.text.empty() ? 0 : boundOf(operation, first, second)) {
      Expr small = convert(wide, type);
      small.bound = bound;
      return small;
    }
    if (!operation.isShift())
      dropImpliedCasts(first, second);
    else if (isa<ConstantInt>(right) && second.plain)
      second = Expr(*second.plain);
    if (operation.isShift() && type == types.number(Kind::Signed, 32))
      dropImpliedCasts(first, second);
    Expr result = combine(first, op, second, binding, type);
    if (!wide.text.empty()) result.wide = std::make_shared<Expr>(wide);
    return result;
  }
  // C computes narrower types as int, which a product of two ushorts can overflow.
  const CType *promoted =
      types.number(opcode == Instruction::Mul ? Kind::Unsigned : Kind::Signed, 32);
  if (opcode == Instruction::Mul) first = convert(first, promoted);
  return convert(combine(first, op, second, binding, promoted), type);
}

Expr ExpressionPrinter::arithmetic(const BinaryOperator &operation) {
  using namespace PatternMatch;
  const Value &left = *operation.getOperand(0), &right = *operation.getOperand(1);
  unsigned opcode = operation.getOpcode();
  if (operation.getType()->isIntegerTy(1)) {
    Condition test = condition(operation);
    return test.holds.isOnlyTruth ? negated(test.fails) : test.holds;
  }
  if (operation.getType()->isIntOrIntVectorTy()) {
    if (auto index = globalIndex(operation)) return *index;
    bool isWide =
        operation.getType()->isVectorTy() || operation.getType()->getIntegerBitWidth() >= 32;
    if (isWide && opcode == Instruction::Xor && match(&right, m_AllOnes()))
      return prefixed("~", use(left));
    if (isWide && opcode == Instruction::Sub && match(&left, m_Zero()))
      return prefixed("-", useSigned(right, operation.hasNoSignedWrap()));
    return integerArithmetic(operation);
  }
  Expr first = use(left), second = use(right);
  if (opcode != Instruction::FAdd && opcode != Instruction::FSub) lastRounding = &operation;
  if (opcode == Instruction::FRem) return builtin("fmod", {first, second}, first.type);
  auto [op, binding] = operatorOf(opcode);
  const CType *type = first.type;
  dropImpliedCasts(first, second);
  return combine(first, op, second, binding, type);
}

Condition ExpressionPrinter::comparison(const CmpInst &compare) {
  const SaveAndRestore<const DILocation *> inside(position, compare.getDebugLoc());
  const Value &left = *compare.getOperand(0), &right = *compare.getOperand(1);
  auto [first, second] =
      compare.isSigned() || (compare.isUnsigned() && !left.getType()->isPointerTy())
          ? std::pair(useSigned(left, compare.isSigned()), useSigned(right, compare.isSigned()))
          : useAlike(left, right);
  if (isa<ConstantPointerNull>(right) && compare.isEquality()) second = Expr(*second.plain);
  Expr shortFirst = first, shortSecond = second;
  // A negative int is above such a number both as a uint and as a ulong.
  if ((first.bound || second.bound) && first.type->kind == Kind::Unsigned)
    for (Expr *side : {&shortFirst, &shortSecond})
      if (side->bound || (side->plain && side->plain->type == types.number(Kind::Signed, 32)))
        *side = Expr(*side->plain);
  dropImpliedCasts(shortFirst, shortSecond);
  const CType *result = types.ofValue(*compare.getType());
  // A comparison of vectors gives lanes as wide as those compared.
  const CType *raw =
      result->lanes > 1 ? types.number(Kind::Signed, first.type->bits(), result->lanes) : result;
  auto direct = [&](CmpInst::Predicate predicate) -> std::optional<Expr> {
    if (style.audience == Audience::People && first.text == second.text && raw->lanes == 1 &&
        isa<FCmpInst>(compare) &&
        (&left == &right || (isa<LoadInst>(left) && cast<LoadInst>(left).isSimple()))) {
      if (predicate == CmpInst::FCMP_UNE || predicate == CmpInst::FCMP_UNO)
        return builtin("isnan", {first}, raw);
      if (predicate == CmpInst::FCMP_OEQ) return std::nullopt;
    }
    if (const char *op = operatorOf(predicate))
      return combine(shortFirst, op, shortSecond, Binding::Relation, raw);
    if (predicate == CmpInst::FCMP_ONE) return builtin("islessgreater", {first, second}, raw);
    if (predicate == CmpInst::FCMP_UNO) return builtin("isunordered", {first, second}, raw);
    if (predicate == CmpInst::FCMP_FALSE)
      return convert(constant(*ConstantInt::getFalse(compare.getType())), raw);
    return std::nullopt;
  };
  auto holds = direct(compare.getPredicate()), fails = direct(compare.getInversePredicate());
  if (!holds && !fails) internalError("a comparison has no spelling in OpenCL C", &compare);
  return {convert(holds ? *holds : negated(*fails), result),
          convert(fails ? *fails : negated(*holds), result)};
}

Condition ExpressionPrinter::condition(const Value &value) {
  using namespace PatternMatch;
  const auto *instruction = dyn_cast<Instruction>(&value);
  if (instruction && (variables.isInlined(value) || instruction == defining)) {
    const Value *left = nullptr, *right = nullptr;
    // The source's `if (n)`.
    if (style.audience == Audience::People && value.getName().starts_with("tobool") &&
        match(&value, m_SpecificICmp(CmpInst::ICMP_NE, m_Value(left), m_Zero()))) {
      Expr tested = use(*left);
      if (tested.bound) tested = Expr(*tested.plain);
      tested = {.text = tested.text,
                .binding = tested.binding,
                .type = types.boolean(),
                .isOnlyTruth = true};
      return {tested, negated(tested)};
    }
    if (const auto *compare = dyn_cast<CmpInst>(&value)) return comparison(*compare);
    if (match(&value, m_Not(m_Value(left)))) return !condition(*left);
    if (match(&value, m_LogicalAnd(m_Value(left), m_Value(right))) ||
        match(&value, m_Mul(m_Value(left), m_Value(right))))
      return condition(*left) && condition(*right);
    if (match(&value, m_LogicalOr(m_Value(left), m_Value(right))))
      return condition(*left) || condition(*right);
    if (match(&value, m_BinOp(m_Value(left), m_Value(right)))) {
      Expr first = use(*left), second = use(*right);
      return {combine(first, "!=", second, Binding::Equality, first.type),
              combine(first, "==", second, Binding::Equality, first.type)};
    }
  }
  Expr test = use(value);
  return {test, negated(test)};
}

Expr ExpressionPrinter::conversion(const CastInst &cast) {
  const Value &source = *cast.getOperand(0);
  const CType *type = types.ofValue(*cast.getType());
  bool isFromMask = source.getType()->isVectorTy() && source.getType()->isIntOrIntVectorTy(1);
  auto extended = [&](bool isSigned) {
    Expr value = useSigned(source, isSigned || isFromMask);
    return isFromMask && !isSigned ? prefixed("-", value) : value;
  };
  switch (cast.getOpcode()) {
  case Instruction::Trunc: {
    Expr value = use(source);
    if (!cast.getType()->isIntOrIntVectorTy(1))
      return convert(value, types.withSign(type, value.type->kind == Kind::Signed));
    Expr bit =
        combine(value, "&", convert(constant(*ConstantInt::get(source.getType(), 1)), value.type),
                Binding::Bitwise, value.type);
    return type->lanes > 1 ? prefixed("-", convert(bit, type)) : convert(bit, type);
  }
  case Instruction::ZExt:
  case Instruction::SExt: {
    Expr value = extended(isa<SExtInst>(cast));
    const CType *wide = types.withSign(type, isa<SExtInst>(cast) || type->bits() == 32);
    return convert(value, wide);
  }
  case Instruction::UIToFP:
  case Instruction::SIToFP: return convert(extended(isa<SIToFPInst>(cast)), type);
  case Instruction::FPToSI: return convert(use(source), types.withSign(type, true));
  case Instruction::BitCast:
    return reinterpret(source.getType()->isIntegerTy() ? useSigned(source, false) : use(source),
                       type);
  case Instruction::AddrSpaceCast: return use(source);
  default: return convert(use(source), type);
  }
}

Expr ExpressionPrinter::choice(const Instruction &select) {
  using namespace PatternMatch;
  const Value &tested = *select.getOperand(0), &left = *select.getOperand(1),
              &right = *select.getOperand(2);
  if (select.getType()->isIntegerTy(1) && match(&select, m_LogicalOp()))
    return condition(select).holds;
  Expr test = tested.getType()->isVectorTy() ? use(tested) : condition(tested).holds;
  Expr whenTrue, whenFalse;
  if (select.getType()->isPointerTy() && !isa<ConstantData>(left) && !isa<ConstantData>(right)) {
    whenTrue = use(left);
    whenFalse = pointerAs(right, *whenTrue.type);
    hasLostAliasing |= losesAliasing(*whenFalse.type, *whenTrue.type);
    whenFalse = convert(whenFalse, whenTrue.type);
  } else {
    std::tie(whenTrue, whenFalse) = useAlike(left, right);
  }
  const CType *type = whenTrue.type;
  dropImpliedCasts(whenTrue, whenFalse);
  if (test.type->lanes > 1)
    test = convert(test, types.number(Kind::Signed, type->bits(), type->lanes));
  return {test.within(Binding::LogicalOr) + " ? " + whenTrue.within(Binding::LogicalOr) + " : " +
              whenFalse.within(Binding::Choice),
          Binding::Choice, type};
}

Expr ExpressionPrinter::shuffle(const ShuffleVectorInst &shuffle) {
  auto [first, second] = useAlike(*shuffle.getOperand(0), *shuffle.getOperand(1));
  unsigned width = first.type->lanes;
  ArrayRef<int> mask = shuffle.getShuffleMask();
  const CType *type = types.number(first.type->kind, first.type->bits(), mask.size());
  std::string swizzle;
  SmallVector<std::string> numbers, lanes;
  for (int each : mask) {
    unsigned source = std::max(each, 0);
    swizzle += kLaneDigits[source % width];
    numbers.push_back(std::to_string(source));
    lanes.push_back((source < width ? first : second).within(Binding::Primary) + ".s" +
                    swizzle.back());
  }
  if (*max_element(mask) < static_cast<int>(width))
    return {first.within(Binding::Primary) + ".s" + swizzle, Binding::Primary, type};
  if (mask.size() == kLaneDigits.size())
    return builtin(helpers.use("pick").name,
                   {{types.spell(types.number(CType::Kind::Unsigned, type->bits(), mask.size()))},
                    first,
                    second,
                    {join(numbers, ", ")}},
                   type);
  return {"(" + types.spell(type) + ")(" + join(lanes, ", ") + ")", Binding::Unary, type};
}

Expr ExpressionPrinter::compute(const Instruction &instruction) {
  const SaveAndRestore<const DILocation *> inside(position, instruction.getDebugLoc());
  if (!variables.isInlined(instruction)) defining = &instruction;
  if (const auto *operation = dyn_cast<BinaryOperator>(&instruction)) return arithmetic(*operation);
  if (const auto *cast = dyn_cast<CastInst>(&instruction)) return conversion(*cast);
  switch (instruction.getOpcode()) {
  case Instruction::FNeg: return prefixed("-", use(*instruction.getOperand(0)));
  case Instruction::ICmp:
  case Instruction::FCmp: return comparison(cast<CmpInst>(instruction)).holds;
  case Instruction::Select: return choice(instruction);
  case Instruction::Freeze: return use(*instruction.getOperand(0));
  case Instruction::Load: return load(cast<LoadInst>(instruction));
  case Instruction::GetElementPtr: return addressOf(instruction, true);
  case Instruction::Call: return call(cast<CallInst>(instruction));
  case Instruction::ShuffleVector: return shuffle(cast<ShuffleVectorInst>(instruction));
  case Instruction::ExtractElement: {
    Expr vector = use(*instruction.getOperand(0));
    uint64_t lane = cast<ConstantInt>(instruction.getOperand(1))->getZExtValue();
    return convert({vector.within(Binding::Primary) + ".s" + kLaneDigits[lane], Binding::Primary,
                    types.number(vector.type->kind, vector.type->bits())},
                   instruction.getType()->isIntegerTy(1)
                       ? types.boolean()
                       : types.number(vector.type->kind, vector.type->bits()));
  }
  default:
    internalError(Twine("'") + instruction.getOpcodeName() + "' has no spelling in OpenCL C",
                  &instruction);
  }
}

} // namespace cuport::print
