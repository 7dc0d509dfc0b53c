// Comparisons and selections.
#include "translator/lower/ptx/Operation.h"

#include <llvm/ADT/StringSwitch.h>

using namespace llvm;

namespace cuport::ptx {
namespace {

/// One result for each lane of operands 1 and 2.
SmallVector<Term> compareLanes(Operation &op, ValueType type) {
  CmpInst::Predicate predicate = takeComparison(op, type);
  bool flushes = type.isFloat() && op.take("ftz");
  SmallVector<Term> results;
  for (unsigned lane = 0; lane < type.lanes; ++lane) {
    auto side = [&](unsigned index) {
      Term value = op.read(index, type);
      if (type.lanes > 1)
        value = (value >> (16 * lane)).resize(16).as(type.lane().in(op.emit.getContext()));
      return flushes ? flushDenormal(op.emit, value) : value;
    };
    Term left = side(1);
    results.push_back(left.compare(predicate, side(2)));
  }
  return results;
}

void combineWithPredicate(Operation &op, MutableArrayRef<Term> results) {
  StringRef logic = op.takeAny({"and", "or", "xor"});
  if (logic.empty()) return;
  Term other = op.read(3, kPredicate);
  for (Term &result : results)
    result = logic == "and" ? result & other : logic == "or" ? result | other : result ^ other;
}

void setPredicate(Operation &op) {
  SmallVector<Term> results = compareLanes(op, op.takeType());
  if (results.size() == 1) results.push_back(~results[0]);
  combineWithPredicate(op, results);
  op.finishPair(results[0], results[1]);
}

void setValue(Operation &op) {
  ValueType type = op.takeType();
  SmallVector<Term> results = compareLanes(op, op.takeType());
  combineWithPredicate(op, results);
  if (results.size() == 2 && !type.isFloat() && type.bits == 32) type = {type.kind, 16, 2};
  if (results.size() != type.lanes) op.unsupported();
  Term zero = op.emit(Constant::getNullValue(type.lane().in(op.emit.getContext())));
  for (Term &result : results) result = result.choose(zero.like(type.isFloat() ? 1 : -1), zero);
  if (type.lanes == 1) return op.finish(results[0]);
  Term low = results[0].asInteger().resize(32);
  op.finish(low | (results[1].asInteger().resize(32) << 16));
}

Term isNotNegative(Operation &op) {
  ValueType type = op.takeType();
  if (type.bits != 32) op.unsupported();
  Term value = op.read(3, type);
  if (!type.isFloat()) return ~value.isNegative();
  if (op.take("ftz")) value = flushDenormal(op.emit, value);
  return value.compare(CmpInst::FCMP_OGE, value.like(0));
}

void select(Operation &op) {
  ValueType type = op.takeType();
  Term condition = op.opcode() == "selp" ? op.read(3, kPredicate) : isNotNegative(op);
  Term first = op.read(1, type);
  op.finish(condition.choose(first, op.read(2, type)));
}

} // namespace

CmpInst::Predicate takeComparison(Operation &op, ValueType type) {
  using Row = std::pair<StringLiteral, CmpInst::Predicate>;
  constexpr Row kFloat[] = {
      {"eq", CmpInst::FCMP_OEQ},  {"ne", CmpInst::FCMP_ONE},  {"lt", CmpInst::FCMP_OLT},
      {"le", CmpInst::FCMP_OLE},  {"gt", CmpInst::FCMP_OGT},  {"ge", CmpInst::FCMP_OGE},
      {"equ", CmpInst::FCMP_UEQ}, {"neu", CmpInst::FCMP_UNE}, {"ltu", CmpInst::FCMP_ULT},
      {"leu", CmpInst::FCMP_ULE}, {"gtu", CmpInst::FCMP_UGT}, {"geu", CmpInst::FCMP_UGE},
      {"num", CmpInst::FCMP_ORD}, {"nan", CmpInst::FCMP_UNO}};
  constexpr Row kInteger[] = {{"eq", CmpInst::ICMP_EQ},  {"ne", CmpInst::ICMP_NE},
                              {"lt", CmpInst::ICMP_SLT}, {"le", CmpInst::ICMP_SLE},
                              {"gt", CmpInst::ICMP_SGT}, {"ge", CmpInst::ICMP_SGE},
                              {"lo", CmpInst::ICMP_ULT}, {"ls", CmpInst::ICMP_ULE},
                              {"hi", CmpInst::ICMP_UGT}, {"hs", CmpInst::ICMP_UGE}};
  for (auto [name, predicate] : type.isFloat() ? ArrayRef<Row>(kFloat) : ArrayRef<Row>(kInteger))
    if (op.take(name))
      return type.isFloat() || type.isSigned() ? predicate
                                               : ICmpInst::getUnsignedPredicate(predicate);
  op.unsupported();
}

Handler comparisonHandler(StringRef opcode) {
  return StringSwitch<Handler>(opcode)
      .Case("setp", setPredicate)
      .Case("set", setValue)
      .Cases("selp", "slct", select)
      .Default(nullptr);
}

} // namespace cuport::ptx
