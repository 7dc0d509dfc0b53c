#include "translator/block/WidenFlow.h"

#include "translator/block/GangCosts.h"
#include "translator/block/RunPerLane.h"
#include "translator/support/Kernels.h"

#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace cuport::block {
namespace {

/// How many copies for a full mask may enclose each other; each adds a masked copy of its code.
constexpr unsigned kMaxNestedCopies = 3;
/// Larger code gets no copy for a full mask, since drivers take long enough over one.
constexpr size_t kMaxCopiedSize = 4000;

/// The instructions of a region that may have a second copy, for gangs with few active lanes.
constexpr size_t kMaxScalarCopies = 2500;
/// A cheaper side of a branch, or round of a loop, gains less than the choice costs.
constexpr double kLeastCostOfSide = 120;
constexpr double kLeastCostOfRound = 50;
/// With so many lanes at a time, vectors would gain too little to keep a copy for them.
constexpr unsigned kNearlyAllLanes = 22;

struct Mask {
  Value *lanes = nullptr;
  unsigned copiesLeft = 0;  ///< Zero where the mask is known not to be full.
  bool mayComeLate = false; ///< Other lanes may have arrived already wherever these go.
};

class FlowWidener {
public:
  FlowWidener(GangValues &values, LaneArrays &arrays, const Divergence &divergence,
              InstructionWidener widen, const Turn &turn)
      : values(values), emit(values.emit), arrays(arrays), divergence(divergence),
        flow(divergence.flow), widen(widen), turn(turn) {
    for (BasicBlock *block : drop_begin(flow.blocks())) adopt(block);
  }

  void runRegion(Mask mask) {
    if (turn.turns.loop) regionEnd = emit.splitBlock("turn.end");
    enter(flow.blocks().front(), nullptr, mask);
    if (regionEnd) emit.moveTo(regionEnd->front());
  }

private:
  /// Emits `block` and all that it dominates in `level`, with a copy for a full mask if that pays.
  void enter(BasicBlock *block, const Loop *level, Mask mask) {
    if (isa<Constant>(mask.lanes) || mask.copiesLeft == 0 || !gainsFromFullMask(block, level))
      return run(block, level, mask);
    branch(
        emit(mask.lanes) == UINT32_MAX,
        [&] { run(block, level, {emit.i32(UINT32_MAX), mask.copiesLeft - 1}); },
        [&] { run(block, level, {mask.lanes, 0}); });
  }

  /// A block of some level, or an inner loop, which counts there as one step.
  using Step = std::pair<const BasicBlock *, const Loop *>;

  /// The lanes that have reached a block before its turn.
  struct Arrivals {
    Value *lanes = nullptr;
    Value *isReached = nullptr;
    const Value *ownersMask = nullptr;
    bool isAllOrNone = true;
    const BasicBlock *firstSource = nullptr;
  };

  struct OpenLoop {
    BasicBlock *top = nullptr;
    BasicBlock *after = nullptr;
    Value *nextLanes = nullptr; ///< Of a divergent loop.
  };

  const Loop *levelOf(const BasicBlock *block) const {
    const Loop *loop = flow.loops.getLoopFor(block);
    return flow.loops.isLoopHeader(block) ? loop->getParentLoop() : loop;
  }

  /// Files `block` under the step that dominates it.
  void adopt(BasicBlock *block) {
    const Loop *level = levelOf(block);
    BasicBlock *owner = flow.dominators.getNode(block)->getIDom()->getBlock();
    bool isInLevel = flow.loops.getLoopFor(owner) == level;
    for (const Loop *loop = flow.loops.getLoopFor(owner); loop != level;
         loop = loop->getParentLoop())
      owner = loop->getHeader();
    if (isInLevel && block->getSinglePredecessor() && !owner->getSingleSuccessor())
      arms.insert(block);
    else
      followers[{owner, level}].push_back(block);
  }

  bool gainsFromFullMask(BasicBlock *block, const Loop *level) const {
    size_t size = 0;
    bool gains = false;
    SmallVector<std::pair<const DomTreeNode *, bool>> pending{
        {flow.dominators.getNode(block), true}};
    while (!pending.empty() && size <= kMaxCopiedSize) {
      auto [node, hasSameLanes] = pending.pop_back_val();
      const BasicBlock *current = node->getBlock();
      if (level && !level->contains(current)) continue;
      size += current->size();
      const Loop *loop = flow.loops.getLoopFor(current);
      bool keepsLanes = hasSameLanes && (loop == level || !divergence.isDivergent(loop));
      gains |= keepsLanes && any_of(*current, [&](const Instruction &each) {
                 const Value *address = getLoadStorePointerOperand(&each);
                 return address && divergence.shapeOf(*address).stride != 0;
               });
      for (const DomTreeNode *child : node->children())
        pending.emplace_back(
            child, hasSameLanes && !(arms.contains(child->getBlock()) && isDivergent(*current)));
    }
    return gains && size <= kMaxCopiedSize;
  }

  bool isDivergent(const BasicBlock &block) const {
    const auto *jump = dyn_cast<BranchInst>(block.getTerminator());
    return jump && jump->isConditional() && !divergence.shapeOf(*jump->getCondition()).isUniform();
  }

  void branch(Value *condition, function_ref<void()> whenTrue, function_ref<void()> whenFalse) {
    if (auto *known = dyn_cast<ConstantInt>(condition))
      return known->isOne() ? whenTrue() : whenFalse();
    BasicBlock *after = emit.splitBlock("end");
    emit.ifThen(condition, [&] {
      whenTrue();
      jumpTo(emit, after);
    });
    whenFalse();
    emit.moveTo(after->front());
  }

  ArrayRef<Value *> variablesOf(const PHINode &phi) {
    auto [entry, isNew] = phiVariables.try_emplace(&phi);
    if (isNew)
      for (Type *type : values.componentTypesOf(phi.getType(), values.shapeOf(phi)))
        entry->second.push_back(emit.variable(type, phi.getName()));
    return entry->second;
  }

  static Term read(Emitter &emit, Value *variable) {
    return emit(variable).load(cast<AllocaInst>(variable)->getAllocatedType());
  }

  void expect(BasicBlock *block, Mask mask) {
    Arrivals &fresh = arrivals[block] = {emit.variable(emit.getInt32Ty(), "lanes"),
                                         emit.variable(emit.getInt1Ty(), "reached"), mask.lanes};
    emit(fresh.lanes).store(emit.i32(0));
    emit(fresh.isReached).store(emit.getFalse());
    forgetPhis(block);
  }

  /// Otherwise old values would seem to live on around a loop.
  void forgetPhis(BasicBlock *block) {
    for (const PHINode &phi : block->phis())
      for (Value *variable : variablesOf(phi))
        emit(variable).store(PoisonValue::get(cast<AllocaInst>(variable)->getAllocatedType()));
  }

  /// With `keptBy`, lanes outside that mask keep their values.
  void assignPhis(BasicBlock *from, BasicBlock *to, Value *keptBy) {
    for (PHINode &phi : to->phis()) {
      Shape shape = values.shapeOf(phi);
      auto components = values.componentsOf(*phi.getIncomingValueForBlock(from), shape);
      for (auto [part, variable] : enumerate(variablesOf(phi))) {
        Value *value = components[part];
        if (keptBy && !shape.isAffine)
          value = values.maskVector(keptBy, part).choose(value, read(emit, variable));
        emit(variable).store(value);
      }
    }
  }

  void arrive(BasicBlock *from, BasicBlock *to, const Loop *loop, Mask mask) {
    Arrivals &own = arrivals[to];
    bool leavesLoop = loop && !loop->contains(to), isJoin = divergence.isJoin(to);
    if (!own.firstSource) own.firstSource = from;
    bool isAlone = !isJoin || GangValues::isFull(mask.lanes) ||
                   (own.firstSource == from && !leavesLoop && !mask.mayComeLate);
    assignPhis(from, to, isAlone ? nullptr : mask.lanes);
    own.isAllOrNone &= mask.lanes == own.ownersMask;
    emit(own.lanes).store(isJoin ? read(emit, own.lanes) | mask.lanes : emit(mask.lanes));
    emit(own.isReached).store(emit.getTrue());
    // Where all lanes leave a loop together, none is left to run the rest of it.
    BasicBlock *after = nullptr;
    for (; loop && !loop->contains(to) && !divergence.isDivergent(loop);
         loop = loop->getParentLoop())
      after = openLoops.at(loop).after;
    if (after) jumpTo(emit, after);
  }

  void runEachLane(const Piece &piece, Mask mask) {
    const Loop *level = flow.loops.getLoopFor(piece.predecessor);
    readPhis(piece.blocks.front());
    for (const PieceExit &exit : runPerLane(values, arrays, piece, mask.lanes, widen))
      emit.ifThen(emit(exit.mask) != 0, [&] {
        follow(exit.from, exit.to, level, {exit.mask, mask.copiesLeft, mask.mayComeLate});
      });
  }

  /// Whether `piece` gets a second copy, to run whenever few lanes are active.
  bool getsScalarCopy(const std::optional<Piece> &piece, double leastCost) {
    if (!piece || piece->mostLanes == 0 || piece->gangCost < leastCost ||
        piece->size > scalarCopiesLeft)
      return false;
    scalarCopiesLeft -= piece->size;
    return true;
  }

  Term areTooManyFor(const Piece &piece, Value *lanes) {
    return emit.intrinsic(Intrinsic::ctpop, emit.getInt32Ty(), {lanes}) > piece.mostLanes;
  }

  /// Whether just one lane gives this outcome, as at `threadIdx.x == 0`.
  bool holdsForOneLane(const Value &condition, bool outcome) const {
    using namespace PatternMatch;
    const Value *left = nullptr, *right = nullptr;
    if (outcome ? match(&condition, m_LogicalAnd(m_Value(left), m_Value(right)))
                : match(&condition, m_LogicalOr(m_Value(left), m_Value(right))))
      return (left->hasOneUse() && holdsForOneLane(*left, outcome)) ||
             (right->hasOneUse() && holdsForOneLane(*right, outcome));
    const auto *compare = dyn_cast<ICmpInst>(&condition);
    if (!compare || compare->getPredicate() != (outcome ? CmpInst::ICMP_EQ : CmpInst::ICMP_NE))
      return false;
    Shape first = divergence.shapeOf(*compare->getOperand(0)),
          second = divergence.shapeOf(*compare->getOperand(1));
    return first.isAffine && second.isAffine && first.stride != second.stride;
  }

  void runDivergentArm(BasicBlock *from, BasicBlock *arm, const Loop *level, Mask mask) {
    const auto *jump = cast<BranchInst>(from->getTerminator());
    const Value &condition = *jump->getCondition();
    std::optional<Piece> piece = pieceFrom(from, arm, level, divergence);
    bool isForOne = holdsForOneLane(condition, jump->getSuccessor(0) == arm);
    if (piece && piece->mostLanes >= (isForOne ? 1 : kNearlyAllLanes))
      return runEachLane(*piece, mask);
    if (!isIrregular(condition, divergence) || !getsScalarCopy(piece, kLeastCostOfSide))
      return enter(arm, level, mask);
    branch(
        areTooManyFor(*piece, mask.lanes), [&] { enter(arm, level, mask); },
        [&] { runEachLane(*piece, {mask.lanes, 0, true}); });
  }

  void follow(BasicBlock *from, BasicBlock *to, const Loop *level, Mask mask) {
    if (arms.contains(to)) {
      assignPhis(from, to, nullptr);
      return isDivergent(*from) ? runDivergentArm(from, to, level, mask) : run(to, level, mask);
    }
    if (!level || to != level->getHeader()) return arrive(from, to, level, mask);
    assignPhis(from, to, nullptr);
    if (Value *next = openLoops.at(level).nextLanes) return emit(next).store(mask.lanes);
    jumpTo(emit, openLoops.at(level).top);
  }

  void readPhis(BasicBlock *block) {
    for (PHINode &phi : block->phis())
      values.setComponents(phi,
                           to_vector(map_range(variablesOf(phi), [&](Value *variable) -> Value * {
                             return read(emit, variable);
                           })));
  }

  void runBlock(BasicBlock *block, const Loop *level, Mask mask) {
    readPhis(block);
    if (flow.loops.isLoopHeader(block)) forgetPhis(block);
    for (Instruction &instruction :
         make_range(block->getFirstNonPHIIt(), block->getTerminator()->getIterator())) {
      emit.SetCurrentDebugLocation(instruction.getDebugLoc());
      widen(instruction, mask.lanes);
    }
    auto *jump = dyn_cast<BranchInst>(block->getTerminator());
    if (!jump) return;
    BasicBlock *first = jump->getSuccessor(0);
    if (jump->isUnconditional()) return follow(block, first, level, mask);
    BasicBlock *second = jump->getSuccessor(1);
    if (!isDivergent(*block))
      return branch(
          values.base(*jump->getCondition()), [&] { follow(block, first, level, mask); },
          [&] { follow(block, second, level, mask); });
    Term taken = values.bitsOf(*jump->getCondition()) & mask.lanes, rest = taken ^ mask.lanes;
    std::array sides{std::pair(first, taken), std::pair(second, rest)};
    for (auto [target, lanes] : sides)
      emit.ifThen(lanes != 0, [&] { follow(block, target, level, {lanes, mask.copiesLeft}); });
  }

  /// Returns the variable that counts the rounds.
  Value *beginTurn(const Loop &loop) {
    emit.ifThen(turn.resumes, [&] {
      for (const PHINode &phi : loop.getHeader()->phis()) turn.move(phi, variablesOf(phi), false);
    });
    Term rounds = emit.variable(emit.getInt32Ty(), "rounds");
    rounds.store(emit.i32(turn.turns.rounds));
    return rounds;
  }

  void countRound(const Loop &loop, Value *rounds, Term hasAllLanes) {
    Term left = read(emit, rounds);
    emit(rounds).store(left - 1);
    emit.ifThen((left == 0) & hasAllLanes, [&] {
      for (const PHINode &phi : loop.getHeader()->phis()) turn.move(phi, variablesOf(phi), true);
      turn.askForAnother();
      jumpTo(emit, regionEnd);
    });
  }

  /// Whether the lanes leave `loop` within a round of each other, as they do a grid-stride loop.
  bool endsAtOnce(const Loop &loop) const {
    return all_of(loop.blocks(), [&](const BasicBlock *block) {
      if (!loop.isLoopExiting(block) || !isDivergent(*block)) return true;
      const auto *test =
          dyn_cast<ICmpInst>(cast<BranchInst>(block->getTerminator())->getCondition());
      return test && all_of(test->operand_values(),
                            [&](const Value *each) { return divergence.shapeOf(*each).isAffine; });
    });
  }

  void runLoop(const Loop &loop, Mask mask) {
    bool isDivergent = divergence.isDivergent(&loop);
    BasicBlock *preheader = loop.getLoopPreheader();
    std::optional<Piece> piece =
        isDivergent ? pieceFrom(preheader, loop.getHeader(), &loop, divergence) : std::nullopt;
    if (piece && piece->mostLanes >= (endsAtOnce(loop) ? kNearlyAllLanes : kWarpSize / 2))
      return runEachLane(*piece, mask);
    if (endsAtOnce(loop) || !getsScalarCopy(piece, kIterations * kLeastCostOfRound)) piece.reset();
    Value *next = nullptr;
    if (isDivergent) {
      next = emit.variable(emit.getInt32Ty(), "looping");
      emit(next).store(mask.lanes);
    }
    Value *rounds = &loop == turn.turns.loop ? beginTurn(loop) : nullptr;
    BasicBlock *after = emit.splitBlock("loop.end"), *top = emit.splitBlock("loop");
    emit.moveTo(top->front());
    if (rounds)
      countRound(loop, rounds, next ? read(emit, next) == mask.lanes : emit(emit.getTrue()));
    openLoops[&loop] = {top, after, next};
    if (isDivergent) {
      Term lanes = read(emit, next);
      auto runRound = [&] {
        emit(next).store(emit.i32(0));
        enter(loop.getHeader(), &loop, {lanes, mask.copiesLeft});
        emit.ifThen(read(emit, next) != 0, [&] { jumpTo(emit, top); });
      };
      if (piece)
        branch(areTooManyFor(*piece, lanes), runRound,
               [&] { runEachLane(*piece, {lanes, 0, true}); });
      else
        runRound();
    } else {
      run(loop.getHeader(), &loop, mask);
    }
    emit.moveTo(after->front());
  }

  void run(BasicBlock *block, const Loop *level, Mask mask) {
    while (block) {
      SmallVector<BasicBlock *> later = followers.lookup({block, level});
      for (BasicBlock *follower : later) expect(follower, mask);
      if (const Loop *inner = flow.loops.getLoopFor(block); inner != level)
        runLoop(*inner, mask);
      else
        runBlock(block, level, mask);
      bool meets = !later.empty() && later.back() == flow.meetingPointOf(block, level);
      block = meets ? later.pop_back_val() : nullptr;
      for (BasicBlock *follower : later) {
        Arrivals own = arrivals[follower];
        emit.ifThen(read(emit, own.isReached), [&] {
          if (own.isAllOrNone) return run(follower, level, mask);
          enter(follower, level, {read(emit, own.lanes), mask.copiesLeft});
        });
      }
    }
  }

  GangValues &values;
  Emitter &emit;
  LaneArrays &arrays;
  const Divergence &divergence;
  const FlowOrder &flow;
  InstructionWidener widen;
  const Turn &turn;
  BasicBlock *regionEnd = nullptr;
  size_t scalarCopiesLeft = kMaxScalarCopies;
  DenseSet<const BasicBlock *> arms; ///< Reached only by one side of a branch.
  DenseMap<Step, SmallVector<BasicBlock *>> followers;
  DenseMap<const BasicBlock *, Arrivals> arrivals;
  DenseMap<const Loop *, OpenLoop> openLoops;
  DenseMap<const PHINode *, SmallVector<Value *, 4>> phiVariables;
};

} // namespace

void jumpTo(Emitter &emit, BasicBlock *target) {
  BasicBlock *rest = emit.splitBlock("dead");
  emit.GetInsertBlock()->getTerminator()->setSuccessor(0, target);
  emit.moveTo(rest->front());
}

void widenFlow(GangValues &values, LaneArrays &arrays, const Divergence &divergence, Value *mask,
               bool copiesForFullMasks, InstructionWidener widen, const Turn &turn) {
  bool isPartial = isa<Constant>(mask) && !GangValues::isFull(mask);
  FlowWidener(values, arrays, divergence, widen, turn)
      .runRegion({mask, isPartial || !copiesForFullMasks ? 0 : kMaxNestedCopies});
}

} // namespace cuport::block
