#include "translator/optimize/MergeBlocks.h"

#include "translator/analyze/Convergence.h"
#include "translator/analyze/FlowOrder.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/analyze/KernelFacts.h"
#include "translator/lower/builder/Emitter.h"
#include "translator/optimize/BlockVariance.h"
#include "translator/optimize/LoopHints.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/Kernels.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuport {
namespace {

using Hidden = image::HiddenParameter::Kind;

/// The blocks that are merged. Copy `c` lies `c % size[0]` along x, and `c / size[0]` along y.
struct Copies {
  std::array<unsigned, 2> size;

  Axes axes() const { return (size[0] > 1 ? 1 : 0) | (size[1] > 1 ? 2 : 0); }
  unsigned sizeOn(unsigned axis, Axes differing) const {
    return differing >> axis & 1 ? size[axis] : 1;
  }
  /// How many of them differ along these axes.
  unsigned count(Axes differing) const { return sizeOn(0, differing) * sizeOn(1, differing); }
  /// The number, among the copies that differ along `to`, of number `copy` among those along
  /// `from`.
  Term renumber(Term copy, Axes from, Axes to) const {
    Term x = copy & (sizeOn(0, from & to) - 1);
    Term y = (copy >> Log2_32(sizeOn(0, from))) & (sizeOn(1, from & to) - 1);
    return x + y * sizeOn(0, to);
  }
};

/// One of the copies that differ along `axes`.
struct Copy {
  Term number;
  Axes axes;
};

/// Builds the merged code beside the original. Values live in variables, which are promoted later.
class Merger {
public:
  Merger(Function &kernel, Copies copies, Instruction &start, Value *dynamicBytes)
      : kernel(kernel), copies(copies), variance(kernel, copies.axes()), emit(start),
        dynamicBytes(dynamicBytes) {}

  /// `first` is the index of the first block on each axis.
  BasicBlock *emitMerged(BasicBlock &entry, std::array<Value *, 2> first) {
    firstBlock = first;
    enlargeSharedArrays();
    BasicBlock *start = mergedBlock(&entry);
    for (size_t i = 0; i < merged.size(); ++i) {
      auto [key, block] = *(merged.begin() + static_cast<ptrdiff_t>(i));
      emit.SetInsertPoint(block);
      hasStandIns = key.second;
      emitInStep(*key.first);
    }
    for (auto [before, after] : arrays)
      before->replaceUsesWithIf(after, [&](Use &use) {
        auto *user = dyn_cast<Instruction>(use.getUser());
        return user && user->getFunction() == &kernel;
      });
    return start;
  }

private:
  /// The variables of a copy that runs alone.
  using Own = MapVector<Value *, Value *>;

  static uint64_t strideOf(const GlobalVariable &array) {
    return alignTo(array.getDataLayout().getTypeAllocSize(array.getValueType()),
                   image::kSharedCopyAlignment);
  }

  void enlargeSharedArrays() {
    for (GlobalVariable *array : factsOf(kernel).sharedVariables) {
      uint64_t words = strideOf(*array) / 4 * copies.count(variance.axesOf(array));
      Type *type = ArrayType::get(emit.getInt32Ty(), words);
      auto *all = new GlobalVariable(*kernel.getParent(), type, false, GlobalValue::InternalLinkage,
                                     UndefValue::get(type), array->getName(), nullptr,
                                     GlobalValue::NotThreadLocal, kSharedSpace);
      all->setAlignment(
          std::max(Align(image::kSharedCopyAlignment), array->getAlign().valueOrOne()));
      arrays[array] = all;
    }
  }

  BasicBlock *newBlock(const Twine &name) {
    return BasicBlock::Create(kernel.getContext(), name, &kernel);
  }

  BasicBlock *mergedBlock(BasicBlock *original) {
    BasicBlock *&block = merged[{original, hasStandIns}];
    if (!block) block = newBlock(original->getName());
    return block;
  }

  Value *variableOf(Value *value, unsigned number) {
    Value *&variable = variables[{value, number}];
    if (!variable) variable = emit.variable(value->getType(), value->getName());
    return variable;
  }

  Value *ownVariableOf(Value *value, Own &own) {
    Value *&variable = own[value];
    if (!variable) variable = emit.variable(value->getType(), value->getName());
    return variable;
  }

  Term numberFor(const Value *value, const Copy &copy) const {
    Axes axes = variance.axesOf(value);
    return axes & copy.axes ? copies.renumber(copy.number, copy.axes, axes) : copy.number.like(0);
  }

  Value *read(Value *value, const Copy &copy, Own *own = nullptr) {
    if (!isa<Instruction>(value) && !variance.axesOf(value)) return value;
    if (own && isa<Instruction>(value))
      return emit(ownVariableOf(value, *own)).load(value->getType());
    Term number = numberFor(value, copy);
    if (auto *array = dyn_cast<GlobalVariable>(value))
      return emit.Insert(GetElementPtrInst::Create(emit.getInt8Ty(), array,
                                                   {(number * strideOf(*array)).resize(64)}));
    if (isa<Argument>(value)) {
      Term stride = (emit(dynamicBytes) + (image::kSharedCopyAlignment - 1)) &
                    -int64_t{image::kSharedCopyAlignment};
      return emit(value).offset((number * stride).resize(64));
    }
    auto held = [&](unsigned each) { return emit(variableOf(value, each)).load(value->getType()); };
    if (auto *fixed = dyn_cast<ConstantInt>(static_cast<Value *>(number)))
      return held(fixed->getZExtValue());
    Term chosen = held(0);
    for (unsigned each = 1; each < copies.count(variance.axesOf(value)); ++each)
      chosen = (number == each).choose(held(each), chosen);
    return chosen;
  }

  Value *clone(Instruction &original, const Copy &copy, Own *own) {
    emit.SetCurrentDebugLocation(original.getDebugLoc());
    if (operationOf(original) == GpuOperation::BlockIndex && variance.axesOf(&original))
      return emit(firstBlock[axisOf(original)]) + numberFor(&original, copy);
    Instruction *clone = original.clone();
    for (Use &operand : clone->operands()) operand.set(read(operand, copy, own));
    return emit.Insert(clone, original.getName());
  }

  void forEachCopy(const Value &value, function_ref<void(const Copy &, unsigned)> action) {
    Axes axes = variance.axesOf(&value);
    for (unsigned number = 0; number < copies.count(axes); ++number)
      action({emit.i32(number), axes}, number);
  }

  /// A block that sets the phis of `to`, and goes on to `target`.
  BasicBlock *edge(BasicBlock &from, BasicBlock &to, BasicBlock *target, const Copy *copy = nullptr,
                   Own *own = nullptr) {
    IRBuilderBase::InsertPointGuard guard(emit);
    BasicBlock *block = newBlock("edge");
    emit.SetInsertPoint(block);
    SmallVector<std::pair<Value *, Value *>> moves;
    for (PHINode &phi : to.phis()) {
      Value *incoming = phi.getIncomingValueForBlock(&from);
      if (own)
        moves.emplace_back(read(incoming, *copy, own), ownVariableOf(&phi, *own));
      else
        forEachCopy(phi, [&](const Copy &each, unsigned number) {
          moves.emplace_back(read(incoming, each), variableOf(&phi, number));
        });
    }
    for (auto [value, variable] : moves) emit.CreateStore(value, variable);
    emit.CreateBr(target);
    return block;
  }

  void cloneBranch(Instruction &branch, const Copy &copy, Own *own,
                   function_ref<BasicBlock *(BasicBlock *)> target) {
    Instruction *clone = branch.clone();
    for (Use &operand : clone->operands()) {
      auto *to = dyn_cast<BasicBlock>(operand);
      operand.set(to ? edge(*branch.getParent(), *to, target(to), &copy, own)
                     : read(operand, copy, own));
    }
    emit.Insert(clone);
  }

  void emitInStep(BasicBlock &block) {
    Instruction &branch = *block.getTerminator();
    for (Instruction &instruction : make_range(block.getFirstNonPHIIt(), branch.getIterator()))
      forEachCopy(instruction, [&](const Copy &copy, unsigned number) {
        Value *result = clone(instruction, copy, nullptr);
        if (!result->getType()->isVoidTy())
          emit.CreateStore(result, variableOf(&instruction, number));
      });
    auto fork = variance.forks.find(&block);
    if (fork == variance.forks.end())
      return cloneBranch(branch, {emit.i32(0), 0}, nullptr,
                         [&](BasicBlock *to) { return mergedBlock(to); });
    for (unsigned side = 0; fork->second.isGuard && side < 2; ++side) {
      Term agree = emit(emit.getTrue());
      forEachCopy(branch, [&](const Copy &copy, unsigned) {
        Term test = emit(read(branch.getOperand(0), copy));
        agree = (side == 0 ? test : ~test) & agree;
      });
      BasicBlock *to = branch.getSuccessor(side), *apart = newBlock("apart");
      emit.CreateCondBr(agree, edge(block, *to, mergedBlock(to)), apart);
      emit.SetInsertPoint(apart);
    }
    if (variance.allowsStandIns(block)) emitStandIns(branch, fork->second);
    emitApart(branch, fork->second);
    emit.CreateBr(mergedBlock(fork->second.meeting));
  }

  /// At the data's edge, each row or column of copies that fails a guard takes the values of one
  /// that passes. In step they then load and store the very same, which is far quicker than going
  /// apart.
  void emitStandIns(Instruction &branch, const Fork &fork) {
    Axes axes = variance.axesOf(&branch);
    bool entersIfTrue = branch.getSuccessor(0) != fork.meeting;
    std::vector<Term> passes;
    std::array<std::vector<Term>, 2> linePasses;
    for (unsigned axis : {0, 1})
      linePasses[axis].assign(copies.sizeOn(axis, axes), emit(emit.getFalse()));
    size_t width = linePasses[0].size();
    forEachCopy(branch, [&](const Copy &copy, unsigned number) {
      Term test = emit(read(branch.getOperand(0), copy));
      passes.push_back(entersIfTrue ? test : ~test);
      linePasses[0][number % width] = passes.back() | linePasses[0][number % width];
      linePasses[1][number / width] = passes.back() | linePasses[1][number / width];
    });
    Term isRectangle = emit(emit.getTrue());
    for (auto [number, pass] : enumerate(passes))
      isRectangle =
          (pass | ~(linePasses[0][number % width] & linePasses[1][number / width])) & isRectangle;
    BasicBlock *standIn = newBlock("standIn"), *apart = newBlock("apart");
    emit.CreateCondBr(isRectangle, standIn, apart);
    emit.SetInsertPoint(standIn);
    SetVector<Instruction *> inputs;
    for (BasicBlock *block : fork.blocks)
      for (Instruction &instruction : *block)
        for (Value *operand : instruction.operand_values())
          if (auto *input = dyn_cast<Instruction>(operand);
              input && !fork.blocks.contains(input->getParent()))
            inputs.insert(input);
    for (Instruction *input : inputs)
      for (unsigned axis : {0, 1})
        if ((variance.axesOf(input) & axes) >> axis & 1)
          replaceFailing(*input, axis, linePasses[axis]);
    BasicBlock *to = branch.getSuccessor(entersIfTrue ? 0 : 1);
    hasStandIns = true;
    emit.CreateBr(edge(*branch.getParent(), *to, mergedBlock(to)));
    hasStandIns = false;
    emit.SetInsertPoint(apart);
  }

  void replaceFailing(Instruction &value, unsigned axis, ArrayRef<Term> passes) {
    unsigned step = axis == 0 ? 1 : copies.sizeOn(0, variance.axesOf(&value));
    forEachCopy(value, [&](const Copy &, unsigned first) {
      if (first / step % passes.size() != 0) return;
      auto variable = [&](size_t line) { return emit(variableOf(&value, first + line * step)); };
      Term passing = variable(0).load(value.getType());
      for (auto [line, pass] : enumerate(passes))
        passing = pass.choose(variable(line).load(value.getType()), passing);
      for (auto [line, pass] : enumerate(passes))
        variable(line).store(pass.choose(variable(line).load(value.getType()), passing));
    });
  }

  void emitApart(Instruction &branch, const Fork &fork) {
    unsigned count = copies.count(fork.axes);
    if (!fork.isGuard) {
      for (unsigned number = 0; number < count; ++number)
        emitAlone(branch, fork, {emit.i32(number), fork.axes});
      return;
    }
    // This path is rare, so it is kept short.
    Term counter = emit.variable(emit.getInt32Ty(), "copy");
    counter.store(emit.i32(0));
    BasicBlock *head = newBlock("copies"), *done = newBlock("met");
    emit.CreateBr(head);
    emit.SetInsertPoint(head);
    Term number = counter.load(emit.getInt32Ty());
    emitAlone(branch, fork, {number, fork.axes});
    counter.store(number + 1);
    forbidUnrolling(*emit.CreateCondBr(number + 1 < count, head, done));
    emit.SetInsertPoint(done);
  }

  /// Runs one copy from `branch` to the meeting.
  void emitAlone(Instruction &branch, const Fork &fork, const Copy &copy) {
    BasicBlock *setUp = emit.GetInsertBlock(), *start = newBlock("alone");
    DenseMap<BasicBlock *, BasicBlock *> blocks{{fork.meeting, newBlock("arrived")}};
    for (BasicBlock *block : fork.blocks) blocks[block] = newBlock(block->getName());
    auto target = [&](BasicBlock *to) { return blocks.at(to); };
    Own own;
    emit.SetInsertPoint(start);
    cloneBranch(branch, copy, &own, target);
    for (BasicBlock *block : fork.blocks) {
      emit.SetInsertPoint(target(block));
      for (Instruction &instruction :
           make_range(block->getFirstNonPHIIt(), block->getTerminator()->getIterator()))
        if (Value *result = clone(instruction, copy, &own); !result->getType()->isVoidTy())
          emit.CreateStore(result, ownVariableOf(&instruction, own));
      cloneBranch(*block->getTerminator(), copy, &own, target);
    }
    emit.SetInsertPoint(setUp);
    for (auto [value, variable] : own) emit.CreateStore(read(value, copy), variable);
    emit.CreateBr(start);

    emit.SetInsertPoint(target(fork.meeting));
    for (Instruction *result : fork.results)
      forEachCopy(*result, [&](const Copy &, unsigned number) {
        Term variable = emit(variableOf(result, number));
        variable.store((copy.number == number)
                           .choose(read(result, copy, &own), variable.load(result->getType())));
      });
  }

  Function &kernel;
  Copies copies;
  BlockVariance variance;
  Emitter emit;
  Value *dynamicBytes;
  std::array<Value *, 2> firstBlock{};
  /// Code with stand-ins is apart, since the copies' addresses are no longer a fixed distance
  /// apart.
  bool hasStandIns = false;
  MapVector<std::pair<BasicBlock *, unsigned>, BasicBlock *> merged;
  MapVector<GlobalVariable *, GlobalVariable *> arrays;
  DenseMap<std::pair<const Value *, unsigned>, Value *> variables;
};

/// Replaces the reads of an index register that are among `reads`.
void replaceReads(ArrayRef<CallInst *> reads, GpuOperation operation, unsigned axis, Value *value) {
  for (CallInst *read : reads)
    if (operationOf(*read) == operation && axisOf(*read) == axis) read->replaceAllUsesWith(value);
}

/// Adds the parameters that merged code needs, and returns the dynamic shared size if it is one.
Value *bindSizes(Draft &kernel, const image::Tuning &tuning, std::array<Value *, 2> &gridSize) {
  bool hasDynamic = any_of((*kernel).args(),
                           [](const Argument &each) { return isPointerInto(each, kSharedSpace); });
  auto bind = [&](Hidden kind, unsigned index, const char *name) {
    return hiddenParameter(kernel.function, {kind, index, name})->getArgNo();
  };
  unsigned bytes = hasDynamic ? bind(Hidden::DynamicSharedBytes, 0, "sharedBytes") : 0;
  unsigned x = bind(Hidden::GridDim, tuning.swapsAxes ? 1 : 0, "blocksX");
  unsigned y = bind(Hidden::GridDim, tuning.swapsAxes ? 0 : 1, "blocksY");
  gridSize = {(*kernel).getArg(x), (*kernel).getArg(y)};
  for (unsigned axis : {0, 1})
    replaceReads(instructionsOf<CallInst>(*kernel), GpuOperation::GridSize, axis, gridSize[axis]);
  return hasDynamic ? (*kernel).getArg(bytes) : nullptr;
}

} // namespace

std::optional<MergeEstimate> estimateMerging(Function &kernel, const Costs &costs, unsigned blocksX,
                                             unsigned blocksY) {
  Copies copies{{blocksX, blocksY}};
  BlockVariance variance(kernel, copies.axes());
  if (!variance.allowsMerging) return std::nullopt;
  // A work-group at the grid's edge runs blocks in turn, with a barrier between them.
  if (KernelFacts facts = factsOf(kernel);
      blocksX > 1 && blocksY > 1 &&
      (facts.hasWarpOperations ||
       (facts.hasBarriers && !reachesBarriersTogether(kernel, Races::AreAbsent))))
    return std::nullopt;
  if (any_of(make_second_range(variance.forks), [](Fork &fork) { return fork.testsEdgesInLoop; }))
    return std::nullopt;
  MergeEstimate estimate;
  for (BasicBlock &block : kernel) {
    Axes apart = 0;
    for (auto &[from, fork] : variance.forks) {
      if (fork.isGuard || !fork.blocks.contains(&block)) continue;
      apart |= fork.axes;
      estimate.loopsApart |= fork.blocks.contains(from);
    }
    for (Instruction &instruction : block) {
      unsigned count = copies.count(apart | variance.axesOf(&instruction));
      estimate.weight += weightOf(instruction, costs) * count / (blocksX * blocksY);
      estimate.instructions += count * sizeOf(instruction);
      if (isa<LoadInst>(instruction) && isPointerInto(*instruction.getOperand(0), kGlobalSpace))
        estimate.loads += count;
    }
  }
  return estimate;
}

void mergeBlocks(Draft &kernel, const image::Tuning &tuning) {
  Copies copies{{tuning.blocksX, tuning.blocksY}};
  std::array<Value *, 2> gridSize{}, first{}, firstAlone{}, count{};
  Value *dynamicBytes = bindSizes(kernel, tuning, gridSize);
  bool sharesMemory = dynamicBytes || !factsOf(*kernel).sharedVariables.empty();
  std::vector<CallInst *> calls = instructionsOf<CallInst>(*kernel);
  std::vector<ReturnInst *> returns = instructionsOf<ReturnInst>(*kernel);
  BasicBlock *body = &(*kernel).getEntryBlock();
  LLVMContext &context = body->getContext();
  BasicBlock *entry = BasicBlock::Create(context, "group", &*kernel, body);
  BasicBlock *edge = BasicBlock::Create(context, "edge", &*kernel, body);
  BranchInst *jump = BranchInst::Create(edge, entry);
  Emitter next(*BranchInst::Create(body, edge));
  Merger merger(*kernel, copies, *jump, dynamicBytes);

  Emitter emit(*jump);
  Term isWhole = emit(emit.getTrue());
  for (unsigned axis : {0, 1}) {
    unsigned size = copies.size[axis];
    Term group = emit.intrinsic(intrinsicOf(GpuOperation::BlockIndex, axis), emit.getInt32Ty());
    Term whole = emit(gridSize[axis]) >> Log2_32(size),
         isInside = size > 1 ? group < whole : emit(emit.getTrue());
    isWhole = isInside & isWhole;
    first[axis] = group * size;
    firstAlone[axis] = isInside.choose(first[axis], group + whole * (size - 1));
    count[axis] = isInside.choose(emit.i32(size), emit.i32(1));
  }
  emit.CreateCondBr(isWhole, merger.emitMerged(*body, first), edge);
  jump->eraseFromParent();

  // The original code runs the blocks that are left over. At most one of the counts is above one.
  PHINode *done = next.CreatePHI(next.getInt32Ty(), 2, "done");
  done->addIncoming(next.i32(0), entry);
  for (unsigned axis : {0, 1})
    replaceReads(calls, GpuOperation::BlockIndex, axis,
                 next(firstAlone[axis]) + (next(done) & (next(count[axis]) - 1)));
  for (ReturnInst *end : returns) {
    if (tuning.blocksX == 1 || tuning.blocksY == 1) break;
    Emitter last(*end);
    BasicBlock *from = end->getParent(), *after = from->splitBasicBlock(end, "end");
    last.SetInsertPoint(from->getTerminator());
    if (sharesMemory) last.intrinsic(Intrinsic::nvvm_barrier0, last.getVoidTy());
    Term more = last(done) + 1;
    done->addIncoming(more, from);
    forbidUnrolling(*last.CreateCondBr(more < last(count[0]) * count[1], edge, after));
    from->back().eraseFromParent();
  }
}

} // namespace cuport
