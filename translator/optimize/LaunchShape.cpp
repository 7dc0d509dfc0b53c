#include "translator/optimize/LaunchShape.h"

#include "translator/analyze/FlowOrder.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/optimize/CostModel.h"
#include "translator/optimize/Notes.h"
#include "translator/optimize/Polynomial.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/Kernels.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cuport {
namespace {

using enum GpuOperation;

const Value &unwidened(const Value &value) {
  const Value *narrow = &value;
  match(&value, m_ZExtOrSExt(m_Value(narrow)));
  return *narrow;
}

/// Files `product` under its axis if it is blockIdx or gridDim times the block's size. Returns the
/// former, or nothing.
GpuOperation fileProduct(Instruction &product, std::array<GlobalAxis, 3> &axes) {
  if (product.getOpcode() != Instruction::Mul) return None;
  for (unsigned side : {0, 1}) {
    const Value &count = unwidened(*product.getOperand(side)),
                &size = unwidened(*product.getOperand(1 - side));
    GpuOperation operation = operationOf(count);
    if (operation != BlockIndex && operation != GridSize) continue;
    GlobalAxis &axis = axes[axisOf(count)];
    if (const auto *fixed = dyn_cast<ConstantInt>(&size)) {
      if (fixed->isZero() || (axis.assumedSize && axis.assumedSize != fixed->getZExtValue()))
        return None;
      axis.assumedSize = fixed->getZExtValue();
    } else if (operationOf(size) != BlockSize || axisOf(size) != axisOf(count)) {
      return None;
    }
    (operation == BlockIndex ? axis.origins : axis.extents).push_back(&product);
    return operation;
  }
  return None;
}

/// A bit for each parameter that `value` is computed from, if it depends on nothing else but the
/// block's size.
std::optional<uint64_t> parametersOf(const Value &value, unsigned depth = 0) {
  constexpr unsigned kMaxDepth = 6;
  if (!value.getType()->isIntegerTy() || depth > kMaxDepth) return std::nullopt;
  if (isa<ConstantInt>(value) || operationOf(value) == BlockSize) return 0;
  if (const auto *parameter = dyn_cast<Argument>(&value)) {
    if (parameter->getArgNo() >= 64 || parameter->getType()->getIntegerBitWidth() < 32 ||
        asHiddenParameter(*parameter))
      return std::nullopt;
    return uint64_t{1} << parameter->getArgNo();
  }
  if (!isa<BinaryOperator, CastInst, ICmpInst, SelectInst, MinMaxIntrinsic>(value))
    return std::nullopt;
  uint64_t all = 0;
  for (const Value *operand : cast<Instruction>(value).operand_values()) {
    if (isa<Function>(operand)) continue;
    std::optional<uint64_t> some = parametersOf(*operand, depth + 1);
    if (!some) return std::nullopt;
    all |= *some;
  }
  return all;
}

} // namespace

void swapAxes(Function &kernel, unsigned other) {
  for (CallInst *call : instructionsOf<CallInst>(kernel))
    if (GpuOperation operation = operationOf(*call);
        isIndexRegister(operation) && (axisOf(*call) == 0 || axisOf(*call) == other))
      replace(*call, Emitter(*call).intrinsic(intrinsicOf(operation, other - axisOf(*call)),
                                              call->getType()));
}

std::optional<std::array<GlobalAxis, 3>> globalAxesOf(Function &kernel) {
  std::array<GlobalAxis, 3> axes;
  // On each axis, how much oftener a sum holds threadIdx than the block's origin.
  using Surplus = std::array<uint64_t, 3>;
  DenseMap<const Value *, Surplus> surpluses;
  DenseSet<const Instruction *> explained;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&kernel))
    for (Instruction &instruction : *block) {
      Surplus own{};
      unsigned opcode = instruction.getOpcode();
      if (const Value &read = unwidened(instruction); isIndexRegister(operationOf(read))) {
        own[axisOf(read)] = operationOf(read) == ThreadIndex;
      } else if (GpuOperation counted = fileProduct(instruction, axes); counted != None) {
        if (counted == BlockIndex)
          for (auto [surplus, axis] : zip(own, axes))
            surplus -= !axis.origins.empty() && axis.origins.back() == &instruction;
      } else if ((opcode == Instruction::Add || opcode == Instruction::Sub) &&
                 all_of(instruction.operand_values(), [](const Value *each) {
                   return operationOf(unwidened(*each)) <= ThreadIndex;
                 })) {
        for (auto [sum, left, right] : zip(own, surpluses.lookup(instruction.getOperand(0)),
                                           surpluses.lookup(instruction.getOperand(1))))
          sum = opcode == Instruction::Add ? left + right : left - right;
      } else {
        continue;
      }
      explained.insert(&instruction);
      if (own != Surplus{} || isIndexRegister(operationOf(unwidened(instruction))))
        surpluses[&instruction] = own;
    }
  for (const Value *partial : make_first_range(surpluses))
    for (const User *user : partial->users())
      if (!explained.contains(cast<Instruction>(user))) return std::nullopt;
  return axes;
}

bool knowsOnlyGlobalIndices(Function &kernel) {
  auto axes = globalAxesOf(kernel);
  return axes && none_of(*axes, [](const GlobalAxis &axis) { return axis.assumedSize != 0; });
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

uint64_t divisorsWorthFixing(Function &kernel, const SampleLaunch &launch, Notes &notes) {
  constexpr double kLeastShare = 0.08;
  auto parametersOfDivisor = [](const Instruction &each) {
    return each.isIntDivRem() ? parametersOf(*each.getOperand(1)).value_or(0) : 0;
  };
  if (none_of(instructions(kernel), parametersOfDivisor)) return 0;
  const Costs costs = estimateCosts(kernel, launch, Effort::Quick);
  uint64_t chosen = 0;
  double weight = 0;
  for (Instruction &each : instructions(kernel))
    if (const uint64_t parameters = parametersOfDivisor(each)) {
      chosen |= parameters;
      weight += weightOf(each, costs) * (each.getType()->isIntegerTy(64) ? 2 : 1);
    }
  if (weight < kLeastShare * weightOf(kernel, costs)) return 0;
  notes.add("specialised", kernel, "a large launch is built with its divisors as constants");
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
