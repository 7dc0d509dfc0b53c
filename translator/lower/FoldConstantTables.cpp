#include "translator/lower/FoldConstantTables.h"

#include "translator/analyze/LoopCounts.h"
#include "translator/lower/PromoteLocals.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/support/KeptSource.h"

#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;

namespace cuport {
namespace {

/// Unrolling adds at most this many instructions for a loop, and for a kernel.
constexpr uint64_t kMaxLoopGrowth = 400, kMaxKernelGrowth = 1200;

GlobalVariable *tableAt(Value &pointer) {
  auto *table = dyn_cast<GlobalVariable>(getUnderlyingObject(&pointer));
  return table && table->isConstant() && table->hasDefinitiveInitializer() ? table : nullptr;
}

bool isOnlyRead(const Value &pointer, const MemCpyInst &filling) {
  return all_of(pointer.users(), [&](const User *user) {
    if (isa<GetElementPtrInst>(user)) return isOnlyRead(*user, filling);
    if (const auto *copy = dyn_cast<MemCpyInst>(user))
      return copy == &filling || (copy->getRawDest() != &pointer && !copy->isVolatile());
    const auto *load = dyn_cast<LoadInst>(user);
    return load && load->isSimple();
  });
}

void readTablesInPlace(Function &kernel) {
  for (MemCpyInst *filling : instructionsOf<MemCpyInst>(kernel)) {
    auto *array = dyn_cast<AllocaInst>(filling->getRawDest());
    GlobalVariable *table = tableAt(*filling->getRawSource());
    const auto *bytes = dyn_cast<ConstantInt>(filling->getLength());
    if (!array || !table || !bytes || filling->getSource() != table ||
        array->getAllocationSize(kernel.getDataLayout()) !=
            TypeSize::getFixed(bytes->getZExtValue()) ||
        !isOnlyRead(*array, *filling))
      continue;
    table->setAlignment(std::max(table->getAlign().valueOrOne(), array->getAlign()));
    filling->eraseFromParent();
    array->replaceAllUsesWith(ConstantExpr::getPointerCast(table, array->getType()));
    array->eraseFromParent();
  }
}

class Unroller : LoopCounts {
public:
  explicit Unroller(Function &kernel)
      : LoopCounts(kernel), target(kernel.getDataLayout()), remarks(&kernel) {}

  /// Returns whether it has unrolled any.
  bool run() {
    const auto outerFirst = loops.getLoopsInPreorder();
    for (Loop *loop : reverse(outerFirst))
      if (loop->isInnermost() && walksTable(*loop)) unroll(*loop);
    return growth > 0;
  }

private:
  /// Whether nothing but the counters of loops chooses the entry that some load reads.
  bool walksTable(const Loop &loop) {
    const auto followsCounters = [&](Instruction &instruction) {
      auto *load = dyn_cast<LoadInst>(&instruction);
      if (!load || !tableAt(*load->getPointerOperand())) return false;
      const SCEV *offset =
          evolution.removePointerBase(evolution.getSCEV(load->getPointerOperand()));
      return !evolution.isLoopInvariant(offset, &loop) &&
             !SCEVExprContains(offset, IsaPred<SCEVUnknown>);
    };
    return any_of(loop.blocks(),
                  [&](BasicBlock *block) { return any_of(*block, followsCounters); });
  }

  void unroll(Loop &loop) {
    const unsigned rounds = evolution.getSmallConstantTripCount(&loop);
    uint64_t size = 0;
    for (const BasicBlock *block : loop.blocks()) size += block->size() * rounds;
    if (rounds == 0 || size > kMaxLoopGrowth || growth + size > kMaxKernelGrowth ||
        hasUnrollTransformation(&loop) & TM_Disable)
      return;
    growth += size;
    Loop &outermost = *loop.getOutermostLoop();
    simplifyLoop(&outermost, &dominators, &loops, &evolution, &assumptions, nullptr, false);
    formLCSSARecursively(outermost, dominators, &loops, &evolution);
    UnrollLoop(&loop, {.Count = rounds, .Force = true, .ForgetAllSCEV = true}, &loops, &evolution,
               &dominators, &assumptions, &target, &remarks, /*PreserveLCSSA=*/true);
  }

  TargetTransformInfo target;
  OptimizationRemarkEmitter remarks;
  uint64_t growth = 0;
};

} // namespace

void foldConstantTables(Module &module, PassContext &context) {
  // A report must name the local array.
  if (context.options.checkMemory) return;
  for (Function *kernel : bodiesOf(module)) {
    if (keepsShape(*kernel)) continue;
    readTablesInPlace(*kernel);
    if (any_of(instructionsOf<LoadInst>(*kernel),
               [](LoadInst *load) { return tableAt(*load->getPointerOperand()); }) &&
        Unroller(*kernel).run())
      promoteLocalsIn(*kernel);
  }
}

} // namespace cuport
