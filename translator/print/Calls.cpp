#include "translator/analyze/GpuOperations.h"
#include "translator/print/ExpressionPrinter.h"
#include "translator/print/Literals.h"
#include "translator/print/Parameters.h"
#include "translator/support/Diagnostics.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/KeptCalls.h"
#include "translator/support/KeptSource.h"
#include "translator/support/Kernels.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace cuport::print {
namespace {

using Kind = CType::Kind;

/// The helper's name without its type, or nothing.
StringRef realFunctionOf(Intrinsic::ID id) {
  switch (id) {
  case Intrinsic::fma: return "fma";
  case Intrinsic::sqrt: return "sqrt";
  case Intrinsic::fabs: return "fabs";
  case Intrinsic::floor: return "floor";
  case Intrinsic::ceil: return "ceil";
  case Intrinsic::trunc: return "trunc";
  case Intrinsic::rint: return "rint";
  case Intrinsic::round: return "round";
  case Intrinsic::copysign: return "copysign";
  case Intrinsic::minnum: return "fmin";
  case Intrinsic::maxnum: return "fmax";
  default: return {};
  }
}

StringRef bitFunctionOf(Intrinsic::ID id) {
  switch (id) {
  case Intrinsic::ctpop: return "count_ones";
  case Intrinsic::ctlz: return "leading_zeros";
  case Intrinsic::cttz: return "trailing_zeros";
  case Intrinsic::bswap: return "swap_bytes";
  case Intrinsic::fshl: return "funnel_left";
  case Intrinsic::fshr: return "funnel_right";
  default: return {};
  }
}

} // namespace

Expr ExpressionPrinter::builtin(const std::string &name, ArrayRef<Expr> arguments,
                                const CType *result) {
  auto texts = map_range(arguments, [](const Expr &argument) { return argument.text; });
  return {name + "(" + join(SmallVector<std::string>(texts), ", ") + ")", Binding::Primary, result};
}

Expr ExpressionPrinter::workItemQuery(const char *name, unsigned axis) {
  Expr query = convert(builtin(name, {{std::to_string(axis)}}, types.number(Kind::Unsigned, 64)),
                       types.number(Kind::Unsigned, 32));
  // Only the two global ones can exceed 32 bits, where CUDA's product wraps.
  if (style.audience == Audience::People && !StringRef(name).contains("global"))
    query.bound = StringRef(name).contains("local") ? kMaxBlockThreads : INT32_MAX;
  return query;
}

std::optional<Expr> ExpressionPrinter::globalIndex(const BinaryOperator &operation) {
  using namespace PatternMatch;
  const Value *left = nullptr, *right = nullptr, *thread = nullptr;
  auto query = [&](const char *name) {
    return operation.getType()->isIntegerTy(64)
               ? builtin(name, {{std::to_string(axisOf(*left))}}, types.number(Kind::Unsigned, 64))
               : workItemQuery(name, axisOf(*left));
  };
  auto isProduct = [&](GpuOperation other) {
    if (operationOf(*left) == GpuOperation::BlockSize) std::swap(left, right);
    return operationOf(*left) == other && operationOf(*right) == GpuOperation::BlockSize &&
           axisOf(*left) == axisOf(*right);
  };
  auto product = m_Mul(m_ZExtOrSelf(m_Value(left)), m_ZExtOrSelf(m_Value(right)));
  if (match(&operation, product) && isProduct(GpuOperation::GridSize))
    return query("get_global_size");
  if (match(&operation, m_c_Add(product, m_ZExtOrSelf(m_Value(thread)))) &&
      isProduct(GpuOperation::BlockIndex) && operationOf(*thread) == GpuOperation::ThreadIndex &&
      axisOf(*thread) == axisOf(*left))
    return query("get_global_id");
  return std::nullopt;
}

/// `parameter` is a pointer type as a helper spells it.
Expr ExpressionPrinter::pointerArgument(const Value &value, const std::string &parameter) {
  SmallVector<StringRef> words;
  SplitString(parameter, words, " *");
  const CType *element = types.named(words.back());
  Expr pointer = element ? pointerAs(value, *types.pointer(element, {})) : use(value);
  if (pointer.type->element == element &&
      (!pointer.type->isConst || is_contained(words, "const")) &&
      (is_contained(words, "volatile") || (!pointer.type->isVolatile && !pointer.type->mayAlias)) &&
      is_contained(words, spaceNameOf(pointer.type->space)))
    return pointer;
  return {"(" + parameter + ")" + pointer.within(Binding::Unary), Binding::Unary, pointer.type};
}

Expr ExpressionPrinter::keptCall(const CallInst &call) {
  Function &function = *call.getCalledFunction();
  auto isPointer = [](const Argument &each) {
    return each.getType()->isPointerTy() && !each.hasPointeeInMemoryValueAttr();
  };
  bool takesCast = style.mayAlias || any_of(function.args(), [&](const Argument &each) {
                     if (!isPointer(each) || isa<ConstantData>(call.getArgOperand(each.getArgNo())))
                       return false;
                     const CType &declared = *parameterType(types, each, style.audience, false);
                     return losesAliasing(
                         *pointerAs(*call.getArgOperand(each.getArgNo()), declared).type, declared);
                   });
  const Callee &callee = callees.calleeOf(function, takesCast);
  SmallVector<Expr> arguments;
  for (auto [parameter, value, type] : zip(function.args(), call.args(), callee.parameters))
    arguments.push_back(
        parameter.hasPointeeInMemoryValueAttr()
            ? structAt(*value, type, parameter.hasStructRetAttr())
            : implicitly(isPointer(parameter) ? pointerAs(*value, *type) : use(*value), type));
  if (!resultParameterOf(function)) return builtin(callee.name, arguments, callee.result);
  Expr place = arguments.pop_back_val();
  return {place.text + " = " + builtin(callee.name, arguments, nullptr).text};
}

Expr ExpressionPrinter::helper(StringRef name, const CallInst &call, const HelperUse &use) {
  if (!isHelper(name)) internalError("the device library lacks '" + name + "'", &call);
  // These atomics give the same bits with either sign, so they take the sign of what they change.
  HelperUse matching = use;
  if (name.starts_with("atom") && !name.ends_with("_min") && !name.ends_with("_max") &&
      (use.element == "uint" || use.element == "ulong")) {
    const CType *element = types.withSign(types.named(use.element), true);
    if (pointerAs(*call.getArgOperand(0), *types.pointer(element, {})).type->element == element)
      matching.element = element->name;
  }
  HelperSignature signature = helpers.use(name, matching);
  SmallVector<Expr> arguments;
  for (auto [index, value] : enumerate(call.args())) {
    // ctlz and cttz have a flag that the helpers lack.
    if (isa<IntrinsicInst>(call) && value->getType()->isIntegerTy(1)) continue;
    Expr argument = this->use(*value);
    std::string parameter = index < signature.parameters.size() ? signature.parameters[index] : "";
    if (const CType *type = types.named(parameter))
      argument = isa<ConstantInt>(value) && type->isInteger() && type->size >= 4
                     ? integerLiteral(cast<ConstantInt>(value)->getSExtValue(), type)
                     : convert(argument, type);
    else if (StringRef(parameter).contains('*'))
      argument = pointerArgument(*value, parameter);
    // Only OpenCL's own functions are overloaded.
    if (types.named(parameter) && signature.name.starts_with("cuport_") &&
        style.audience == Audience::People && use.lanes == 1)
      argument = implicitly(argument, argument.type);
    arguments.push_back(argument);
  }
  if (call.getType()->isVoidTy()) return builtin(signature.name, arguments, nullptr);
  if (call.getType()->isFPOrFPVectorTy() && !call.mayReadOrWriteMemory()) lastRounding = &call;
  const CType *needed = types.ofValue(*call.getType()), *given = types.named(signature.result);
  Expr result = builtin(signature.name, arguments, given ? given : needed);
  return result.type->size == needed->size && needed->isInteger() ? result
                                                                  : convert(result, needed);
}

Expr ExpressionPrinter::tableElement(const CallInst &call) {
  Expr place = callees.tableOf(call);
  for (const Value *index : call.args()) {
    Expr printed = use(*index);
    if (isa<SExtInst, ZExtInst>(index) && variables.isInlined(*index))
      printed = useSigned(*cast<CastInst>(index)->getOperand(0), isa<SExtInst>(index));
    if (printed.bound || (isa<Constant>(index) && printed.plain)) printed = Expr(*printed.plain);
    place = {place.text + "[" + printed.text + "]", Binding::Primary, place.type->element};
  }
  return place;
}

Expr ExpressionPrinter::print(const CallInst &call) {
  SmallVector<Expr> arguments{{stringLiteral(call.getFnAttr(kPrintFormat).getValueAsString())}};
  for (const Value *value : call.args()) {
    Expr argument = use(*value);
    // These need no cast: an int is what C's promotions make of them.
    if (argument.plain && argument.type == types.number(Kind::Signed, 32) &&
        argument.plain->type->kind != Kind::Real && argument.plain->type->size <= 4)
      argument = Expr(*argument.plain);
    arguments.push_back(argument);
  }
  return builtin("printf", arguments, nullptr);
}

Expr ExpressionPrinter::intrinsic(const IntrinsicInst &call) {
  const CType *type = types.ofValue(*call.getType());
  Intrinsic::ID id = call.getIntrinsicID();
  const Value &first = *call.getArgOperand(0);
  std::string bits = std::to_string(type->bits());
  HelperUse lanes{type->lanes, "", ""};
  if (StringRef name = realFunctionOf(id); !name.empty()) {
    // These helpers are only faster, and would make a reader wonder. PoCL 3.1 needs that for rint.
    if (style.audience == Audience::People && type->lanes == 1 &&
        is_contained({"floor", "ceil", "trunc", "round"}, name))
      return builtin(name.str(), {use(first)}, type);
    return helper(name.str() + "_f" + bits, call, lanes);
  }
  if (StringRef name = bitFunctionOf(id); !name.empty())
    return helper(name, call, {type->lanes, elementNameOf(*call.getType()->getScalarType()), ""});
  if (id == Intrinsic::fptosi_sat || id == Intrinsic::fptoui_sat)
    return helper("f" + std::to_string(first.getType()->getScalarSizeInBits()) +
                      (id == Intrinsic::fptosi_sat ? "_to_i" : "_to_u") + bits,
                  call, lanes);
  // A literal is an int, which would make the overloads of narrower types ambiguous.
  auto exactly = [&](const Value &value, bool isSigned) {
    Expr printed = useSigned(value, isSigned);
    if (type->size < 4)
      printed.text = "(" + printed.type->name + ")" + printed.within(Binding::Unary);
    return printed;
  };
  if (id == Intrinsic::abs) return builtin("abs", {exactly(first, true)}, type);
  const auto *extreme = dyn_cast<MinMaxIntrinsic>(&call);
  if (!extreme)
    internalError(call.getCalledFunction()->getName() + " has no spelling in OpenCL C", &call);
  return builtin(
      id == Intrinsic::smin || id == Intrinsic::umin ? "min" : "max",
      {exactly(first, extreme->isSigned()), exactly(*extreme->getRHS(), extreme->isSigned())},
      types.withSign(type, extreme->isSigned()));
}

Expr ExpressionPrinter::call(const CallInst &call) {
  if (asKeptCall(call)) return keptCall(call);
  switch (operationOf(call)) {
  case GpuOperation::ThreadIndex: return workItemQuery("get_local_id", axisOf(call));
  case GpuOperation::BlockSize: return workItemQuery("get_local_size", axisOf(call));
  case GpuOperation::BlockIndex: return workItemQuery("get_group_id", axisOf(call));
  case GpuOperation::GridSize: return workItemQuery("get_num_groups", axisOf(call));
  case GpuOperation::BlockBarrier: return {"barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"};
  default: break;
  }
  if (const auto *known = dyn_cast<IntrinsicInst>(&call); known && call.arg_size() > 0)
    return intrinsic(*known);
  StringRef name = helperNameOf(call);
  if (name.empty())
    internalError(call.getCalledOperand()->getName() + " has no spelling in OpenCL C", &call);
  if (name == kStructLiteral) return {literal(call)};
  if (name == kPrint) return print(call);
  if (name == kTableElement) return tableElement(call);
  if (name != kVectorLiteral) return helper(name, call, helperUseOf(call));

  const CType *type = types.ofValue(*call.getType());
  SmallVector<Expr> lanes;
  for (const Value *lane : call.args())
    lanes.push_back(useSigned(*lane, type->kind == Kind::Signed));
  Expr literal = builtin("(" + types.spell(type) + ")", lanes, type);
  literal.binding = Binding::Unary;
  return literal;
}

} // namespace cuport::print
