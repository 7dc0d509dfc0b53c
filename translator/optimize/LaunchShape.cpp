#include "translator/optimize/LaunchShape.h"

#include "translator/analyze/FlowOrder.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/optimize/Polynomial.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/Kernels.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cuport {
namespace {

using enum GpuOperation;

/// Whether `value` is blockDim times `other`, on one axis.
bool isScaled(const Value &value, GpuOperation other, unsigned axis) {
  const Value *left = nullptr, *right = nullptr;
  if (!match(&value, m_Mul(m_Value(left), m_Value(right)))) return false;
  if (operationOf(*left) == BlockSize) std::swap(left, right);
  return operationOf(*left) == other && operationOf(*right) == BlockSize && axisOf(*left) == axis &&
         axisOf(*right) == axis;
}

bool isGlobalIndex(const Value &value, unsigned axis) {
  const Value *left = nullptr, *right = nullptr;
  if (!match(&value, m_Add(m_Value(left), m_Value(right)))) return false;
  if (operationOf(*left) == ThreadIndex) std::swap(left, right);
  return isScaled(*left, BlockIndex, axis) && operationOf(*right) == ThreadIndex &&
         axisOf(*right) == axis;
}

} // namespace

void swapAxes(Function &kernel) {
  for (CallInst *call : instructionsOf<CallInst>(kernel))
    if (GpuOperation operation = operationOf(*call);
        isIndexRegister(operation) && axisOf(*call) < 2)
      replace(*call,
              Emitter(*call).intrinsic(intrinsicOf(operation, 1 - axisOf(*call)), call->getType()));
}

bool knowsOnlyGlobalIndices(Function &kernel) {
  return all_of(instructions(kernel), [](const Instruction &read) {
    if (!isIndexRegister(operationOf(read))) return true;
    auto isIndex = [&](const User *user) { return isGlobalIndex(*user, axisOf(read)); };
    return all_of(read.users(), [&](const User *user) {
      return isIndex(user) || isScaled(*user, GridSize, axisOf(read)) ||
             (isScaled(*user, BlockIndex, axisOf(read)) && all_of(user->users(), isIndex));
    });
  });
}

uint32_t unreadAxesOf(Function &kernel) {
  uint32_t axes = 0b111;
  for (const Instruction &read : instructions(kernel))
    if (operationOf(read) == ThreadIndex || operationOf(read) == BlockSize)
      axes &= ~(1U << axisOf(read));
  return axes;
}

uint64_t parametersWorthFixing(Function &kernel) {
  normalizeFlow(kernel);
  FlowOrder flow(kernel);
  Polynomials polynomials;
  uint64_t chosen = 0;
  auto choose = [&](const Value *value) {
    const auto *parameter = dyn_cast<Argument>(value);
    if (parameter && parameter->getType()->isIntegerTy(32) && parameter->getArgNo() < 64 &&
        !asHiddenParameter(*parameter))
      chosen |= uint64_t{1} << parameter->getArgNo();
  };
  auto allAtoms = [&](Value *value, function_ref<bool(Value *)> holds) {
    return all_of(polynomials.of(*value).terms, [&](const auto &term) {
      return all_of(term.first, [&](unsigned number) { return holds(polynomials.atom(number)); });
    });
  };
  for (const Instruction &instruction : instructions(kernel))
    if (instruction.isIntDivRem()) choose(instruction.getOperand(1));
  for (BasicBlock &block : kernel) {
    Loop *loop = flow.loops.getLoopFor(&block);
    if (!loop || !loop->isLoopExiting(&block) || !loop->getLoopPreheader()) continue;
    auto *test = dyn_cast<ICmpInst>(block.getTerminator()->getOperand(0));
    if (!test) continue;
    bool isEven = allAtoms(test->getOperand(0), [&](Value *atom) {
      auto *phi = dyn_cast<PHINode>(atom);
      return phi && phi->getParent() == loop->getHeader() &&
             allAtoms(phi->getIncomingValueForBlock(loop->getLoopPreheader()),
                      [](Value *each) { return isa<Argument>(each); });
    });
    if (isEven) choose(test->getOperand(1));
  }
  return chosen;
}

void fixBlockShape(Function &kernel) {
  for (CallInst *call : instructionsOf<CallInst>(kernel)) {
    if (operationOf(*call) != BlockSize) continue;
    Emitter emit(*call);
    std::string name = std::string("block_size_") + "xyz"[axisOf(*call)];
    replace(*call, callHelper(emit, name, call->getType(), {emit.Insert(call->clone())}));
  }
}

} // namespace cuport
