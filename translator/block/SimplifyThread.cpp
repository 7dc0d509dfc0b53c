#include "translator/block/SimplifyThread.h"

#include "translator/analyze/GpuOperations.h"
#include "translator/block/CountWindows.h"
#include "translator/block/FlattenBranches.h"
#include "translator/block/TransposeSharedArrays.h"
#include "translator/block/UnrollLoops.h"
#include "translator/lower/PromoteLocals.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/optimize/LoopHints.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/Kernels.h"
#include "translator/support/StandardPasses.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace cuport::block {
namespace {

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

/// Also knows `for (i = threadIdx.x; i < 512; i += blockDim.x)`, whose sum is unsigned.
bool isNonNegative(Value &value, const SimplifyQuery &query) {
  using namespace PatternMatch;
  if (isKnownNonNegative(&value, query)) return true;
  auto *phi = dyn_cast<PHINode>(&value);
  auto isSmall = [&](const Value *each) {
    return computeKnownBits(each, 0, query).countMinLeadingZeros() >= 2;
  };
  return phi && all_of(phi->blocks(), [&](BasicBlock *source) {
           Value *next = phi->getIncomingValueForBlock(source), *step = nullptr, *limit = nullptr;
           ICmpInst::Predicate predicate{};
           return isSmall(next) ||
                  (match(next, m_c_Add(m_Specific(phi), m_Value(step))) && isSmall(step) &&
                   match(source->getTerminator(),
                         m_Br(m_ICmp(predicate, m_Specific(next), m_Value(limit)),
                              m_SpecificBB(phi->getParent()), m_BasicBlock())) &&
                   ICmpInst::isLT(predicate) && isSmall(limit));
         });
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
        isNonNegative(*left, query) && isNonNegative(*right, query))
      replace(*operation, opcode == Instruction::SDiv ? emit.CreateUDiv(left, right)
                                                      : emit.CreateURem(left, right));
  }
}

/// Before AVX-512, only signed 32-bit integers become reals a vector at a time.
void narrowConversions(Function &kernel) {
  for (CastInst *conversion : instructionsOf<CastInst>(kernel)) {
    Value *number = conversion->getOperand(0);
    if (!isa<SIToFPInst, UIToFPInst>(conversion) || number->getType()->getIntegerBitWidth() < 32 ||
        computeKnownBits(number, kernel.getDataLayout()).countMaxActiveBits() >= 32)
      continue;
    Emitter emit(*conversion);
    replace(*conversion, emit.CreateSIToFP(emit(number).resize(32), conversion->getType()));
  }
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
    if (hasBarrier(*loop)) setHint(*loop, "llvm.licm.disable");
  runStandardPasses(kernel, "loop-mssa(licm),early-cse<memssa>,simplifycfg");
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
  narrowConversions(kernel);
  if (!facts.hasWaitingLoops) {
    countWindows(kernel);
    flattenBranches(kernel);
    if (transposeSharedArrays(kernel)) runStandardPasses(kernel, "instsimplify,early-cse,adce");
    hoistInvariants(kernel);
    if (unrollArrayLoops(kernel)) hoistInvariants(kernel);
    preferUnsigned(kernel);
    unrollRowLoops(kernel);
  }
  runStandardPasses(kernel, "instsimplify,adce");
  zeroUndefined(kernel);
}

} // namespace cuport::block
