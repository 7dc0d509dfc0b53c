#include "translator/block/SplitByQuotients.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/block/GangCosts.h"
#include "translator/block/Markers.h"
#include "translator/block/PassedValues.h"
#include "translator/block/Plan.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/support/Kernels.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <cmath>

using namespace llvm;

namespace cuport::block {
namespace {

using Factor = image::Bound::Factor;
using Blocks = SmallSetVector<BasicBlock *, 16>;

constexpr size_t kMaxSplits = 6;
constexpr int64_t kMaxStride = 4;
/// What finding a group of lanes costs, and running under its mask.
constexpr double kSplitCost = 12;
/// A divisor that no launch reveals is taken to be this large.
constexpr double kLikelyDivisor = 24;
/// Smaller gains are not worth the risk that the launch has to take another variant.
constexpr double kLargestLeastDivisor = 200;

bool isSigned(const Instruction &division) {
  return division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem;
}

bool isQuotient(const Instruction &division) {
  return division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::UDiv;
}

bool areSiblings(const Instruction &one, const Instruction &other) {
  return other.isIntDivRem() && isSigned(one) == isSigned(other) &&
         equal(one.operand_values(), other.operand_values());
}

bool canSplit(const Instruction &value, ShapeLookup shapeOf) {
  if (!value.isIntDivRem() || value.getType()->getIntegerBitWidth() < 32) return false;
  Shape dividend = shapeOf(*value.getOperand(0));
  const auto *fixed = dyn_cast<ConstantInt>(value.getOperand(1));
  return !dividend.needsVector() && dividend.stride > 0 && dividend.stride <= kMaxStride &&
         shapeOf(*value.getOperand(1)).isUniform() && !shapeOfOperation(value, shapeOf).isAffine &&
         (!fixed || fixed->getSExtValue() >= dividend.stride * kWarpSize);
}

std::optional<Shape> plainSeedOf(const Instruction &value, ShapeLookup shapeOf) {
  if (markerOf(value) == Marker::Saved) return Shape::varying();
  if (auto shape = shapeInSmallGrid(value, shapeOf)) return shape;
  return seedOf(Layout::WholeRows, value, shapeOf);
}

std::optional<Shape> splitSeedOf(const Instruction &value, ShapeLookup shapeOf) {
  if (auto shape = plainSeedOf(value, shapeOf); shape || !canSplit(value, shapeOf)) return shape;
  Shape dividend = shapeOf(*value.getOperand(0));
  return isQuotient(value) ? Shape::uniform() : Shape{true, dividend.stride, dividend.partStride};
}

/// About how large `value` is: the result, times the factors that it adds to `bound`.
double estimate(const Value &value, image::Bound &bound, unsigned depth = 6) {
  if (const auto *fixed = dyn_cast<ConstantInt>(&value)) return fixed->getValue().roundToDouble();
  uint32_t size = value.getType()->getIntegerBitWidth() / 8;
  auto add = [&](Factor factor) {
    bound.factors.push_back(factor);
    return 1.0;
  };
  if (const auto *parameter = dyn_cast<Argument>(&value))
    return asHiddenParameter(*parameter)
               ? kLikelyDivisor
               : add({Factor::Kind::Parameter, parameter->getArgNo(), 0, size});
  const auto *operation = dyn_cast<Instruction>(&value);
  if (!operation || depth == 0) return kLikelyDivisor;
  if (markerOf(value) == Marker::ParameterField)
    return add({Factor::Kind::Parameter, static_cast<uint32_t>(numberIn(*operation)),
                static_cast<uint32_t>(numberIn(*operation, 1)), size});
  if (operationOf(value) == GpuOperation::BlockSize)
    return add({Factor::Kind::BlockDim, axisOf(value)});
  auto operand = [&](unsigned index) {
    return estimate(*operation->getOperand(index), bound, depth - 1);
  };
  switch (operation->getOpcode()) {
  case Instruction::Mul: {
    double left = operand(0);
    return left * operand(1);
  }
  case Instruction::Add: return operand(isa<Constant>(operation->getOperand(0)));
  case Instruction::Select: return operand(isa<Constant>(operation->getOperand(1)) ? 2 : 1);
  case Instruction::SDiv:
  case Instruction::UDiv:
    return operand(0) / (isa<Constant>(operation->getOperand(1)) ? std::max(operand(1), 1.0) : 1);
  case Instruction::Sub:
  case Instruction::SExt:
  case Instruction::ZExt:
  case Instruction::Trunc: return operand(0);
  default: return kLikelyDivisor;
  }
}

/// Cuts the code so that `first` starts a piece with one way in and one way out, which holds all
/// `gaining` accesses that follow it in its loop. The piece's last block comes last.
std::optional<Blocks> cutOutScope(Instruction &first, ArrayRef<Instruction *> gaining) {
  BasicBlock *head = first.getParent()->splitBasicBlock(&first, "group");
  FlowOrder flow(*head->getParent());
  const Loop *level = flow.loops.getLoopFor(head);
  Instruction *last = nullptr;
  for (Instruction *access : gaining)
    if (flow.dominators.dominates(head, access->getParent()) && (!level || level->contains(access)))
      if (!last || (last->getParent() == access->getParent()
                        ? last->comesBefore(access)
                        : flow.indexOf(last->getParent()) < flow.indexOf(access->getParent())))
        last = access;
  if (!last) return std::nullopt;
  auto holdsLast = [&](BasicBlock *block) {
    return block == last->getParent() && !(block != head && flow.loops.isLoopHeader(block));
  };
  BasicBlock *end = head;
  while (end && !holdsLast(end) && flow.indexOf(end) <= flow.indexOf(last->getParent()))
    end = flow.meetingPointOf(end, level);
  if (!end) return std::nullopt;
  Blocks scope;
  if (head != end) scope.insert(head);
  for (size_t i = 0; i < scope.size(); ++i)
    for (BasicBlock *next : successors(scope[i]))
      if (next != end) scope.insert(next);
  if (!all_of(scope, [&](BasicBlock *each) { return flow.dominators.dominates(head, each); }))
    return std::nullopt;
  if (holdsLast(end)) {
    end->splitBasicBlock(last->getNextNode(), "groups.end");
  } else {
    Blocks sources;
    for (BasicBlock *source : predecessors(end))
      if (scope.contains(source)) sources.insert(source);
    end = SplitBlockPredecessors(end, sources.getArrayRef(), ".group");
  }
  scope.insert(end);
  for (BasicBlock *block : scope)
    if (any_of(*block, needsWholeGang)) return std::nullopt;
  if (passesValues(scope.getArrayRef(), nullptr, isWorkerLocal)) return std::nullopt;
  return scope;
}

/// A value that leaves the loop over groups is a vector, so what need not be in it moves ahead.
bool hoist(Value &value, const Blocks &scope, Instruction &before, unsigned depth = 8) {
  auto *instruction = dyn_cast<Instruction>(&value);
  if (!instruction || !scope.contains(instruction->getParent())) return true;
  if (depth == 0 || instruction->isIntDivRem() || instruction->mayReadOrWriteMemory() ||
      !(isGiven(value) || isSafeToSpeculativelyExecute(instruction)) ||
      !all_of(instruction->operand_values(),
              [&](Value *each) { return hoist(*each, scope, before, depth - 1); }))
    return false;
  instruction->moveBefore(&before);
  return true;
}

SmallVector<Instruction *> valuesLeaving(const Blocks &scope) {
  SmallVector<Instruction *> leaving;
  for (BasicBlock *block : scope)
    for (Instruction &value : *block)
      if (any_of(value.users(),
                 [&](User *user) { return !scope.contains(cast<Instruction>(user)->getParent()); }))
        leaving.push_back(&value);
  return leaving;
}

/// Replaces `division` and its siblings. Returns whether a lane has the first lane's quotient.
Value *divideOnce(Emitter &emit, Instruction &division) {
  Term dividend = emit(division.getOperand(0)), divisor = emit(division.getOperand(1));
  Term first = emit(mark(emit, Marker::Leading, dividend.type(), {dividend}));
  bool hasSign = isSigned(division);
  Term quotient = first.apply(hasSign ? Instruction::SDiv : Instruction::UDiv, divisor);
  Term rest = first.apply(hasSign ? Instruction::SRem : Instruction::URem, divisor);
  // The dividend must not wrap in the group. Unless the numbers are positive, each lane is alone.
  Term room = (divisor - rest).min(~first & (hasSign ? maxIntN(first.bits()) : -1));
  Term isAlone = (divisor == 0) | (room == 0);
  if (hasSign) isAlone = (first | divisor).isNegative() | isAlone;
  room = isAlone.choose(room.like(1), room);
  Term step = dividend - first;
  Term remainder = rest + step;
  Term isInGroup = step < room;

  DominatorTree dominators(*division.getFunction());
  SmallVector<Instruction *> siblings;
  for (Instruction &other : instructions(*division.getFunction()))
    if (areSiblings(division, other) &&
        (&other == &division || dominators.dominates(&division, &other)))
      siblings.push_back(&other);
  for (Instruction *sibling : siblings)
    replace(*sibling, isQuotient(*sibling) ? quotient : remainder);
  return isInGroup;
}

/// do { if (in the first lane's group) scope } while (not in it)
void loopOverGroups(Instruction &division, const Blocks &scope) {
  BasicBlock *body = scope.front(), *end = scope.back(), *before = body->getSinglePredecessor();
  for (Instruction *value : valuesLeaving(scope)) hoist(*value, scope, *before->getTerminator());
  BasicBlock *header = before->splitBasicBlock(before->getTerminator(), "groups");
  Emitter emit(*header->getTerminator());
  emit.SetCurrentDebugLocation(division.getDebugLoc());
  Value *isInGroup = divideOnce(emit, division);
  SmallVector<Instruction *> leaving = valuesLeaving(scope);
  BasicBlock *latch = end->splitBasicBlock(end->getTerminator(), "groups.next");
  ReplaceInstWithInst(header->getTerminator(), BranchInst::Create(body, latch, isInGroup));
  ReplaceInstWithInst(latch->getTerminator(),
                      BranchInst::Create(latch->getSingleSuccessor(), header, isInGroup));
  for (Instruction *value : leaving) {
    PHINode *kept = PHINode::Create(value->getType(), 2, value->getName(), latch->begin());
    value->replaceUsesWithIf(kept, [&](Use &use) {
      return !scope.contains(cast<Instruction>(use.getUser())->getParent());
    });
    kept->addIncoming(value, end);
    kept->addIncoming(Constant::getNullValue(value->getType()), header);
  }
}

struct Choice {
  SmallVector<Instruction *> divisions;
  SmallVector<Instruction *> gaining;
  std::vector<image::Bound> bounds;
};

Choice choose(Function &region) {
  Divergence plain(region, plainSeedOf), split(region, splitSeedOf);
  auto shapeOf = [&](const Value &value) { return split.shapeOf(value); };
  Choice choice;
  for (BasicBlock *block : split.flow.blocks())
    for (Instruction &each : *block) {
      if (!plain.shapeOf(each).isAffine && canSplit(each, shapeOf) &&
          none_of(choice.divisions, [&](const Instruction *earlier) {
            return areSiblings(*earlier, each) && split.flow.dominators.dominates(earlier, &each);
          }))
        choice.divisions.push_back(&each);
      if (isa<LoadInst, StoreInst>(each) && costOf(each, split).gang < costOf(each, plain).gang)
        choice.gaining.push_back(&each);
    }
  if (choice.gaining.empty() || choice.divisions.empty() || choice.divisions.size() > kMaxSplits)
    return {};

  unsigned first = split.flow.indexOf(choice.divisions.front()->getParent());
  unsigned last = split.flow.indexOf(choice.gaining.back()->getParent());
  if (last < first) return {};
  ArrayRef<BasicBlock *> all = split.flow.blocks();
  double gain = gangCostOf(all, plain) - gangCostOf(all, split), pass = 0;
  for (const Instruction *division : choice.divisions)
    pass +=
        kSplitCost * std::pow(kIterations, split.flow.loops.getLoopDepth(division->getParent()));
  gain -= pass;
  pass += gangCostOf(all.slice(first, last - first + 1), split);
  for (const Instruction *division : choice.divisions) {
    // A gang takes one more pass for each multiple of the divisor in it.
    auto span = static_cast<double>(shapeOf(*division->getOperand(0)).stride * kWarpSize);
    image::Bound bound;
    double least = gain > 0 ? span * pass / gain : HUGE_VAL;
    double scale = estimate(*division->getOperand(1), bound);
    if (least > (bound.factors.empty() ? scale : kLargestLeastDivisor) || scale <= 0) return {};
    bound.least = std::lround(least / scale);
    if (!bound.factors.empty()) choice.bounds.push_back(std::move(bound));
  }
  return choice;
}

} // namespace

bool splitByQuotients(Function &region, std::vector<image::Bound> &bounds) {
  if (none_of(instructions(region), [](const Instruction &each) { return each.isIntDivRem(); }))
    return false;
  Choice choice = choose(region);
  bool hasSplit = false;
  // Later ones first, so that the scope of an earlier one holds their loops whole.
  for (Instruction *division : reverse(choice.divisions)) {
    if (std::optional<Blocks> scope = cutOutScope(*division, choice.gaining)) {
      loopOverGroups(*division, *scope);
      hasSplit = true;
    }
    normalizeFlow(region);
  }
  if (hasSplit) append_range(bounds, choice.bounds);
  return hasSplit;
}

} // namespace cuport::block
