#include "translator/block/CountWindows.h"

#include "translator/analyze/PointerUses.h"
#include "translator/block/Plan.h"
#include "translator/lower/builder/Emitter.h"

using namespace llvm;

namespace cuport::block {
namespace {

constexpr unsigned kMaxDepth = 8;

class Windows {
public:
  explicit Windows(Function &kernel) : shapes(shapesInWholeRows(kernel)) {}

  void run() {
    SmallVector<ICmpInst *> tests;
    for (const Loop *loop : shapes.flow.loops.getLoopsInPreorder())
      for (BasicBlock *block : loop->blocks())
        if (shapes.flow.loops.getLoopFor(block) == loop && loop->isLoopExiting(block))
          if (auto *test = dyn_cast<ICmpInst>(block->getTerminator()->getOperand(0));
              test && isWindow(*test))
            tests.push_back(test);
    for (ICmpInst *test : tests) {
      Value *left = distanceOf(*test->getOperand(0));
      Value *right = distanceOf(*test->getOperand(1));
      test->setOperand(0, left);
      test->setOperand(1, right);
    }
  }

private:
  bool isUniform(const Value *value) const { return shapes.shapeOf(*value).isUniform(); }

  /// The operand to which `value` adds the same in all lanes, with no overflow.
  Use *movedBy(Value &value) const {
    auto *sum = dyn_cast<BinaryOperator>(&value);
    if (!sum || !is_contained({Instruction::Add, Instruction::Sub}, sum->getOpcode()) ||
        !sum->hasNoSignedWrap())
      return nullptr;
    if (isUniform(sum->getOperand(1))) return &sum->getOperandUse(0);
    return sum->isCommutative() && isUniform(sum->getOperand(0)) ? &sum->getOperandUse(1) : nullptr;
  }

  /// The first value of a counter that moves so.
  Use *startOf(Value &value) const {
    auto *phi = dyn_cast<PHINode>(&value);
    if (!phi || !shapes.flow.loops.isLoopHeader(phi->getParent())) return nullptr;
    const Loop &loop = *shapes.flow.loops.getLoopFor(phi->getParent());
    Use *moved = movedBy(*phi->getIncomingValueForBlock(loop.getLoopLatch()));
    return moved && *moved == phi
               ? &phi->getOperandUse(phi->getBasicBlockIndex(loop.getLoopPreheader()))
               : nullptr;
  }

  Use *sourceOf(Value &value) const {
    return isa<PHINode>(value) ? startOf(value) : movedBy(value);
  }

  Value &centreOf(Value &value, unsigned depth = kMaxDepth) const {
    Use *source = sourceOf(value);
    return source && depth > 0 ? centreOf(**source, depth - 1) : value;
  }

  bool isWindow(ICmpInst &test) const {
    if (test.isUnsigned() || !test.getOperand(0)->getType()->isIntegerTy(32) || isUniform(&test))
      return false;
    Value &centre = centreOf(*test.getOperand(0));
    return !sourceOf(centre) && !isUniform(&centre) &&
           isSameComputation(centre, centreOf(*test.getOperand(1)));
  }

  /// `value` less its centre, in 64 bits.
  Value *distanceOf(Value &value) {
    Type *wide = Type::getInt64Ty(value.getContext());
    Use *source = sourceOf(value);
    if (!source) return ConstantInt::get(wide, 0);
    if (Value *known = distances.lookup(&value)) return known;
    if (auto *phi = dyn_cast<PHINode>(&value)) {
      PHINode *distance = PHINode::Create(wide, 2, "distance", phi->getIterator());
      distances[phi] = distance;
      for (auto [incoming, block] : zip(phi->incoming_values(), phi->blocks()))
        distance->addIncoming(distanceOf(*incoming), block);
      return distance;
    }
    Value *before = distanceOf(**source);
    if (Value *known = distances.lookup(&value)) return known;
    auto &sum = cast<BinaryOperator>(value);
    Emitter emit(sum);
    Term step = emit(sum.getOperand(1 - source->getOperandNo())).resize(64, /*isSigned=*/true);
    return distances[&value] = emit(before).apply(sum.getOpcode(), step);
  }

  Divergence shapes;
  DenseMap<const Value *, Value *> distances;
};

} // namespace

void countWindows(Function &kernel) {
  normalizeFlow(kernel);
  Windows(kernel).run();
}

} // namespace cuport::block
