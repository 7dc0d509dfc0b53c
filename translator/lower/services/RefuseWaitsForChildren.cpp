#include "translator/lower/services/RefuseWaitsForChildren.h"

#include "runtime/image/LaunchAbi.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/analyze/KernelFacts.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/Kernels.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

/// The parameter or variable that `access` reaches; null for any other instruction.
const Value *objectOf(const Instruction &access) {
  if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(access)) return nullptr;
  return getUnderlyingObject(access.getOperand(isa<StoreInst>(access) ? 1 : 0), 0);
}

/// A load, or an atomic that stands for one, such as `atomicAdd(flag, 0)`.
bool onlyReads(const Instruction &access) {
  if (isa<AtomicCmpXchgInst>(access)) return access.getOperand(1) == access.getOperand(2);
  const auto *update = dyn_cast<AtomicRMWInst>(&access);
  if (!update) return isa<LoadInst>(access);
  const auto *operand = dyn_cast<Constant>(update->getValOperand());
  return operand && operand->isNullValue() &&
         is_contained({AtomicRMWInst::Add, AtomicRMWInst::Or}, update->getOperation());
}

bool isLeftToChild(const Value &object, const Instruction &launch) {
  bool isHandedOver = isa<GlobalVariable>(object) && !isPointerInto(object, kSharedSpace);
  for (const Instruction &each : instructions(*launch.getFunction())) {
    if (objectOf(each) == &object && !onlyReads(each) &&
        !(isa<StoreInst>(each) && isPotentiallyReachable(&each, &launch)))
      return false;
    isHandedOver |= isa<StoreInst>(each) && isa<Argument>(object) &&
                    getUnderlyingObject(each.getOperand(0), 0) == &object;
  }
  return isHandedOver;
}

/// The first poll of `loop`, if all of them wait for the child that `launch` starts.
const Instruction *findHopelessPoll(const Loop &loop, const Instruction &launch) {
  const Instruction *first = nullptr;
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &each : *block) {
      if (!objectOf(each) || !isSignal(each)) continue;
      if (!onlyReads(each) || !isLeftToChild(*objectOf(each), launch)) return nullptr;
      if (!first) first = &each;
    }
  return first && isPotentiallyReachable(&launch, first) ? first : nullptr;
}

} // namespace

void refuseWaitsForChildren(Module &module, PassContext &context) {
  const GlobalVariable *queue = module.getNamedGlobal(image::kLaunchSymbol);
  if (!queue) return;
  for (Function *kernel : kernelsOf(module)) {
    const DominatorTree dominators(*kernel);
    const LoopInfo loops(dominators);
    for (const Loop *loop : waitingLoopsOf(loops))
      for (const AtomicRMWInst *launch : instructionsOf<AtomicRMWInst>(*kernel))
        if (const Instruction *poll = objectOf(*launch) == queue && loop->getExitingBlock()
                                          ? findHopelessPoll(*loop, *launch)
                                          : nullptr)
          context.diagnostics.error(
              *poll,
              "this loop waits for a child kernel, which starts only when this one has ended",
              "move what follows the loop into a kernel, and launch that in cudaStreamTailLaunch");
  }
}

} // namespace cuport
