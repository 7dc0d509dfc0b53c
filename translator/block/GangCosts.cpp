#include "translator/block/GangCosts.h"

#include "translator/block/Markers.h"
#include "translator/block/WidenMemory.h"
#include "translator/support/HelperCalls.h"

#include <llvm/IR/Operator.h>

#include <cmath>

using namespace llvm;

namespace cuport::block {
namespace {

constexpr Cost kOperation{1, 0.3};
constexpr Cost kUniformOperation{0.3, 0.2};
constexpr Cost kDenseLoad{12, 0.4};
constexpr Cost kDenseStore{25, 0.5};
/// An address that is often contiguous when it runs, as a clamped or wrapped index is.
constexpr Cost kRegularAccess{20, 0.4};
constexpr Cost kAtomic{40, 2};
constexpr Cost kDivision{20, 5};
/// Most 64-bit indices are small, and divide as vectors. Products do not.
constexpr Cost kWideDivision{120, 8};
constexpr Cost kDivisionOfProduct{280, 8};
constexpr Cost kShortFunction{4, 1};
constexpr Cost kRealDivision{12, 3};
constexpr Cost kMathFunction{30, 15};
constexpr Cost kDivergentBranch{5, 6};
constexpr Cost kDivergentExit{8, 1.5};

bool isIrregular(const Value &value, const Divergence &divergence, unsigned depth) {
  if (divergence.shapeOf(value).isAffine) return false;
  const auto &instruction = cast<Instruction>(value);
  if (depth == 0 || instruction.mayReadFromMemory()) return true;
  if (instruction.getOpcode() == Instruction::Mul && !isa<Constant>(instruction.getOperand(1)))
    return true;
  return any_of(instruction.operand_values(), [&](const Value *each) {
    return isIrregular(*each, divergence, isa<PHINode>(value) ? depth / 2 : depth - 1);
  });
}

Cost arithmeticCostOf(const Instruction &instruction) {
  StringRef name = helperNameOf(instruction);
  if (!name.consume_back("_f32")) name.consume_back("_f64");
  auto has = [&](std::initializer_list<StringRef> words) {
    return any_of(words, [&](StringRef word) { return name.contains(word); });
  };
  if (instruction.getOpcode() == Instruction::FDiv || has({"sqrt", "divide", "reciprocal"}))
    return kRealDivision;
  if (name.empty() || has({"flush", "fabs", "copysign", "floor", "ceil", "trunc", "rint"}))
    return kOperation;
  return has({"_to", "f16", "fma", "fmin", "round", "_ones", "_zeros", "_bytes", "funnel"})
             ? kShortFunction
             : kMathFunction;
}

double latencyOf(const Instruction &instruction) {
  if (!helperNameOf(instruction).empty()) return std::max(arithmeticCostOf(instruction).gang, 3.0);
  if (instruction.isIntDivRem() || instruction.getOpcode() == Instruction::FDiv) return 12;
  if (isa<PHINode, GetElementPtrInst, SExtInst, ZExtInst, TruncInst>(instruction)) return 0;
  if (isa<LoadInst>(instruction)) return 5;
  return instruction.getType()->isFloatingPointTy() ? 4 : 1;
}

} // namespace

bool isShortArithmetic(const Instruction &instruction) {
  return !instruction.mayReadOrWriteMemory() && !instruction.mayHaveSideEffects() &&
         markerOf(instruction) == Marker::None &&
         (!isa<CallInst>(instruction) || !cast<CallInst>(instruction).isConvergent()) &&
         arithmeticCostOf(instruction).gang <= kShortFunction.gang;
}

double latencyOf(const Loop &loop, const FlowOrder &flow) {
  constexpr size_t kMaxPhis = 8;
  double longest = 0;
  size_t count = 0;
  for (const PHINode &phi : loop.getHeader()->phis()) {
    if (++count > kMaxPhis) break;
    DenseMap<const Value *, double> ready{{&phi, 0}};
    for (const BasicBlock *block :
         flow.blocks().slice(flow.indexOf(loop.getHeader()), loop.getNumBlocks()))
      for (const Instruction &each : *block)
        for (const Value *operand : each.operand_values())
          if (auto found = ready.find(operand); found != ready.end() && &each != &phi) {
            double time = found->second + latencyOf(each), &own = ready[&each];
            own = std::max(own, time);
          }
    longest = std::max(longest, ready.lookup(phi.getIncomingValueForBlock(loop.getLoopLatch())));
  }
  return longest;
}

bool isIrregular(const Value &value, const Divergence &divergence) {
  return isIrregular(value, divergence, 8);
}

Cost costOf(const Instruction &instruction, const Divergence &divergence) {
  if (const auto *branch = dyn_cast<BranchInst>(&instruction)) {
    if (branch->isUnconditional()) return {};
    if (divergence.shapeOf(*branch->getCondition()).isUniform()) return kUniformOperation;
    const Loop *loop = divergence.flow.loops.getLoopFor(branch->getParent());
    return loop && loop->isLoopExiting(branch->getParent()) ? kDivergentExit : kDivergentBranch;
  }
  if (const Value *address = getLoadStorePointerOperand(&instruction)) {
    Shape shape = divergence.shapeOf(*address);
    if (shape.isUniformInPart())
      return isa<StoreInst>(instruction) ? kContiguousAccess : kUniformOperation;
    if (MemoryWidener::isContiguous(instruction, divergence)) return kContiguousAccess;
    if (isDense(instruction, shape)) return isa<LoadInst>(instruction) ? kDenseLoad : kDenseStore;
    if (!shape.isAffine && !isIrregular(*address, divergence)) return kRegularAccess;
    return isa<LoadInst>(instruction) ? kGather : kScatter;
  }
  if (instruction.isAtomic()) return kAtomic;
  if (isa<PHINode>(instruction) || isGiven(instruction)) return {};
  if (!divergence.shapeOf(instruction).needsVector()) return kUniformOperation;
  if (instruction.isIntDivRem() && !isa<Constant>(instruction.getOperand(1))) {
    if (!instruction.getType()->isIntegerTy(64)) return kDivision;
    return isa<MulOperator>(instruction.getOperand(0)) ? kDivisionOfProduct : kWideDivision;
  }
  Cost cost = arithmeticCostOf(instruction);
  if (instruction.getType()->isDoubleTy()) cost.gang *= 2;
  return cost;
}

Cost costOf(BasicBlock &block, const Divergence &divergence) {
  Cost total;
  for (const Instruction &instruction : block) {
    Cost cost = costOf(instruction, divergence);
    total = {total.gang + cost.gang, total.lane + cost.lane};
  }
  for (const AccessRun &run : adjacentAccessesIn(block))
    for (const Instruction *access : drop_begin(run))
      total.gang -= std::max(costOf(*access, divergence).gang - kContiguousAccess.gang, 0.0);
  return total;
}

double gangCostOf(ArrayRef<BasicBlock *> blocks, const Divergence &divergence) {
  double total = 0;
  for (BasicBlock *block : blocks)
    total += std::pow(kIterations, divergence.flow.loops.getLoopDepth(block)) *
             costOf(*block, divergence).gang;
  return total;
}

} // namespace cuport::block
