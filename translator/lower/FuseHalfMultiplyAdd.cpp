#include "translator/lower/FuseHalfMultiplyAdd.h"

#include "translator/lower/builder/Emitter.h"
#include "translator/lower/fusion/Sums.h"
#include "translator/support/HelperCalls.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cuport {
namespace {

constexpr unsigned kBits = 16;
constexpr uint64_t kSigns = 0x80008000;

/// Sixteen bits of an integer, perhaps with the sign flipped.
struct Part {
  Value *source = nullptr;
  unsigned offset = 0;
  bool isNegated = false;
};

bool isZeroAt(Value *value, unsigned offset, const DataLayout &layout) {
  const unsigned width = value->getType()->getIntegerBitWidth();
  return MaskedValueIsZero(value, APInt::getBitsSet(width, offset, offset + kBits), layout);
}

/// Follows a part back through the instructions that only move it.
Part origin(Part part, const DataLayout &layout) {
  for (Value *from = nullptr, *other = nullptr;; part.source = from) {
    const APInt *constant = nullptr;
    const auto bitsOfConstant = [&] {
      return constant->extractBitsAsZExtValue(kBits, part.offset);
    };
    if (match(part.source, m_CombineOr(m_Trunc(m_Value(from)), m_ZExtOrSExt(m_Value(from))))) {
      if (from->getType()->getIntegerBitWidth() < part.offset + kBits) return part;
    } else if (part.offset == 0 &&
               match(part.source, m_LShr(m_Value(from), m_SpecificInt(kBits))) &&
               from->getType()->isIntegerTy(2 * kBits)) {
      part.offset = kBits;
    } else if (part.offset == kBits &&
               match(part.source, m_Shl(m_Value(from), m_SpecificInt(kBits)))) {
      part.offset = 0;
    } else if (match(part.source, m_And(m_Value(from), m_APInt(constant)))) {
      if (bitsOfConstant() != 0xffff) return part;
    } else if (match(part.source, m_Xor(m_Value(from), m_APInt(constant)))) {
      if (bitsOfConstant() != 0x8000) return part;
      part.isNegated = !part.isNegated;
    } else if (match(part.source, m_Or(m_Value(from), m_Value(other)))) {
      if (isZeroAt(from, part.offset, layout)) std::swap(from, other);
      if (!isZeroAt(other, part.offset, layout)) return part;
    } else {
      return part;
    }
  }
}

/// The value of the same type that `value`, a number or a pair, is a copy or the negation of.
Part wholeOrigin(Value *value, const DataLayout &layout) {
  const Part low = origin({value, 0}, layout);
  if (low.source->getType() != value->getType() || low.offset != 0) return {value};
  if (value->getType()->isIntegerTy(kBits)) return low;
  const Part high = origin({value, kBits}, layout);
  const bool isWhole = high.source == low.source && high.offset == kBits;
  return isWhole && high.isNegated == low.isNegated ? low : Part{value};
}

Value *negatedIf(bool isNegated, Term value) { return isNegated ? value ^ kSigns : value; }

void rejoinPairs(Function &function) {
  for (BinaryOperator *join : instructionsOf<BinaryOperator>(function)) {
    if (join->getOpcode() != Instruction::Or || !join->getType()->isIntegerTy(2 * kBits)) continue;
    const Part whole = wholeOrigin(join, function.getDataLayout());
    Emitter emit(*join);
    if (whole.source != join)
      join->replaceAllUsesWith(negatedIf(whole.isNegated, emit(whole.source)));
  }
}

/// Whether `value` goes only into sums, through the instructions that move a part.
bool isOnlyAdded(const Value &value) {
  return all_of(value.users(), [](const User *user) {
    const auto *move = cast<Instruction>(user);
    if (move->isCast() || move->isShift() || move->isBitwiseLogicOp()) return isOnlyAdded(*move);
    return helperNameOf(*user).starts_with("add_");
  });
}

bool areInOneStretch(const Instruction &product, const Instruction &sum) {
  return product.getParent() == sum.getParent() &&
         none_of(make_range(product.getIterator(), sum.getIterator()), fusion::endsStretch);
}

void fuse(CallInst &sum, StringRef format, const DenseSet<const Value *> &onlyAdded) {
  for (unsigned side : {0U, 1U}) {
    const Part term = wholeOrigin(sum.getArgOperand(side), sum.getDataLayout());
    if (helperNameOf(*term.source) != ("multiply_" + format).str()) continue;
    const auto &product = cast<CallInst>(*term.source);
    if (!onlyAdded.contains(&product) || !areInOneStretch(product, sum)) continue;
    Emitter emit(sum);
    return replace(sum, emit.helper(("fma_" + format).str(), sum.getType(),
                                    {negatedIf(term.isNegated, emit(product.getArgOperand(0))),
                                     product.getArgOperand(1), sum.getArgOperand(1 - side)}));
  }
}

} // namespace

void fuseHalfMultiplyAdd(Module &module, PassContext &) {
  for (Function &function : module) {
    std::vector<CallInst *> calls = instructionsOf<CallInst>(function);
    std::erase_if(calls, [](CallInst *each) { return !helperNameOf(*each).contains("f16"); });
    if (calls.empty()) continue;
    rejoinPairs(function);
    DenseSet<const Value *> onlyAdded;
    for (const CallInst *call : calls)
      if (helperNameOf(*call).starts_with("multiply_") && isOnlyAdded(*call))
        onlyAdded.insert(call);
    for (CallInst *call : calls)
      if (StringRef format = helperNameOf(*call); format.consume_front("add_"))
        fuse(*call, format, onlyAdded);
    for (BasicBlock &block : function)
      for (Instruction &each : make_early_inc_range(reverse(block)))
        if (isInstructionTriviallyDead(&each)) each.eraseFromParent();
  }
}

} // namespace cuport
