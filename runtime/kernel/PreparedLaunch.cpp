#include "runtime/kernel/PreparedLaunch.h"

#include "runtime/device/Device.h"
#include "runtime/image/CheckAbi.h"
#include "runtime/image/DeviceAbi.h"
#include "runtime/image/LaunchAbi.h"
#include "runtime/kernel/Mirrors.h"
#include "runtime/kernel/UsualPrograms.h"
#include "runtime/kernel/WorkGroups.h"
#include "runtime/observe/MemoryCheck.h"
#include "runtime/queue/Transfer.h"
#include "runtime/support/Arithmetic.h"

#include <cstring>

#include <algorithm>

namespace cuport::runtime {
namespace {

using Hidden = image::HiddenParameter::Kind;

/// A GPU hides latency only with many workers on each processor.
constexpr size_t kGpuWorkersPerProcessor = 16;
/// Local memory of no size is an error, and its size sets its alignment on some drivers.
constexpr size_t kLocalStep = 16;

PointerArgument argumentFor(const Allocation &allocation) {
  return {allocation.address, allocation.slab};
}

std::string shapeOf(dim3 size) { return join(size.x, "x", size.y, "x", size.z); }

/// Drivers find out only at a launch that a block takes more registers or memory than they have.
bool meansTooLarge(cl_int status) {
  return status == CL_OUT_OF_RESOURCES || status == CL_INVALID_WORK_GROUP_SIZE;
}

} // namespace

PreparedLaunch::PreparedLaunch(Device &device, KernelLaunch asked)
    : device(&device), launch(std::move(asked)) {
  const image::Kernel &signature = launch.kernel->signature;
  pointers.reserve(signature.parameters.size());
  for (size_t index = 0; index < signature.parameters.size(); ++index) {
    const image::Parameter &parameter = signature.parameters[index];
    if (!parameter.isPointer) continue;
    uintptr_t address = 0;
    std::memcpy(&address, launch.argument(index), sizeof address);
    pointers.push_back(resolve(address, parameter.mayBeWritten));
  }
  parameterPointers = pointers.size();
  findFacts();
  select();

  if (!(program->variant.features & image::StoredPointers) ||
      device.info.memoryModel == MemoryModel::Host)
    return;
  for (size_t index = 0; index < signature.parameters.size(); ++index)
    if (const image::Parameter &parameter = signature.parameters[index]; !parameter.isPointer)
      refusePointersToMirrors({launch.argument(index), parameter.size}, device.memory, signature);
}

PreparedLaunch::Pointer PreparedLaunch::resolve(uintptr_t address, bool mayBeWritten) {
  Memory &memory = device->memory;
  const Allocation allocation = findAllocation(reinterpret_cast<void *>(address));
  Pointer pointer{{address, allocation.slab}, allocation, mayBeWritten};
  hasMirrors |= needsMirror(allocation, memory);
  if (allocation && allocation.slab->buffer && !allocation.slab->migrates() &&
      allocation.owner != &memory)
    failAndExplain(cudaErrorPeerAccessUnsupported,
                   join(describe(launch.kernel->signature),
                        " gets a pointer to another device's memory, which it cannot reach; "
                        "copy the data with cudaMemcpyPeer"));
  // Programs pass pointers just outside an array: its end, or its start for indices from one.
  if (address && !allocation && device->info.memoryModel != MemoryModel::Host)
    for (const std::shared_ptr<Slab> &slab : memory.slabs())
      if (slab->buffer && address - slab->address < slab->bytes) pointer.argument.slab = slab.get();
  return pointer;
}

void PreparedLaunch::findFacts() {
  const bool isHost = device->info.memoryModel == MemoryModel::Host;
  facts.needOffsets = device->memory.deviceReach() != Reach::Pointer;
  for (const Pointer &pointer : pointers) {
    const Allocation &allocation = pointer.allocation;
    const Slab *slab = pointer.argument.slab;
    facts.addressBits |= pointer.argument.address;
    if (!isHost && !needsMirror(allocation, device->memory))
      facts.needOffsets |= !slab || slab->reach != Reach::Pointer;
    if (!allocation) {
      facts.areAllKnown &= pointer.argument.address == 0;
      continue;
    }
    facts.largestBytes = std::max(facts.largestBytes, allocation.bytes);
    // Symbols, arrays and the heap can be reached without an argument.
    facts.areSeparate &= allocation.isProgramOwned() || allocation.kind == AllocationKind::Graph;
    for (const Pointer *other = pointers.data(); other != &pointer; ++other)
      if (other->allocation.address == allocation.address)
        facts.areSeparate &= !pointer.mayBeWritten && !other->mayBeWritten;
  }
}

void PreparedLaunch::select() {
  program = &selectProgram(device->memory, launch, facts);
  if (!program->wasSelected && !program->wasSelected.exchange(true))
    noteUsualProgram(*launch.kernel, *program);
  pointers.resize(parameterPointers);
  usesStatus = false;
  for (const image::HiddenParameter &hidden : program->variant.hiddenParameters) {
    usesStatus |= hidden.kind == Hidden::Status;
    if (hidden.kind == Hidden::Heap) device->heap();
    if (hidden.kind != Hidden::Symbol) continue;
    const Allocation symbol = launch.kernel->module->symbolOn(*device, hidden.index);
    if (launch.kernel->module->outline().symbols[hidden.index].name == image::kCheckSymbol)
      checkSymbol = hidden.index;
    if (launch.kernel->module->outline().symbols[hidden.index].name == image::kLaunchSymbol)
      launchQueue = symbol;
    hasMirrors |= needsMirror(symbol, device->memory);
    pointers.push_back({argumentFor(symbol), symbol, true});
  }
  if (settings().log)
    log("launch ", launch.kernel->signature.sourceName, " <<<", shapeOf(launch.grid), ", ",
        shapeOf(launch.block), ", ", launch.sharedBytes, ">>> as '", program->variant.label, "'");
}

size_t PreparedLaunch::workerCount() const {
  const image::Variant &variant = program->variant;
  if (variant.form == image::Form::Thread) return 0;
  if (variant.isResumable) return launch.blockCount();
  const DeviceInfo &info = device->info;
  return std::min(launch.blockCount(),
                  info.computeUnits * (info.isCpu ? 1 : kGpuWorkersPerProcessor));
}

size_t PreparedLaunch::blocksPerWorker() const {
  // No GPU holds more blocks at once, so those of a larger grid cannot all wait for each other.
  constexpr size_t kMostResidentBlocks = 8192;
  // A stream's scratch memory grows by doubling.
  const size_t mostScratchBytes = std::min(256 * kMebibyte, device->info.largestBufferBytes / 4);
  const image::Variant &variant = program->variant;
  if (launch.blockCount() > kMostResidentBlocks ||
      std::ranges::none_of(variant.hiddenParameters, [](const image::HiddenParameter &hidden) {
        return hidden.kind == Hidden::BlocksPerWorker;
      }))
    return 1;
  const size_t resident = std::min(
      launch.blockCount(),
      mostScratchBytes / image::workerStride(variant.workerScratchBytes, launch.sharedBytes));
  return resident / workerCount() + 1;
}

bool PreparedLaunch::racesWithHost() const {
  if (!launch.kernel->sharesAtomics || device->info.memoryModel == MemoryModel::Host) return false;
  return (program->variant.features & image::StoredPointers) ||
         std::ranges::any_of(pointers, [](const Pointer &pointer) {
           return pointer.allocation && !pointer.allocation.slab->buffer;
         });
}

void PreparedLaunch::run(Queue &queue) {
  if (!launchQueue) return runKernel(queue);
  runChildren(*device, queue, runWithoutChildren(queue));
}

std::vector<ChildWork> PreparedLaunch::runWithoutChildren(Queue &queue) {
  if (launchQueue)
    return collectChildren(*device, queue, *launch.kernel, launchQueue, [&] {
      runKernel(queue);
      return lastMirrors;
    });
  runKernel(queue);
  return {};
}

void PreparedLaunch::runKernel(Queue &queue) {
  while (!(hasMirrors ? tryRunMirrored(queue) : tryRunChecked(queue))) {
    program->workGroupLimit =
        program->variant.form == image::Form::Thread ? launch.blockThreads() - 1 : 0;
    select();
  }
}

bool PreparedLaunch::tryRunMirrored(Queue &queue) {
  queue.finish();
  Mirrors mirrors(device->memory, queue);
  std::vector<Allocation> unreachable;
  for (const Pointer &pointer : pointers)
    if (needsMirror(pointer.allocation, device->memory)) unreachable.push_back(pointer.allocation);
  // --check finds an overrun only if it leaves the allocation.
  if (checkSymbol)
    for (const Allocation &original : unreachable) mirrors.add({&original, 1});
  mirrors.add(unreachable);
  const std::vector<Pointer> originals = pointers;
  for (Pointer &pointer : pointers)
    if (needsMirror(pointer.allocation, device->memory))
      pointer.argument = mirrors.redirect(pointer.argument.address, pointer.allocation);
  if (program->variant.features & image::StoredPointers)
    mirrors.refuseStoredPointers(launch.kernel->signature);
  const bool hasRun = tryRunChecked(queue);
  mirrors.writeBack();
  lastMirrors = mirrors.copies();
  pointers = originals;
  return hasRun;
}

bool PreparedLaunch::tryRunChecked(Queue &queue) {
  if (!checkSymbol) return tryRunPhases(queue);
  Module &module = *launch.kernel->module;
  bool hasRun = false;
  runChecked(*device, queue, launch.kernel->signature, module.outline().symbols[*checkSymbol],
             module.symbolOn(*device, *checkSymbol), [&] { hasRun = tryRunPhases(queue); });
  return hasRun;
}

bool PreparedLaunch::tryRunPhases(Queue &queue) {
  for (unsigned phase = 0;; ++phase) {
    cl_int result = CL_SUCCESS;
    auto issueWith = [&](const Allocation &status) { result = issue(queue, status, phase); };
    if (usesStatus)
      device->status.lend(queue, device->limit(cudaLimitPrintfFifoSize), issueWith);
    else
      issueWith({});
    if (phase == 0 && meansTooLarge(result)) return false;
    check(result, "clEnqueueNDRangeKernel");
    if (!program->variant.isResumable) return true;

    queue.finish();
    std::byte *flag = scratch.start() + offsetof(image::ScratchHeader, unfinished);
    uint32_t unfinished = 0;
    copyNow(&unfinished, flag, sizeof unfinished);
    if (!unfinished) return true;
    zeroNow(flag, sizeof unfinished);
  }
}

std::vector<Migration::Range> PreparedLaunch::migratingRanges() const {
  std::vector<Migration::Range> ranges;
  if (!device->memory.migration().hasSlabs()) return ranges;
  if (program->variant.features & image::StoredPointers) return {Migration::Range::everything()};
  for (const Pointer &pointer : pointers) {
    // One that is in no allocation may lead anywhere.
    if (!pointer.allocation && pointer.argument.address) return {Migration::Range::everything()};
    if (pointer.allocation && pointer.argument.slab->migrates())
      ranges.emplace_back(pointer.allocation.start(), pointer.allocation.bytes);
  }
  return ranges;
}

cl_int PreparedLaunch::issue(Queue &queue, const Allocation &status, unsigned phase) {
  const image::Variant &variant = program->variant;
  const std::vector<image::Parameter> &parameters = launch.kernel->signature.parameters;
  const size_t workers = workerCount();
  const WorkGroups groups(device->info, variant.tuning, launch);
  const Pointer *nextPointer = pointers.data();
  auto addNumber = [&](uint32_t value) { program->addValue(&value, sizeof value); };

  const std::lock_guard lock(program->mutex);
  program->begin();
  for (size_t index = 0; index < parameters.size(); ++index) {
    if (parameters[index].isPointer)
      program->addPointer(nextPointer++->argument);
    else
      program->addValue(launch.argument(index), parameters[index].size);
  }
  for (const image::HiddenParameter &hidden : variant.hiddenParameters) {
    switch (hidden.kind) {
    case Hidden::DynamicShared: {
      const size_t bytes = program->specialization.sharedArrayBytes ? 0 : groups.dynamicSharedBytes;
      program->addLocal(std::max(roundUp(bytes, kLocalStep), kLocalStep));
      break;
    }
    case Hidden::DynamicSharedBytes: addNumber(launch.sharedBytes); break;
    case Hidden::Symbol: program->addPointer(nextPointer++->argument); break;
    case Hidden::Status: program->addPointer(argumentFor(status)); break;
    case Hidden::Heap: program->addPointer(argumentFor(device->heap())); break;
    case Hidden::Scratch:
      scratch =
          queue.scratch(image::kScratchAlignment +
                        workers * blocksPerWorker() *
                            image::workerStride(variant.workerScratchBytes, launch.sharedBytes));
      program->addPointer(argumentFor(scratch));
      break;
    case Hidden::GridDim: addNumber(axisOf(launch.grid, hidden.index)); break;
    case Hidden::BlockDim: addNumber(axisOf(launch.block, hidden.index)); break;
    case Hidden::Phase: addNumber(phase); break;
    case Hidden::BlocksPerWorker: addNumber(blocksPerWorker()); break;
    }
  }

  std::array<size_t, 3> global{workers, 1, 1}, local{1, 1, 1};
  for (unsigned axis = 0; variant.form == image::Form::Thread && axis < 3; ++axis) {
    local[axis] = groups.shape[axis];
    global[axis] = local[axis] * groups.count[axis];
  }
  cl_int result = CL_SUCCESS;
  queue.issue(migratingRanges(),
              [&](cl_command_queue handle) { result = program->enqueue(handle, global, local); });
  return result;
}

} // namespace cuport::runtime
