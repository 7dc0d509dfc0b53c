#include "translator/lower/calls/LowerRecursion.h"

#include "translator/lower/InlineCalls.h"
#include "translator/lower/PromoteLocals.h"
#include "translator/lower/builder/ThreadVariables.h"
#include "translator/lower/calls/StackSize.h"
#include "translator/lower/services/StatusRecords.h"
#include "translator/support/SourceInfo.h"
#include "translator/support/StandardPasses.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace cuport {
namespace {

/// Large frames still get this deep.
constexpr uint64_t kLeastDepth = 32;

using Cycle = std::vector<Function *>;

/// Callees come before their callers.
std::vector<Cycle> cyclesOf(Module &module) {
  std::vector<Cycle> cycles;
  CallGraph graph(module);
  for (Function &function : module)
    graph.getExternalCallingNode()->addCalledFunction(nullptr, graph[&function]);
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component) {
    if (!component.hasCycle()) continue;
    Cycle &cycle = cycles.emplace_back();
    for (CallGraphNode *node : *component) cycle.push_back(node->getFunction());
  }
  return cycles;
}

/// The blocks at whose start `variable` holds a value that may still be read.
SmallPtrSet<BasicBlock *, 16> liveBlocksOf(AllocaInst &variable) {
  DenseMap<BasicBlock *, Instruction *> firstAccess;
  SmallPtrSet<BasicBlock *, 16> writers;
  for (User *user : variable.users()) {
    auto *access = cast<Instruction>(user);
    Instruction *&first = firstAccess[access->getParent()];
    if (!first || access->comesBefore(first)) first = access;
    if (isa<StoreInst>(access)) writers.insert(access->getParent());
  }
  SmallVector<BasicBlock *> pending;
  for (auto [block, access] : firstAccess)
    if (isa<LoadInst>(access)) pending.push_back(block);
  SmallPtrSet<BasicBlock *, 16> live;
  while (!pending.empty()) {
    BasicBlock *block = pending.pop_back_val();
    if (!live.insert(block).second) continue;
    for (BasicBlock *before : predecessors(block))
      if (!writers.contains(before)) pending.push_back(before);
  }
  return live;
}

/// Builds the one function that does the work of a whole cycle. Its parameter says in which member
/// to start; arguments and results travel in thread variables.
class CycleMerger {
public:
  explicit CycleMerger(const Cycle &cycle) : module(*cycle.front()->getParent()) {
    for (Function *function : cycle) members.insert({function, {}});
  }

  void run() {
    for (auto &[function, member] : members) prepare(*function, member);
    createLoop();
    for (auto &[function, member] : members) moveBody(*function, member);
    for (const auto &[call, site] : sites) lowerCall(*call, site);
    for (auto &[function, member] : members) enterLoopFrom(*function, member);
    promoteLocalsIn(*merged);
  }

private:
  struct Member {
    ConstantInt *state = nullptr;
    std::vector<Value *> arguments;
    Value *result = nullptr;
  };
  struct CallSite {
    BasicBlock *resume = nullptr;
    std::vector<AllocaInst *> live;
  };

  /// Afterwards only variables carry values from one block to another, and so across a call.
  void prepare(Function &function, Member &member) {
    Emitter emit(*function.front().getFirstNonPHIOrDbgOrAlloca());
    for (Argument &argument : function.args()) {
      Value *passed = createThreadVariable(module, argument.getType(), argument.getName());
      member.arguments.push_back(passed);
      Value *value = emit(passed).load(argument.getType());
      if (Type *record = argument.getParamByValType()) {
        AllocaInst *copy = emit.CreateAlloca(record, nullptr, argument.getName());
        copy->moveBefore(&function.front().front());
        copy->setAlignment(std::max(copy->getAlign(), argument.getParamAlign().valueOrOne()));
        emit.CreateMemCpy(copy, copy->getAlign(), value, argument.getParamAlign(),
                          module.getDataLayout().getTypeAllocSize(record));
        value = copy;
      }
      value->takeName(&argument);
      argument.replaceAllUsesWith(value);
    }
    if (!function.getReturnType()->isVoidTy())
      member.result = createThreadVariable(module, function.getReturnType(), "result");

    std::vector<CallInst *> calls = instructionsOf<CallInst>(function);
    erase_if(calls, [&](CallInst *call) { return !members.contains(call->getCalledFunction()); });
    for (CallInst *call : calls) {
      Emitter after(*call->getNextNode());
      // Stands for the callee's result until that has a variable.
      if (!call->use_empty()) {
        Value *returned = after.CreateFreeze(PoisonValue::get(call->getType()));
        call->replaceAllUsesWith(returned);
        returnedBy[call] = cast<Instruction>(returned);
      }
      sites[call].resume = call->getParent()->splitBasicBlock(call->getNextNode(), "resume");
    }
    runStandardPasses(function, "reg2mem");
    for (AllocaInst *local : instructionsOf<AllocaInst>(function)) classify(*local, calls);
  }

  /// Each variable has an array of its own, so that a saved pointer keeps its address space.
  void classify(AllocaInst &local, ArrayRef<CallInst *> calls) {
    if (!local.isStaticAlloca()) return;
    if (!isAllocaPromotable(&local)) {
      stacks[&local] = nullptr;
      inFrame.push_back(&local);
      return;
    }
    SmallPtrSet<BasicBlock *, 16> live = liveBlocksOf(local);
    for (CallInst *call : calls)
      if (live.contains(sites[call].resume)) {
        sites[call].live.push_back(&local);
        stacks[&local] = nullptr;
      }
  }

  Type *slotTypeOf(AllocaInst &local) const {
    const DataLayout &layout = module.getDataLayout();
    uint64_t bytes = alignTo(local.getAllocationSize(layout)->getFixedValue(), local.getAlign());
    if (bytes == layout.getTypeAllocSize(local.getAllocatedType())) return local.getAllocatedType();
    return ArrayType::get(Type::getInt8Ty(module.getContext()), bytes);
  }

  void createStacks(Type *stateType) {
    const DataLayout &layout = module.getDataLayout();
    uint64_t frameBytes = layout.getTypeAllocSize(stateType);
    for (AllocaInst *local : make_first_range(stacks))
      frameBytes += layout.getTypeAllocSize(slotTypeOf(*local));
    maxDepth = std::max(stackBytesOf(module) / frameBytes, kLeastDepth);
    returnTo = createThreadVariable(module, ArrayType::get(stateType, maxDepth), "returnTo");
    for (auto &[local, stack] : stacks) {
      stack = createThreadVariable(module, ArrayType::get(slotTypeOf(*local), maxDepth),
                                   local->getName().split('.').first + "_stack");
      cast<GlobalVariable>(stack)->setAlignment(local->getAlign());
    }
  }

  void createLoop() {
    LLVMContext &context = module.getContext();
    Type *word = Type::getInt32Ty(context);
    createStacks(word);
    merged = Function::Create(FunctionType::get(Type::getVoidTy(context), word, false),
                              GlobalValue::InternalLinkage,
                              members.front().first->getName() + ".loop", module);
    BasicBlock *entry = BasicBlock::Create(context, "entry", merged);
    BasicBlock *header = BasicBlock::Create(context, "recursion", merged);
    BasicBlock *done = BasicBlock::Create(context, "recursion.end", merged);
    Emitter emit(*BranchInst::Create(header, entry));
    depth = emit.variable(word, "depth");
    next = emit.variable(word, "next");
    emit(depth).store(emit.i32(0));
    emit(next).store(merged->getArg(0));
    emit(returnTo).store(emit.i32(0));
    emit.SetInsertPoint(header);
    states = emit.CreateSwitch(emit(next).load(word), done);
    ReturnInst::Create(context, done);
  }

  /// State zero leaves the loop.
  ConstantInt *addState(BasicBlock *block) {
    auto *state =
        ConstantInt::get(Type::getInt32Ty(module.getContext()), states->getNumCases() + 1);
    states->addCase(state, block);
    return state;
  }

  Term depthNow(Emitter &emit) const { return emit(depth).load(emit.getInt32Ty()); }

  Term topOf(Emitter &emit, Value *stack) const {
    return emit(emit.CreateInBoundsGEP(cast<GlobalVariable>(stack)->getValueType(), stack,
                                       {emit.i32(0), depthNow(emit)}));
  }

  void continueAt(Emitter &emit, Value *state) const {
    emit(next).store(state);
    emit.CreateBr(states->getParent());
    emit.GetInsertBlock()->getTerminator()->eraseFromParent();
  }

  void moveBody(Function &function, Member &member) {
    for (ReturnInst *exit : instructionsOf<ReturnInst>(function)) {
      Emitter emit(*exit);
      if (member.result) emit(member.result).store(exit->getReturnValue());
      Term caller = topOf(emit, returnTo).load(emit.getInt32Ty());
      emit(depth).store(depthNow(emit) - 1);
      continueAt(emit, caller);
    }
    for (AllocaInst *local : instructionsOf<AllocaInst>(function)) {
      if (local->isStaticAlloca()) local->moveBefore(&merged->front().front());
      if (!is_contained(inFrame, local)) continue;
      for (Use &use : make_early_inc_range(local->uses())) {
        Emitter emit(*cast<Instruction>(use.getUser()));
        use.set(topOf(emit, stacks[local]));
      }
    }
    member.state = addState(&function.front());
    adoptPositions(function);
    merged->splice(merged->end(), &function);
  }

  /// The merged function takes the first member's place in the source, and holds the others as if
  /// they were inlined.
  void adoptPositions(Function &function) {
    DISubprogram *own = function.getSubprogram();
    function.setSubprogram(nullptr);
    if (!own) return;
    if (!merged->getSubprogram()) return merged->setSubprogram(own);
    DISubprogram *outer = merged->getSubprogram();
    DILocation *place = DILocation::getDistinct(module.getContext(), outer->getLine(), 0, outer);
    DenseMap<const MDNode *, MDNode *> cache;
    for (Instruction *instruction : instructionsOf<Instruction>(function)) {
      instruction->dropDbgRecords();
      instruction->setMetadata(LLVMContext::MD_loop, nullptr);
      if (const DebugLoc &old = instruction->getDebugLoc())
        instruction->setDebugLoc(
            DILocation::get(module.getContext(), old.getLine(), old.getCol(), old.getScope(),
                            DebugLoc::appendInlinedAt(old, place, module.getContext(), cache)));
    }
  }

  void lowerCall(CallInst &call, const CallSite &site) {
    const Member &callee = members[call.getCalledFunction()];
    Emitter emit(call);
    emit.ifThen(depthNow(emit) >= maxDepth - 1, [&] {
      emitFailure(emit, KernelError::IllegalAddress,
                  "stack overflow: calls of '" + sourceNameOf(*call.getCalledFunction()) +
                      "' nest more than " + Twine(maxDepth) + " deep; " + kHowToRaiseStack);
    });
    for (AllocaInst *variable : site.live)
      topOf(emit, stacks[variable]).store(emit(variable).load(variable->getAllocatedType()));
    for (auto [passed, value] : zip(callee.arguments, call.args())) emit(passed).store(value);
    emit(depth).store(depthNow(emit) + 1);
    topOf(emit, returnTo).store(addState(site.resume));
    emit.moveTo(*call.getParent()->getTerminator());
    continueAt(emit, callee.state);

    emit.moveTo(site.resume->front());
    for (AllocaInst *variable : site.live)
      emit(variable).store(topOf(emit, stacks[variable]).load(variable->getAllocatedType()));
    if (Instruction *returned = returnedBy.lookup(&call))
      replace(*returned, emit(callee.result).load(call.getType()));
    call.eraseFromParent();
  }

  void enterLoopFrom(Function &function, const Member &member) {
    IRBuilder<> builder(BasicBlock::Create(module.getContext(), "entry", &function));
    for (auto [passed, argument] : zip(member.arguments, function.args()))
      builder.CreateStore(&argument, passed);
    builder.CreateCall(merged, member.state);
    if (member.result)
      builder.CreateRet(builder.CreateLoad(function.getReturnType(), member.result));
    else
      builder.CreateRetVoid();
  }

  Module &module;
  MapVector<Function *, Member> members;
  MapVector<CallInst *, CallSite> sites;
  DenseMap<CallInst *, Instruction *> returnedBy;
  MapVector<AllocaInst *, Value *> stacks;
  std::vector<AllocaInst *> inFrame; ///< Variables whose address is taken.
  uint64_t maxDepth = 0;
  Function *merged = nullptr;
  SwitchInst *states = nullptr;
  Value *depth = nullptr;
  Value *next = nullptr;
  Value *returnTo = nullptr;
};

} // namespace

void lowerRecursion(Module &module, PassContext &context) {
  // nvcc turns tail calls into loops too, so programs count on any depth for those.
  for (const Cycle &cycle : cyclesOf(module))
    for (Function *function : cycle) runStandardPasses(*function, "tailcallelim");
  for (const Cycle &cycle : cyclesOf(module)) {
    inlineCallsOutOf(cycle, context);
    CycleMerger(cycle).run();
  }
}

} // namespace cuport
