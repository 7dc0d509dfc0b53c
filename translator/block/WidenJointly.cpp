#include "translator/block/WidenJointly.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace cuport::block {
namespace {

class JointWidener {
public:
  JointWidener(Emitter &emit, const JointPath &path, ArrayRef<GangValues *> gangs)
      : emit(emit), path(path), gangs(gangs) {}

  Term run(function_ref<void(Instruction &)> widen) {
    Term hasRun = emit.variable(emit.getInt1Ty(), "joint");
    hasRun.store(emit.getFalse());
    end = emit.splitBlock("joint.end");
    for (BasicBlock *block : path.blocks)
      BranchInst::Create(end, copies[block] = BasicBlock::Create(emit.getContext(), "joint",
                                                                 end->getParent(), end));
    emit.GetInsertBlock()->getTerminator()->setSuccessor(0, copies[path.blocks.front()]);
    for (BasicBlock *block : path.blocks) {
      emit.moveTo(copies[block]->front());
      readPhis(*block);
      for (Instruction &each :
           make_range(block->getFirstNonPHIIt(), block->getTerminator()->getIterator())) {
        emit.SetCurrentDebugLocation(each.getDebugLoc());
        widen(each);
      }
      if (auto *jump = dyn_cast<BranchInst>(block->getTerminator()))
        emitBranch(*jump);
      else
        hasRun.store(emit.getTrue());
    }
    emit.moveTo(end->front());
    return hasRun.load(emit.getInt1Ty());
  }

private:
  ArrayRef<Value *> variablesOf(const PHINode &phi, GangValues *gang) {
    SmallVector<Value *, 4> &own = variables[{&phi, gang}];
    if (own.empty())
      for (Type *type : gang->componentTypesOf(phi.getType(), gang->shapeOf(phi)))
        own.push_back(emit.variable(type, phi.getName()));
    return own;
  }

  void readPhis(BasicBlock &block) {
    for (const PHINode &phi : block.phis())
      for (GangValues *gang : gangs)
        gang->setComponents(
            phi, to_vector(map_range(variablesOf(phi, gang), [&](Value *variable) -> Value * {
              return emit(variable).load(cast<AllocaInst>(variable)->getAllocatedType());
            })));
  }

  /// Returns a block that sets the phis of `to`, and goes there.
  BasicBlock *edge(BasicBlock *from, BasicBlock *to) {
    BasicBlock *block = BasicBlock::Create(emit.getContext(), "edge", end->getParent(), end);
    emit.moveTo(*BranchInst::Create(copies.at(to), block));
    for (const PHINode &phi : to->phis())
      for (GangValues *gang : gangs)
        for (auto components =
                 gang->componentsOf(*phi.getIncomingValueForBlock(from), gang->shapeOf(phi));
             auto [variable, value] : zip(variablesOf(phi, gang), components))
          emit(variable).store(value);
    return block;
  }

  void emitBranch(BranchInst &jump) {
    BasicBlock *from = jump.getParent();
    auto guard = path.guards.find(from);
    Value *condition = jump.isConditional() && guard == path.guards.end()
                           ? static_cast<Value *>(gangs.front()->base(*jump.getCondition()))
                           : emit.getTrue();
    unsigned side = guard == path.guards.end() ? 0 : guard->second;
    if (guard != path.guards.end())
      for (GangValues *gang : gangs)
        condition =
            (gang->bitsOf(*jump.getCondition()) == (side == 0 ? UINT32_MAX : 0)) & condition;
    Instruction *placeholder = emit.GetInsertBlock()->getTerminator();
    BasicBlock *taken = edge(from, jump.getSuccessor(side));
    BasicBlock *other =
        jump.isConditional() && guard == path.guards.end() ? edge(from, jump.getSuccessor(1)) : end;
    ReplaceInstWithInst(placeholder, BranchInst::Create(taken, other, condition));
  }

  Emitter &emit;
  const JointPath &path;
  ArrayRef<GangValues *> gangs;
  BasicBlock *end = nullptr;
  DenseMap<const BasicBlock *, BasicBlock *> copies;
  DenseMap<std::pair<const PHINode *, GangValues *>, SmallVector<Value *, 4>> variables;
};

} // namespace

Term widenJointly(Emitter &emit, const JointPath &path, ArrayRef<GangValues *> gangs,
                  function_ref<void(Instruction &)> widen) {
  return JointWidener(emit, path, gangs).run(widen);
}

} // namespace cuport::block
