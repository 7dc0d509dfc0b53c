#include "translator/lower/intrinsics/Operations.h"
#include "translator/lower/types/ValueSplitter.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cuport {
namespace {

unsigned wordBitsFor(unsigned bits) { return bits <= 32 ? 32 : 64; }

/// The lowest word comes first, and the unused bits of the highest are zero.
class IntegerSplitter : public ValueSplitter {
public:
  using ValueSplitter::ValueSplitter;

private:
  SmallVector<Type *> partTypesOf(Type *type) override {
    if (!isOddInteger(type)) return {};
    unsigned bits = type->getIntegerBitWidth();
    return SmallVector<Type *>(divideCeil(bits, 64), emit.getIntNTy(wordBitsFor(bits)));
  }

  Parts splitConstant(Constant &constant) override {
    Parts words;
    for (auto [index, type] : enumerate(partTypesOf(constant.getType())))
      words.push_back(
          emit(ConstantInt::get(type, cast<ConstantInt>(constant).getValue().getRawData()[index])));
    return words;
  }

  static unsigned unusedBits(const Parts &words, unsigned bits) {
    return words.size() * words.back().bits() - bits;
  }

  static Parts trimmed(Parts words, unsigned bits) {
    if (unsigned unused = unusedBits(words, bits))
      words.back() = words.back() & maxUIntN(words.back().bits() - unused);
    return words;
  }

  Parts extended(Value *value, bool isSigned) {
    Parts words = partsOf(value);
    if (!isSigned) return words;
    if (unsigned unused = unusedBits(words, value->getType()->getIntegerBitWidth()))
      words.back() = (words.back() << unused).signedShiftRight(unused);
    return words;
  }

  static Term fillOf(Term highest, bool isSigned) {
    return isSigned ? highest.signedShiftRight(highest.bits() - 1) : highest.like(0);
  }

  Parts resized(Value *value, Type *type, bool isSigned) {
    Parts words = extended(value, isSigned);
    unsigned bits = type->getIntegerBitWidth();
    if (!isOddInteger(type)) return {words.front().resize(bits, isSigned)};
    words.front() = words.front().resize(wordBitsFor(bits), isSigned);
    words.resize(divideCeil(bits, 64), fillOf(words.back(), isSigned));
    return trimmed(words, bits);
  }

  /// Adds or subtracts `right`, starting at the word `first`.
  static void accumulate(Parts &sum, ArrayRef<Term> right, size_t first, bool isDifference) {
    Term carry = sum.front().like(0);
    for (size_t index = first; index < sum.size(); ++index) {
      Term term = index - first < right.size() ? right[index - first] : carry.like(0);
      Term left = sum[index], partial = isDifference ? left - term : left + term;
      sum[index] = isDifference ? partial - carry : partial + carry;
      Term wraps = isDifference ? (left < term) | (partial < carry)
                                : (partial < term) | (sum[index] < carry);
      carry = wraps.resize(carry.bits());
    }
  }

  Parts product(const Parts &left, const Parts &right) {
    Parts sum(left.size(), left.front().like(0));
    for (size_t i = 0; i < left.size(); ++i)
      for (size_t j = 0; i + j < left.size(); ++j) {
        if (isZero(left[i]) || isZero(right[j])) continue;
        Parts term{left[i] * right[j]};
        if (i + j + 1 < left.size()) term.push_back(multiplyHigh(emit, left[i], right[j], false));
        accumulate(sum, term, i + j, false);
      }
    return sum;
  }

  static bool isZero(Value *word) {
    return isa<Constant>(word) && cast<Constant>(word)->isNullValue();
  }

  Parts shifted(BinaryOperator &shift) {
    bool isLeft = shift.getOpcode() == Instruction::Shl;
    bool isSigned = shift.getOpcode() == Instruction::AShr;
    Parts words = extended(shift.getOperand(0), isSigned);
    Term count = partsOf(shift.getOperand(1)).front();
    if (words.size() == 1) return {words.front().apply(shift.getOpcode(), count)};
    Term fill = fillOf(words.back(), isSigned), whole = count >> 6, within = count & 63;
    if (isLeft) std::reverse(words.begin(), words.end());
    Parts moved(words.size() + 1, fill), result;
    for (size_t index = 0; index < words.size(); ++index)
      for (size_t from = index; from < words.size(); ++from)
        moved[index] = (whole == from - index).choose(words[from], moved[index]);
    for (size_t index = 0; index < words.size(); ++index) {
      Value *own = moved[index], *next = moved[index + 1];
      result.push_back(isLeft ? emit.intrinsic(Intrinsic::fshl, count.type(), {own, next, within})
                              : emit.intrinsic(Intrinsic::fshr, count.type(), {next, own, within}));
    }
    if (isLeft) std::reverse(result.begin(), result.end());
    return result;
  }

  Parts splitBinary(BinaryOperator &operation) {
    if (operation.isShift()) return shifted(operation);
    Instruction::BinaryOps opcode = operation.getOpcode();
    bool isSigned = opcode == Instruction::SDiv || opcode == Instruction::SRem;
    Parts left = extended(operation.getOperand(0), isSigned);
    Parts right = extended(operation.getOperand(1), isSigned);
    if (left.size() == 1 || operation.isBitwiseLogicOp()) {
      for (auto [word, other] : zip(left, right)) word = word.apply(opcode, other);
      return left;
    }
    if (opcode == Instruction::Mul) return product(left, right);
    if (operation.isIntDivRem()) unexpected(operation);
    accumulate(left, right, 0, opcode == Instruction::Sub);
    return left;
  }

  /// The highest word that differs decides.
  Term compared(ICmpInst &comparison) {
    Parts left = extended(comparison.getOperand(0), comparison.isSigned());
    Parts right = extended(comparison.getOperand(1), comparison.isSigned());
    Value *result = nullptr;
    for (size_t index = 0; index < left.size(); ++index) {
      Term own = left[index].compare(index + 1 == left.size() ? comparison.getPredicate()
                                                              : comparison.getUnsignedPredicate(),
                                     right[index]);
      result = result ? (left[index] == right[index]).choose(result, own) : own;
    }
    return emit(result);
  }

  Parts counted(IntrinsicInst &call) {
    Intrinsic::ID id = call.getIntrinsicID();
    if (id != Intrinsic::ctpop && id != Intrinsic::ctlz && id != Intrinsic::cttz) unexpected(call);
    unsigned bits = call.getType()->getIntegerBitWidth();
    Parts words = partsOf(call.getArgOperand(0));
    if (id == Intrinsic::cttz) std::reverse(words.begin(), words.end());
    Term count = words.front().like(0);
    for (Term word : words) {
      Term own = id == Intrinsic::ctpop ? emit.intrinsic(id, word.type(), {word})
                                        : word.apply(id, emit.getFalse());
      count = id == Intrinsic::ctpop ? count + own : (word == 0).choose(count + own, own);
    }
    Parts result(words.size(), count.like(0));
    result.front() = id == Intrinsic::ctlz ? count - unusedBits(words, bits) : count.min(bits);
    return result;
  }

  /// The pieces of a value in memory are as large as its alignment allows, and lie in one word
  /// each.
  static void forEachPiece(Type *type, Align alignment,
                           function_ref<void(uint64_t offset, unsigned bits)> visit) {
    uint64_t size = divideCeil(type->getIntegerBitWidth(), 8);
    for (uint64_t offset = 0, bytes = std::min<uint64_t>(alignment.value(), 8); offset < size;
         offset += bytes) {
      bytes = std::min(bytes, bit_floor(size - offset));
      visit(offset, bytes * 8);
    }
  }

  Parts loaded(LoadInst &load) {
    Parts words = partsOf(Constant::getNullValue(load.getType()));
    forEachPiece(load.getType(), load.getAlign(), [&](uint64_t offset, unsigned bits) {
      Term piece = emit(emit.CreateAlignedLoad(
          emit.getIntNTy(bits), emit(load.getPointerOperand()).offset(offset),
          commonAlignment(load.getAlign(), offset), load.isVolatile()));
      Term &word = words[offset / 8];
      word = (piece.resize(word.bits()) << (offset % 8 * 8)) | word;
    });
    return trimmed(words, load.getType()->getIntegerBitWidth());
  }

  void stored(StoreInst &store) {
    Parts words = partsOf(store.getValueOperand());
    forEachPiece(
        store.getValueOperand()->getType(), store.getAlign(), [&](uint64_t offset, unsigned bits) {
          emit.CreateAlignedStore((words[offset / 8] >> (offset % 8 * 8)).resize(bits),
                                  emit(store.getPointerOperand()).offset(offset),
                                  commonAlignment(store.getAlign(), offset), store.isVolatile());
        });
  }

  /// Indices and addresses have 64 bits.
  Term withNarrowOperands(Instruction &instruction) {
    Instruction *copy = instruction.clone();
    for (Use &operand : copy->operands())
      if (isOddInteger(operand->getType()))
        operand.set(resized(operand, emit.getInt64Ty(), isa<GetElementPtrInst>(copy)).front());
    return emit(emit.Insert(copy));
  }

  Parts split(Instruction &instruction) override {
    Type *type = instruction.getType();
    if (auto *binary = dyn_cast<BinaryOperator>(&instruction))
      return trimmed(splitBinary(*binary), type->getIntegerBitWidth());
    if (auto *comparison = dyn_cast<ICmpInst>(&instruction)) return {compared(*comparison)};
    if (isa<TruncInst, ZExtInst, SExtInst>(instruction))
      return resized(instruction.getOperand(0), type, isa<SExtInst>(instruction));
    if (isa<PtrToIntInst>(instruction))
      return resized(emit(instruction.getOperand(0)).asInteger(), type, false);
    if (isa<GetElementPtrInst, IntToPtrInst>(instruction)) return {withNarrowOperands(instruction)};
    if (auto *call = dyn_cast<IntrinsicInst>(&instruction)) return counted(*call);
    if (auto *load = dyn_cast<LoadInst>(&instruction)) return loaded(*load);
    if (!isa<StoreInst>(instruction)) unexpected(instruction);
    stored(cast<StoreInst>(instruction));
    return {};
  }
};

} // namespace

bool isOddInteger(const Type *type) {
  return type->isIntegerTy() && !is_contained({1U, 8U, 16U, 32U, 64U}, type->getIntegerBitWidth());
}

void splitIntegers(Function &function) { IntegerSplitter(function).run(); }

} // namespace cuport
