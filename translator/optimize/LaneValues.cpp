#include "translator/optimize/LaneValues.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cuport {
namespace {

unsigned widthOf(const Value &value) {
  return value.getType()->isPointerTy() ? 64 : value.getType()->getIntegerBitWidth();
}

std::optional<uint64_t> arithmetic(unsigned opcode, uint64_t left, uint64_t right, unsigned width) {
  int64_t signedLeft = SignExtend64(left, width), signedRight = SignExtend64(right, width);
  if (Instruction::isIntDivRem(opcode) && (right == 0 || signedRight == -1)) return std::nullopt;
  if (Instruction::isShift(opcode) && right >= width) return std::nullopt;
  switch (opcode) {
  case Instruction::Add: return left + right;
  case Instruction::Sub: return left - right;
  case Instruction::Mul: return left * right;
  case Instruction::UDiv: return left / right;
  case Instruction::SDiv: return signedLeft / signedRight;
  case Instruction::URem: return left % right;
  case Instruction::SRem: return signedLeft % signedRight;
  case Instruction::Shl: return left << right;
  case Instruction::LShr: return left >> right;
  case Instruction::AShr: return signedLeft >> right;
  case Instruction::And: return left & right;
  case Instruction::Or: return left | right;
  default: return left ^ right;
  }
}

void addIndices(const GetElementPtrInst &element, ArrayRef<const Lanes *> operands, Lanes &result) {
  const DataLayout &layout = element.getDataLayout();
  result.bits = operands[0]->bits;
  for (auto step = gep_type_begin(element); step != gep_type_end(element); ++step) {
    operands = operands.drop_front();
    StructType *record = step.getStructTypeOrNull();
    uint64_t field =
        record
            ? layout.getStructLayout(record)->getElementOffset(operands[0]->bits[0]).getFixedValue()
            : 0;
    uint64_t stride = record ? 0 : step.getSequentialElementStride(layout).getFixedValue();
    unsigned width = widthOf(*step.getOperand());
    for (auto [address, index] : zip(result.bits, operands[0]->bits))
      address += field + stride * SignExtend64(index, width);
  }
}

} // namespace

Lanes Lanes::all(uint64_t number, bool isAssumed) {
  Lanes lanes{{}, ~0U, true, isAssumed};
  lanes.bits.fill(number);
  return lanes;
}

Lanes evaluate(const Instruction &instruction, ArrayRef<const Lanes *> operands) {
  Lanes result{{}, instruction.getType()->isIntOrPtrTy() ? ~0U : 0, true, false};
  for (const Lanes *operand : operands) {
    result.known &= operand->known;
    result.isUniform &= operand->isUniform;
    result.isAssumed |= operand->isAssumed;
  }
  if (!result.known) return result;
  uint64_t mask = maskTrailingOnes<uint64_t>(widthOf(instruction));
  auto fill = [&](auto compute) {
    for (unsigned lane = 0; lane < result.bits.size(); ++lane) {
      std::optional<uint64_t> number =
          compute(operands[0]->bits[lane], operands[operands.size() > 1]->bits[lane], lane);
      result.bits[lane] = number.value_or(0) & mask;
      if (!number) result.known &= ~(1U << lane);
    }
  };
  unsigned width = operands.empty() ? 0 : widthOf(*instruction.getOperand(0));
  auto holds = [&](ICmpInst::Predicate predicate, uint64_t left, uint64_t right) {
    return ICmpInst::compare(APInt(width, left), APInt(width, right), predicate);
  };
  if (const auto *element = dyn_cast<GetElementPtrInst>(&instruction))
    addIndices(*element, operands, result);
  else if (isa<BinaryOperator>(instruction))
    fill([&](uint64_t left, uint64_t right, unsigned) {
      return arithmetic(instruction.getOpcode(), left, right, width);
    });
  else if (const auto *compare = dyn_cast<ICmpInst>(&instruction))
    fill([&](uint64_t left, uint64_t right, unsigned) {
      return holds(compare->getPredicate(), left, right);
    });
  else if (const auto *extreme = dyn_cast<MinMaxIntrinsic>(&instruction))
    fill([&](uint64_t left, uint64_t right, unsigned) {
      return holds(extreme->getPredicate(), left, right) ? left : right;
    });
  else if (isa<SelectInst>(instruction))
    fill([&](uint64_t test, uint64_t first, unsigned lane) {
      return test ? first : operands[2]->bits[lane];
    });
  else if (isa<CastInst>(instruction))
    fill([&](uint64_t number, uint64_t, unsigned) -> uint64_t {
      return isa<SExtInst>(instruction) ? SignExtend64(number, width) : number;
    });
  else
    result.known = 0;
  return result;
}

} // namespace cuport
