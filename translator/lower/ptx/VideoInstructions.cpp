// Arithmetic on selected bytes and half-words: `vadd`, `vabsdiff4` and their kin.
#include "translator/lower/intrinsics/Operations.h"
#include "translator/lower/ptx/Operation.h"

using namespace llvm;

namespace cuport::ptx {
namespace {

/// Everything is computed in 64 bits, where nothing overflows.
class VideoOperation {
public:
  explicit VideoOperation(Operation &op) : op(op), name(op.opcode().drop_front().rtrim("24")) {
    if (name != "set") resultType = op.takeInteger(32);
    leftType = op.takeInteger(32);
    rightType = op.takeInteger(32);
    if (name == "set") comparison = takeComparison(op, kS32);
    if (name.starts_with("sh")) isClamped = op.takeOneOf({"clamp", "wrap"}) == "clamp";
    isSaturated = op.take("sat");
  }

  void scalar() {
    Term left = selected(1, leftType);
    Term result = compute(left, selected(2, rightType));
    Field field = fieldOf(op.operand(0));
    if (isSaturated) result = saturated(result, field.bits);
    StringRef second = op.takeAny({"add", "min", "max"});
    if (!second.empty()) {
      if (field.bits != 32) op.unsupported();
      Term other = op.read(3, resultType).resize(64, resultType.isSigned());
      result = second == "add"   ? result + other
               : second == "min" ? result.min(other, true)
                                 : result.max(other, true);
    } else if (field.bits != 32) {
      result = merged(op.read(3, kU32), result, field);
    }
    finish(result);
  }

  void packed(unsigned lanes) {
    unsigned bits = 32 / lanes;
    Term low = op.registers.read(plain(1), kU32).resize(64);
    Term both = low | (op.registers.read(plain(2), kU32).resize(64) << 32);
    StringRef lefts = selectorsOf(1, lanes, lanes == 2 ? "h10" : "b3210");
    StringRef rights = selectorsOf(2, lanes, lanes == 2 ? "h32" : "b7654");
    StringRef written = op.operand(0).suffix;
    if (!written.empty() && !written.consume_front(lanes == 2 ? "h" : "b")) op.unsupported();
    bool isSummed = op.take("add");
    Term result = op.read(3, kU32);
    for (unsigned lane = 0; lane < lanes; ++lane) {
      if (!written.empty() && !written.contains(static_cast<char>('0' + lane))) continue;
      auto pick = [&](StringRef selectors, ValueType type) {
        return extract(both, {(selectors[lanes - 1 - lane] - '0') * bits, bits}, type);
      };
      Term left = pick(lefts, leftType);
      Term value = compute(left, pick(rights, rightType));
      if (isSaturated) value = saturated(value, bits);
      result = isSummed ? result + value.resize(32) : merged(result, value, {lane * bits, bits});
    }
    finish(result);
  }

private:
  struct Field {
    unsigned shift;
    unsigned bits;
  };

  Operand plain(unsigned index) {
    Operand operand = op.operand(index);
    operand.suffix.clear();
    return operand;
  }

  void finish(Term result) { op.registers.write(plain(0), result.resize(32)); }

  Field fieldOf(const Operand &operand) const {
    StringRef suffix = operand.suffix;
    if (suffix.empty()) return {0, 32};
    if (!is_contained({"b0", "b1", "b2", "b3", "h0", "h1"}, suffix)) op.unsupported();
    unsigned bits = suffix[0] == 'b' ? 8 : 16;
    return {(suffix[1] - '0') * bits, bits};
  }

  StringRef selectorsOf(unsigned index, unsigned lanes, StringRef otherwise) {
    StringRef suffix = op.operand(index).suffix.empty() ? otherwise : op.operand(index).suffix;
    if (!suffix.consume_front(otherwise.take_front()) || suffix.size() != lanes ||
        suffix.find_first_not_of(StringRef("01234567", 2 * lanes)) != StringRef::npos)
      op.unsupported();
    return suffix;
  }

  static Term extract(Term value, Field field, ValueType type) {
    return (value >> field.shift).resize(field.bits).resize(64, type.isSigned());
  }

  Term selected(unsigned index, ValueType type) {
    return extract(op.registers.read(plain(index), type), fieldOf(op.operand(index)), type);
  }

  static Term merged(Term into, Term value, Field field) {
    uint64_t mask = maxUIntN(field.bits) << field.shift;
    Term kept = into & ~mask;
    return kept | ((value.resize(32) << field.shift) & mask);
  }

  Term saturated(Term value, unsigned bits) const {
    return saturateInteger(value, true, resultType.withBits(bits))
        .resize(64, resultType.isSigned());
  }

  Term compute(Term left, Term right) const {
    if (name == "add") return left + right;
    if (name == "sub") return left - right;
    if (name == "absdiff") return absoluteDifference(left, right, true);
    if (name == "min") return left.min(right, true);
    if (name == "max") return left.max(right, true);
    if (name == "set") return left.compare(comparison, right).resize(64);
    if (name == "avrg") {
      Term sum = left + right;
      return (sum + (~sum.isNegative()).resize(64)).signedShiftRight(1);
    }
    Term count = isClamped ? right.min(32) : right & 31;
    // The hardware's intermediate result has 34 bits.
    return name == "shr" ? left.signedShiftRight(count)
                         : (left << (count + 30)).signedShiftRight(30);
  }

  Operation &op;
  StringRef name;
  ValueType resultType = kU32;
  ValueType leftType;
  ValueType rightType;
  CmpInst::Predicate comparison = CmpInst::ICMP_EQ;
  bool isClamped = false;
  bool isSaturated = false;
};

} // namespace

Handler videoHandler(StringRef opcode) {
  if (is_contained({"vadd", "vsub", "vabsdiff", "vmin", "vmax", "vset", "vshl", "vshr"}, opcode))
    return [](Operation &op) { VideoOperation(op).scalar(); };
  if ((opcode.consume_back("2") || opcode.consume_back("4")) &&
      is_contained({"vadd", "vsub", "vabsdiff", "vmin", "vmax", "vset", "vavrg"}, opcode))
    return [](Operation &op) { VideoOperation(op).packed(op.opcode().back() - '0'); };
  return nullptr;
}

} // namespace cuport::ptx
