#include "translator/block/WorkerKernel.h"

#include "runtime/image/DeviceAbi.h"
#include "translator/analyze/GpuOperations.h"
#include "translator/block/DrawBlocks.h"
#include "translator/block/Scheduler.h"
#include "translator/block/TidyVectorCode.h"
#include "translator/support/AddressSpaces.h"
#include "translator/support/HelperCalls.h"
#include "translator/support/Kernels.h"
#include "translator/support/SingleAxes.h"
#include "translator/thread/LowerAtomics.h"

#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cuport::block {
namespace {

using Kind = image::HiddenParameter::Kind;

constexpr std::array<const char *, 3> kAxes = {"X", "Y", "Z"};

/// `original` with no body and no dynamic shared parameter, and with the block form's own.
void declareParameters(Draft &draft, const PreparedKernel &prepared) {
  const Function &original = *prepared.signature;
  Function *&kernel = draft.function;
  for (const Argument &parameter : original.args())
    if (isPointerInto(parameter, kSharedSpace)) {
      // Its size takes its place, or an unused size if the kernel has that already.
      std::vector<Type *> types = kernel->getFunctionType()->params();
      types[parameter.getArgNo()] = Type::getInt32Ty(kernel->getContext());
      Function *retyped = retypeParameters(*kernel, types);
      std::exchange(kernel, retyped)->eraseFromParent();
      setHidden(*kernel->getArg(parameter.getArgNo()),
                {Kind::DynamicSharedBytes, 0, "sharedBytes"});
    }
  hiddenParameter(kernel, {Kind::DynamicSharedBytes, 0, "sharedBytes"});
  hiddenParameter(kernel, {Kind::Scratch, 0, "scratch"});
  for (unsigned axis = 0; axis < kAxes.size(); ++axis)
    hiddenParameter(kernel, {Kind::GridDim, axis, std::string("gridDim") + kAxes[axis]});
  for (unsigned axis = 0; axis < kAxes.size(); ++axis)
    hiddenParameter(kernel, {Kind::BlockDim, axis, std::string("blockDim") + kAxes[axis]});
  if (prepared.facts.hasGridBarriers) hiddenParameter(kernel, {Kind::Phase, 0, "phase"});
  if (prepared.setsBlocksAside)
    hiddenParameter(kernel, {Kind::BlocksPerWorker, 0, "blocksPerWorker"});
}

/// Makes `body` a function that `entry`, an empty copy of it, calls. PoCL compiles a kernel's own
/// code three times, and a function that asks for no work-item's place only once.
void callFrom(Function &entry, Draft &body) {
  LLVMContext &context = entry.getContext();
  Emitter emit(*ReturnInst::Create(context, BasicBlock::Create(context, "entry", &entry)));
  SmallVector<Value *> arguments(make_pointer_range(entry.args()));
  std::vector<Type *> types = entry.getFunctionType()->params();
  std::vector<CallInst *> places = instructionsOf<CallInst>(*body);
  std::erase_if(places, [](CallInst *call) { return !isIndexRegister(operationOf(*call)); });
  types.resize(types.size() + places.size(), emit.getInt32Ty());
  Function *extended = retypeParameters(*body, types);
  std::exchange(body.function, extended)->eraseFromParent();
  for (CallInst *place : places) {
    Argument *parameter = extended->getArg(arguments.size());
    parameter->setName(operationOf(*place) == GpuOperation::BlockIndex ? "worker" : "workers");
    arguments.push_back(emit.Insert(place->clone()));
    replace(*place, parameter);
  }
  extended->addFnAttr(Attribute::NoInline);
  emit.CreateCall(extended, arguments)
      ->setAttributes(entry.getAttributes().removeFnAttributes(context));
}

class WorkerEmitter {
public:
  WorkerEmitter(const PreparedKernel &kernel, Function &function, ArrayRef<Plan> plans)
      : kernel(kernel), function(&function), plans(plans),
        emit(*ReturnInst::Create(function.getContext(),
                                 BasicBlock::Create(function.getContext(), "entry", &function))) {
    worker.isCompact = kernel.isCompact;
    uint64_t stateBytes = 0;
    for (const Plan &plan : plans)
      stateBytes = std::max(stateBytes, plan.gangStateBytes * kMaxGangs);
    queueOffset = kernel.memory.bytes + stateBytes;
    drawerOffset =
        alignTo(queueOffset + (kernel.runsInStep ? 0 : LaneQueues::bytesFor(kernel.regions)),
                sizeof(uint64_t));
    scratchBytes = alignTo(drawerOffset + (kernel.setsBlocksAside ? sizeof(uint64_t) : 0),
                           image::kScratchAlignment);
  }

  void run() {
    readLaunch();
    Term number = emit.intrinsic(intrinsicOf(GpuOperation::BlockIndex, 0), emit.getInt32Ty());
    BlockDrawer drawer(emit, worker, header(offsetof(image::ScratchHeader, ticket)),
                       emit.intrinsic(intrinsicOf(GpuOperation::GridSize, 0), emit.getInt32Ty()));
    if (kernel.setsBlocksAside) {
      Term count = hidden(Kind::BlocksPerWorker);
      return drawer.runInPlaces(
          {count,
           [&](Term place) { return useMemory(number * count + place).offset(drawerOffset); },
           [&] { initializeMemory(); }, [&](Term resumes) { return runBlock(resumes); }});
    }
    useMemory(number);
    Term resumes = kernel.facts.hasGridBarriers ? hidden(Kind::Phase) != 0 : emit(emit.getFalse());
    emit.ifThen(~resumes, [&] { initializeMemory(); });
    if (!kernel.facts.hasGridBarriers) {
      for (const AtomicTable &table : kernel.atomicTables) table.clear(emit, emit(worker.memory));
      drawer.runAll(kernel.facts.hasWaitingLoops, [&] { runBlock(resumes); });
      for (const AtomicTable &table : kernel.atomicTables) table.flush(emit, emit(worker.memory));
      return;
    }
    drawer.runOne(number, [&] {
      emit.ifThen(runBlock(resumes),
                  [&] { header(offsetof(image::ScratchHeader, unfinished)).store(emit.i32(1)); });
    });
  }

  Worker worker;
  uint64_t scratchBytes = 0;
  std::vector<image::Bound> bounds;

private:
  Term hidden(Kind kind, unsigned index = 0) {
    return emit(hiddenParameter(function, {kind, index, ""}));
  }
  Term header(size_t offset) { return hidden(Kind::Scratch).offset(offset); }
  LaneQueues queues() { return {emit, kernel.regions, emit(worker.memory).offset(queueOffset)}; }

  /// Returns whether the block has stopped before its end.
  Value *runBlock(Value *resumes) {
    clearSharedMemory(emit(resumes));
    Term suitsFirst = (emit(worker.blockSize[0]) & (kWarpSize - 1)) == 0;
    if (plans.front().needsSmallGrid)
      suitsFirst = suitsFirst & (emit(worker.gridSize[0]) <= kSmallGrid);
    if (plans.size() == 1) suitsFirst = emit(emit.getTrue());
    Term hasStopped = emit.variable(emit.getInt1Ty(), "stopped");
    hasStopped.store(emit.getFalse());
    for (const Plan &plan : plans)
      emit.ifThen(&plan == plans.begin() ? suitsFirst : ~suitsFirst, [&] {
        if (kernel.runsInStep) return runInStep(emit, worker, kernel.regions, plan);
        hasStopped.store(queues().run(worker, plan, resumes, kernel.setsBlocksAside));
      });
    return hasStopped.load(emit.getInt1Ty());
  }

  /// On a GPU each block of a small grid has shared memory of its own, which no earlier block has
  /// written, so programs forget to clear it.
  void clearSharedMemory(Term resumes) {
    constexpr uint64_t kMostBlocks = 128;
    const WorkerMemory &memory = kernel.memory;
    const bool hasDynamic = is_contained(worker.parameters, nullptr);
    if (memory.sharedStart == memory.sharedEnd && !hasDynamic) return;
    const auto clear = [&](Term start, Term bytes) {
      emit.loop(
          emit.i64(0), [&](Term at) { return at < bytes; },
          [&](Term at) {
            start.offset(at).store(emit.i64(0));
            return at + sizeof(uint64_t);
          });
    };
    Term blocks = emit.i64(1);
    for (Value *size : worker.gridSize) blocks = blocks * emit(size).resize(64);
    emit.ifThen((blocks <= kMostBlocks) & ~resumes, [&] {
      if (memory.sharedStart != memory.sharedEnd)
        clear(emit(worker.memory).offset(memory.sharedStart),
              emit.i64(memory.sharedEnd - memory.sharedStart));
      if (hasDynamic)
        clear(emit(worker.dynamicShared), hidden(Kind::DynamicSharedBytes).resize(64));
    });
  }

  Term useMemory(Term number) {
    constexpr uint64_t kAlignment = image::kScratchAlignment;
    Term dynamicBytes =
        (hidden(Kind::DynamicSharedBytes).resize(64) + (2 * kAlignment - 1)) & ~(kAlignment - 1);
    Term memory = header(kAlignment).offset(number.resize(64) * (dynamicBytes + scratchBytes));
    worker.memory = memory;
    worker.memory->setName("memory");
    worker.state = memory.offset(kernel.memory.bytes);
    worker.dynamicShared = memory.offset(scratchBytes);
    return memory;
  }

  void readLaunch() {
    const KernelFacts &facts = kernel.facts;
    for (const Argument &parameter : kernel.signature->args())
      worker.parameters.push_back(isPointerInto(parameter, kSharedSpace)
                                      ? nullptr
                                      : function->getArg(parameter.getArgNo()));
    for (unsigned axis = 0; axis < kAxes.size(); ++axis) {
      worker.gridSize[axis] = hidden(Kind::GridDim, axis);
      worker.blockSize[axis] = hidden(Kind::BlockDim, axis);
    }
    if (kernel.regrouping) {
      RegroupedGrid grid = regroupGrid(emit, *kernel.regrouping, worker.gridSize, worker.blockSize);
      worker.gridSize = grid.gridSize;
      worker.distinctThreads = worker.blockSize = grid.blockSize;
      worker.extent = grid.extent;
      return;
    }
    const StringRef singleAxes = kernel.signature->getFnAttribute(kSingleAxes).getValueAsString();
    for (unsigned axis = 0; axis < kAxes.size(); ++axis) {
      Term size = emit.helper("block_size_" + StringRef(kAxes[axis]).lower(), emit.getInt32Ty(),
                              {worker.blockSize[axis]});
      worker.blockSize[axis] = size;
      // On a GPU, threads that race to do the same thing all see the same values; one stands for
      // all.
      bool repeats = !facts.readsThreadIndex[axis] && !facts.hasSignals && !facts.seesWarps();
      // Few launches use an axis that the kernel does not read, or that none in its file uses, and
      // each loop over one slows the driver's build.
      const Layout layout = plans.back().layout;
      bool isOne = axis > 0 && !repeats && layout != Layout::Flat &&
                   (!facts.readsThreadIndex[axis] ||
                    (layout == Layout::WholeRows && singleAxes.contains_insensitive(kAxes[axis])));
      if (isOne) bounds.push_back({{{image::Bound::Factor::Kind::BlockDim, axis}}, 1, 1});
      worker.distinctThreads[axis] = repeats || isOne ? emit.i32(1) : size;
    }
  }

  void initializeMemory() {
    if (!kernel.runsInStep) queues().clear();
    for (auto [number, offset] : kernel.memory.copies) {
      Argument *record = function->getArg(number);
      uint64_t bytes = function->getDataLayout().getTypeAllocSize(record->getParamByValType());
      emit.loop(
          emit.i64(0), [&](Term at) { return at < bytes; },
          [&](Term at) {
            emit(worker.memory)
                .offset(at + offset)
                .store(emit(record).offset(at).load(emit.getInt8Ty()));
            return at + 1;
          });
    }
  }

  const PreparedKernel &kernel;
  Function *function;
  ArrayRef<Plan> plans;
  Emitter emit;
  uint64_t drawerOffset = 0;
  uint64_t queueOffset = 0;
};

} // namespace

void emitWorkerKernel(const PreparedKernel &kernel, ArrayRef<Layout> layouts,
                      image::Variant variant, VariantSink sink) {
  std::vector<Plan> plans;
  for (Layout layout : layouts)
    plans.emplace_back(kernel.regions, layout,
                       kernel.runsInStep && !kernel.memory.hasReusedArrays && layouts.size() == 1 &&
                           layout != Layout::Single);
  Draft draft(*kernel.signature, Draft::Empty{});
  declareParameters(draft, kernel);
  WorkerEmitter emitter(kernel, *draft, plans);
  emitter.run();
  removeUnreachableBlocks(*draft);
  lowerAtomics(*draft);
  tidyVectorCode(*draft);

  variant.form = image::Form::Block;
  variant.usesFixedBlockShape = !kernel.regrouping;
  variant.bounds = kernel.bounds;
  append_range(variant.bounds, emitter.bounds);
  variant.needsSeparateAllocations = kernel.needsSeparateAllocations;
  variant.workerScratchBytes = emitter.scratchBytes;
  variant.allocationLimit = emitter.worker.allocationLimit;
  if (plans.back().needsSmallGrid) variant.maxGridX = kSmallGrid;
  variant.isResumable = kernel.facts.hasGridBarriers;
  if (plans.size() > 1) return sink(*draft, std::move(variant));
  Draft entry(*draft, Draft::Empty{});
  callFrom(*entry, draft);
  sink(*entry, std::move(variant));
}

} // namespace cuport::block
