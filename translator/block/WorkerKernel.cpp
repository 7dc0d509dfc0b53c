#include "translator/block/WorkerKernel.h"

#include "runtime/image/DeviceAbi.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/block/Scheduler.h"
#include "translator/block/TidyVectorCode.h"
#include "translator/lower/builder/AddressSpaces.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/Kernels.h"
#include "translator/thread/LowerAtomics.h"

#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cuport::block {
namespace {

using Kind = image::HiddenParameter::Kind;

/// Enough to even out the workers' loads, and few enough that drawing one costs nothing.
constexpr uint64_t kChunksPerWorker = 16;
constexpr std::array<const char *, 3> kAxes = {"X", "Y", "Z"};

/// `original` with no body and no dynamic shared parameter, and with the block form's own.
void declareParameters(Draft &draft, const Function &original, bool isResumable) {
  Function *&kernel = draft.function;
  for (const Argument &parameter : original.args())
    if (isPointerInto(parameter, kSharedSpace)) {
      // Its size takes its place, or an unused size if the kernel has that already.
      std::vector<Type *> types = kernel->getFunctionType()->params();
      types[parameter.getArgNo()] = Type::getInt32Ty(kernel->getContext());
      Function *retyped = retypeParameters(*kernel, types);
      std::exchange(kernel, retyped)->eraseFromParent();
      setHidden(*kernel->getArg(parameter.getArgNo()), {Kind::DynamicSharedBytes, 0, "sharedBytes"});
    }
  hiddenParameter(kernel, {Kind::DynamicSharedBytes, 0, "sharedBytes"});
  hiddenParameter(kernel, {Kind::Scratch, 0, "scratch"});
  for (unsigned axis = 0; axis < kAxes.size(); ++axis)
    hiddenParameter(kernel, {Kind::GridDim, axis, std::string("gridDim") + kAxes[axis]});
  for (unsigned axis = 0; axis < kAxes.size(); ++axis)
    hiddenParameter(kernel, {Kind::BlockDim, axis, std::string("blockDim") + kAxes[axis]});
  if (isResumable) hiddenParameter(kernel, {Kind::Phase, 0, "phase"});
}

class WorkerEmitter {
public:
  WorkerEmitter(const PreparedKernel &kernel, Function &function, ArrayRef<Plan> plans)
      : kernel(kernel), function(&function), plans(plans),
        emit(*ReturnInst::Create(function.getContext(), BasicBlock::Create(function.getContext(), "entry", &function))) {
    worker.isCompact = kernel.isCompact;
    uint64_t stateBytes = 0;
    for (const Plan &plan : plans) stateBytes = std::max(stateBytes, plan.gangStateBytes * kMaxGangs);
    queueOffset = kernel.memory.bytes + stateBytes;
    scratchBytes = alignTo(queueOffset + (kernel.runsInStep ? 0 : LaneQueues::bytesFor(kernel.regions)),
                           image::kScratchAlignment);
  }

  void run() {
    findWorker();
    copyParameters();
    Term resumes = kernel.facts.hasGridBarriers ? hidden(Kind::Phase) != 0 : emit(emit.getFalse());
    LaneQueues queues(emit, kernel.regions, emit(worker.memory).offset(queueOffset));
    if (!kernel.runsInStep) emit.ifThen(~resumes, [&] { queues.clear(); });
    auto runBlock = [&] {
      for (const Plan &plan : plans) {
        Term hasWholeRows = (emit(worker.blockSize[0]) & (kWarpSize - 1)) == 0;
        if (plans.front().needsSmallGrid) hasWholeRows = hasWholeRows & (emit(worker.gridSize[0]) <= kSmallGrid);
        Value *isChosen = plans.size() == 1 ? emit.getTrue() : &plan == plans.begin() ? static_cast<Value *>(hasWholeRows) : ~hasWholeRows;
        emit.ifThen(isChosen, [&] {
          if (kernel.runsInStep) return runInStep(emit, worker, kernel.regions, plan);
          emit.ifThen(queues.run(worker, plan, resumes), [&] {
            header(offsetof(image::ScratchHeader, unfinished)).store(emit.i32(1));
          });
        });
      }
    };
    if (kernel.facts.hasGridBarriers)
      forEachBlock(workerNumber().resize(64), workerNumber().resize(64) + 1, runBlock);
    else
      forEachChunk(runBlock);
  }

  Worker worker;
  uint64_t scratchBytes = 0;

private:
  Term hidden(Kind kind, unsigned index = 0) { return emit(hiddenParameter(function, {kind, index, ""})); }
  Term header(size_t offset) { return hidden(Kind::Scratch).offset(offset); }
  Term workerNumber() { return emit.intrinsic(intrinsicOf(GpuOperation::BlockIndex, 0), emit.getInt32Ty()); }

  void findWorker() {
    const KernelFacts &facts = kernel.facts;
    for (const Argument &parameter : kernel.signature->args())
      worker.parameters.push_back(isPointerInto(parameter, kSharedSpace) ? nullptr : function->getArg(parameter.getArgNo()));
    constexpr uint64_t kAlignment = image::kScratchAlignment;
    Term dynamicBytes = (hidden(Kind::DynamicSharedBytes).resize(64) + (2 * kAlignment - 1)) & ~(kAlignment - 1);
    Term memory = header(kAlignment).offset(workerNumber().resize(64) * (dynamicBytes + scratchBytes));
    static_cast<Value *>(memory)->setName("memory");
    worker.memory = memory;
    worker.state = memory.offset(kernel.memory.bytes);
    worker.dynamicShared = memory.offset(scratchBytes);
    for (unsigned axis = 0; axis < kAxes.size(); ++axis) {
      worker.gridSize[axis] = hidden(Kind::GridDim, axis);
      Term size = emit.helper("block_size_" + StringRef(kAxes[axis]).lower(), emit.getInt32Ty(), {hidden(Kind::BlockDim, axis)});
      worker.blockSize[axis] = size;
      // On a GPU, threads that race to do the same thing all see the same values; one stands for all.
      bool repeats = !facts.readsThreadIndex[axis] && !facts.hasSignals && !facts.seesWarps();
      worker.distinctThreads[axis] = repeats ? emit.i32(1) : size;
    }
  }

  void copyParameters() {
    for (auto [number, offset] : kernel.memory.copies) {
      Argument *record = function->getArg(number);
      uint64_t bytes = function->getDataLayout().getTypeAllocSize(record->getParamByValType());
      emit.loop(
          emit.i64(0), [&](Term at) { return at < bytes; },
          [&](Term at) {
            emit(worker.memory).offset(at + offset).store(emit(record).offset(at).load(emit.getInt8Ty()));
            return at + 1;
          });
    }
  }

  void forEachBlock(Term first, Term end, function_ref<void()> body) {
    Type *word = emit.getInt32Ty();
    std::array<Value *, 3> counters{};
    Term rest = first;
    for (unsigned axis = 0; axis < kAxes.size(); ++axis) {
      Term size = emit(worker.gridSize[axis]).resize(64);
      counters[axis] = emit.variable(word, std::string("blockIdx") + kAxes[axis]);
      emit(counters[axis]).store(rest.apply(Instruction::URem, size).resize(32));
      rest = rest.apply(Instruction::UDiv, size);
    }
    emit.loop(
        first, [&](Term block) { return block < end; },
        [&](Term block) {
          for (unsigned axis = 0; axis < kAxes.size(); ++axis) worker.blockIndex[axis] = emit(counters[axis]).load(word);
          body();
          Term carry = emit.i32(1);
          for (unsigned axis = 0; axis < kAxes.size(); ++axis) {
            Term next = emit(worker.blockIndex[axis]) + carry, wraps = next == worker.gridSize[axis];
            emit(counters[axis]).store(wraps.choose(emit.i32(0), next));
            carry = wraps.resize(32);
          }
          return block + 1;
        });
  }

  void forEachChunk(function_ref<void()> body) {
    Term blocks = emit.i64(1);
    for (Value *size : worker.gridSize) blocks = emit(size).resize(64) * blocks;
    Term workers = emit.intrinsic(intrinsicOf(GpuOperation::GridSize, 0), emit.getInt32Ty()).resize(64);
    // A block that waits for earlier ones must not be drawn together with them and run in turn with
    // those that wait for it; only a grid too large for a ticket is then drawn in chunks.
    Term size = (kernel.facts.hasWaitingLoops ? blocks >> 31 : blocks.apply(Instruction::UDiv, workers * kChunksPerWorker)) + 1;
    Term chunks = (blocks + size - 1).apply(Instruction::UDiv, size);
    Term ticket = header(offsetof(image::ScratchHeader, ticket));
    auto draw = [&] {
      return emit(emit.CreateAtomicRMW(AtomicRMWInst::Add, ticket, emit.i32(1), {}, AtomicOrdering::Monotonic)).resize(64);
    };
    Term last = emit.loop(
        draw(), [&](Term chunk) { return chunk < chunks; },
        [&](Term chunk) {
          Term first = chunk * size;
          forEachBlock(first, (first + size).min(blocks), body);
          return draw();
        });
    // Each worker draws one ticket too many, and whoever draws the last leaves the counter at zero.
    emit.ifThen(last == chunks + workers - 1, [&] { ticket.store(emit.i32(0)); });
  }

  const PreparedKernel &kernel;
  Function *function;
  ArrayRef<Plan> plans;
  Emitter emit;
  uint64_t queueOffset = 0;
};

} // namespace

void emitWorkerKernel(const PreparedKernel &kernel, ArrayRef<Layout> layouts, image::Variant variant,
                      VariantSink sink) {
  std::vector<Plan> plans;
  for (Layout layout : layouts) plans.emplace_back(kernel.regions, layout);
  Draft draft(*kernel.signature, Draft::Empty{});
  declareParameters(draft, *kernel.signature, kernel.facts.hasGridBarriers);
  WorkerEmitter emitter(kernel, *draft, plans);
  emitter.run();
  removeUnreachableBlocks(*draft);
  lowerAtomics(*draft);
  tidyVectorCode(*draft);

  variant.form = image::Form::Block;
  variant.usesFixedBlockShape = true;
  variant.workerScratchBytes = emitter.scratchBytes;
  variant.allocationLimit = emitter.worker.allocationLimit;
  if (plans.back().needsSmallGrid) variant.maxGridX = kSmallGrid;
  variant.isResumable = kernel.facts.hasGridBarriers;
  sink(*draft, std::move(variant));
}

} // namespace cuport::block
