#include "translator/block/SimplifyThread.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/block/Plan.h"
#include "translator/lower/PromoteLocals.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/Kernels.h"
#include "translator/support/StandardPasses.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace cuport::block {
namespace {

/// A larger loop is left as it is even if it holds a shuffle.
constexpr size_t kMaxUnrolledLoopSize = 100;

constexpr size_t kMaxRowLoopSize = 40;

void boundIndices(Function &kernel) {
  for (CallInst *call : instructionsOf<CallInst>(kernel)) {
    uint64_t end = 0;
    switch (operationOf(*call)) {
    case GpuOperation::ThreadIndex: end = kMaxBlockThreads; break;
    case GpuOperation::BlockSize: end = kMaxBlockThreads + 1; break;
    case GpuOperation::LaneIndex: end = kWarpSize; break;
    case GpuOperation::BlockIndex:
    case GpuOperation::GridSize: end = axisOf(*call) == 0 ? uint64_t{1} << 31 : 1 << 16; break;
    default: continue;
    }
    call->setMetadata(LLVMContext::MD_range,
                      MDBuilder(kernel.getContext()).createRange(APInt(32, 0), APInt(32, end)));
  }
}

/// Shapes are known through unsigned division, and through addition but not `|`.
void preferUnsigned(Function &kernel) {
  SimplifyQuery query(kernel.getDataLayout());
  for (BinaryOperator *operation : instructionsOf<BinaryOperator>(kernel)) {
    Value *left = operation->getOperand(0), *right = operation->getOperand(1);
    Instruction::BinaryOps opcode = operation->getOpcode();
    Emitter emit(*operation);
    if (opcode == Instruction::Or && !operation->getType()->isIntegerTy(1) &&
        haveNoCommonBitsSet(left, right, query))
      replace(*operation, emit.CreateAdd(left, right));
    if ((opcode == Instruction::SDiv || opcode == Instruction::SRem) &&
        isKnownNonNegative(left, query) && isKnownNonNegative(right, query))
      replace(*operation, opcode == Instruction::SDiv ? emit.CreateUDiv(left, right)
                                                      : emit.CreateURem(left, right));
  }
}

void setHint(Loop &loop, ArrayRef<Metadata *> hint) {
  LLVMContext &context = loop.getHeader()->getContext();
  loop.setLoopID(
      makePostTransformationMetadata(context, nullptr, {}, {MDNode::get(context, hint)}));
}

/// Tells LLVM that no parameter points into shared memory, which generic pointers hide from it.
void separateSharedMemory(Function &kernel) {
  MDBuilder builder(kernel.getContext());
  MDNode *shared =
      MDNode::get(kernel.getContext(),
                  builder.createAnonymousAliasScope(builder.createAnonymousAliasScopeDomain()));
  for (Instruction &access : instructions(kernel)) {
    if (!isa<LoadInst, StoreInst>(access)) continue;
    SmallVector<const Value *> objects;
    getUnderlyingObjects(getLoadStorePointerOperand(&access), objects, nullptr, 0);
    if (all_of(objects, [](const Value *each) { return isPointerInto(*each, kSharedSpace); }))
      access.setMetadata(LLVMContext::MD_alias_scope, shared);
    else if (all_of(objects, [](const Value *each) {
               return isa<Argument>(each) && !isPointerInto(*each, kSharedSpace);
             }))
      access.setMetadata(LLVMContext::MD_noalias, shared);
  }
}

/// Across a barrier a hoisted value would have to be saved, which costs more than computing it.
void hoistInvariants(Function &kernel) {
  separateSharedMemory(kernel);
  runStandardPasses(kernel, "loop(loop-rotate)");
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder())
    if (hasBarrier(*loop))
      setHint(*loop, {MDString::get(kernel.getContext(), "llvm.licm.disable")});
  runStandardPasses(kernel, "loop-mssa(licm),early-cse<memssa>,simplifycfg");
}

/// Where each lane walks along a row of its own, a cache line's worth of iterations can load rows
/// whole. The order of a thread's arithmetic stays as it is.
void unrollRowLoops(Function &kernel) {
  normalizeFlow(kernel);
  Divergence divergence(kernel, [](const Instruction &value, ShapeLookup shapeOf) {
    return seedOf(Layout::WholeRows, value, shapeOf);
  });
  TargetLibraryInfoImpl noLibrary;
  TargetLibraryInfo library(noLibrary);
  AssumptionCache assumptions(kernel);
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  ScalarEvolution evolution(kernel, library, assumptions, dominators, loops);
  bool hasAny = false;
  for (Loop *loop : loops.getLoopsInPreorder()) {
    BasicBlock &body = *loop->getHeader();
    uint64_t widest = 0;
    for (Instruction &instruction : body) {
      auto *load = dyn_cast<LoadInst>(&instruction);
      if (!load) continue;
      uint64_t size = kernel.getDataLayout().getTypeStoreSize(load->getType());
      const auto *walk = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(load->getPointerOperand()));
      Shape shape = divergence.shapeOf(*load->getPointerOperand());
      if (walk && walk->getLoop() == loop && (!shape.isAffine || shape.stride >= kCacheLine) &&
          walk->getStepRecurrence(evolution) == evolution.getConstant(APInt(64, size)))
        widest = std::max(widest, size);
    }
    bool isWorthIt =
        widest > 0 && loop->getNumBlocks() == 1 && body.size() <= kMaxRowLoopSize &&
        !divergence.isDivergent(divergence.flow.loops.getLoopFor(&body)) &&
        none_of(body, [](const Instruction &each) { return each.mayHaveSideEffects(); });
    hasAny |= isWorthIt;
    LLVMContext &context = kernel.getContext();
    if (isWorthIt)
      setHint(*loop, {MDString::get(context, "llvm.loop.unroll.count"),
                      ConstantAsMetadata::get(
                          ConstantInt::get(Type::getInt32Ty(context),
                                           std::min<uint64_t>(kCacheLine / widest, kPartLanes)))});
    else
      setHint(*loop, {MDString::get(context, "llvm.loop.unroll.disable")});
  }
  if (hasAny) runStandardPasses(kernel, "loop-unroll<runtime>,simplifycfg");
}

void unrollShuffleLoops(Function &kernel) {
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  LLVMContext &context = kernel.getContext();
  for (Loop *loop : loops.getLoopsInPreorder()) {
    size_t size = 0;
    bool hasShuffle = false, halves = false;
    for (const BasicBlock *block : loop->blocks())
      for (const Instruction &instruction : *block) {
        ++size;
        hasShuffle |= isShuffle(operationOf(instruction));
      }
    // A counter that halves or doubles ends within 32 rounds.
    for (const PHINode &phi : loop->getHeader()->phis())
      halves |= any_of(phi.incoming_values(), [&](const Value *next) {
        const auto *step = dyn_cast<BinaryOperator>(next);
        return step && step->getOperand(0) == &phi &&
               (step->isShift() || step->isIntDivRem() || step->getOpcode() == Instruction::Mul);
      });
    bool isWorthIt = hasShuffle && halves && loop->isInnermost() && size <= kMaxUnrolledLoopSize;
    setHint(*loop, {MDString::get(context, isWorthIt ? "llvm.loop.unroll.full"
                                                     : "llvm.loop.unroll.disable")});
  }
  runStandardPasses(kernel, "loop(loop-unroll-full)");
}

/// NVIDIA's own instructions need a work-item for each lane.
void forgoNvidiaInstructions(Function &kernel) {
  for (CallInst *call : instructionsOf<CallInst>(kernel))
    if (helperNameOf(*call) == "nvidia_capability")
      replace(*call, Constant::getNullValue(call->getType()));
}

} // namespace

void simplifyThread(Function &kernel, const KernelFacts &facts) {
  for (Instruction &instruction : instructions(kernel)) instruction.dropDbgRecords();
  boundIndices(kernel);
  forgoNvidiaInstructions(kernel);
  if (facts.hasWarpOperations) unrollShuffleLoops(kernel);
  runStandardPasses(kernel, "instsimplify,early-cse,simplifycfg<bonus-inst-threshold=6>");
  preferUnsigned(kernel);
  if (!facts.hasWaitingLoops) {
    hoistInvariants(kernel);
    unrollRowLoops(kernel);
  }
  runStandardPasses(kernel, "instsimplify,adce");
  zeroUndefined(kernel);
}

} // namespace cuport::block
