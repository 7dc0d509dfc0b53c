#include "runtime/kernel/Selection.h"

#include "runtime/device/Properties.h"
#include "runtime/kernel/WorkGroups.h"
#include "runtime/support/Arithmetic.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace cuport::runtime {
namespace {

using image::Form;
using image::Variant;

/// A kernel with a grid-wide barrier is built with so few registers that this many threads fit on
/// a processor, or all that it can hold; the driver does not say how many it would use otherwise.
constexpr unsigned kCooperativeThreads = 1024;
constexpr unsigned kRegisterStep = 8;
constexpr size_t kMostParameterBytes = 4096;
/// For each processor. A smaller launch gains too little from a build that suits no other sizes.
constexpr size_t kLeastThreadsForDivisors = 1024;
/// Shared arrays come in steps of this, to bound the number of builds.
constexpr size_t kSharedArrayStep = 4 * kKibibyte;
constexpr size_t kSharedGranule = 256;
/// The block form counts blocks in 32 bits, and each worker draws one ticket too many.
constexpr size_t kMostTickets = 0xFFFF0000;

const char *missingFeature(const Memory &memory, const Variant &variant) {
  const uint32_t present =
      memory.context.info.features | (memory.hasRealAddresses() ? image::StoredPointers : 0U);
  const uint32_t missing = variant.features & ~present;
  if (missing & image::Fp64) return "it uses double, which the device lacks";
  if (missing & image::Int64Atomics) return "it uses 64-bit atomics, which the device lacks";
  if (missing & image::ExactDivide) return "the device does not divide as exactly as CUDA does";
  if (missing & image::StoredPointers)
    return "it follows pointers stored in memory, and the device has no lasting addresses";
  return missing ? "the device does not run warps as CUDA does" : nullptr;
}

bool allows(const image::BlockShapes &shapes, dim3 block) {
  return block.x >= shapes.minX && block.x <= shapes.maxX && block.x % shapes.multipleOfX == 0 &&
         block.y <= shapes.maxY && block.z <= shapes.maxZ;
}

const char *unmetCondition(const Variant &variant, dim3 block, const PointerFacts &pointers) {
  if (!variant.blockShapes.empty() &&
      std::none_of(variant.blockShapes.begin(), variant.blockShapes.end(),
                   [&](const image::BlockShapes &shapes) { return allows(shapes, block); }))
    return "it is made for other block shapes";
  if (variant.needsSeparateAllocations && !(pointers.areSeparate && pointers.areAllKnown))
    return "the pointer arguments may overlap";
  if (pointers.addressBits % variant.pointerAlignment) return "a pointer argument is not aligned";
  const size_t largest = variant.tuning.isOptional && !(variant.features & image::StoredPointers)
                             ? pointers.largestBytes
                             : largestAllocationBytes();
  if (variant.allocationLimit && (!pointers.areAllKnown || largest >= variant.allocationLimit))
    return "an allocation is too large";
  return nullptr;
}

uint64_t valueOf(const image::Bound::Factor &factor, const KernelLaunch &launch) {
  using enum image::Bound::Factor::Kind;
  if (factor.kind != Parameter)
    return axisOf(factor.kind == GridDim ? launch.grid : launch.block, factor.index);
  uint64_t value = 0;
  const size_t start = launch.kernel->parameterOffsets[factor.index] + factor.offset;
  std::memcpy(&value, &launch.arguments[start], factor.size);
  return value;
}

bool isWithin(const image::Bound &bound, const KernelLaunch &launch) {
  size_t product = 1;
  for (const image::Bound::Factor &factor : bound.factors)
    product = saturatingMultiply(product, valueOf(factor, launch));
  return product >= bound.least && product <= bound.most;
}

/// The size of the array that stands in for dynamic shared memory too large to be an argument.
size_t sharedArrayBytes(const DeviceInfo &device, const image::Kernel &signature,
                        size_t dynamicBytes) {
  if (dynamicBytes == 0 || device.staticLocalBytes <= device.localBytes ||
      signature.staticSharedBytes + dynamicBytes + kReservedSharedBytes <= device.localBytes)
    return 0;
  const size_t rounded = roundUp(dynamicBytes, kSharedArrayStep);
  const bool fits =
      signature.staticSharedBytes + rounded + kReservedSharedBytes <= device.staticLocalBytes;
  return fits ? rounded : dynamicBytes;
}

/// How many blocks fit on a processor that has registers for `threads`.
size_t blocksAmong(size_t threads, const DeviceInfo &device, const image::Kernel &signature,
                   size_t blockThreads, size_t dynamicSharedBytes) {
  const size_t sharedBytes =
      signature.staticSharedBytes + kReservedSharedBytes +
      std::max(dynamicSharedBytes, sharedArrayBytes(device, signature, dynamicSharedBytes));
  const size_t blocks = signature.usesGridSync ? device.sureBlocksPerProcessor : kProcessorBlocks;
  return std::max<size_t>(1, std::min({threads / roundUp(blockThreads, kWarpSize), blocks,
                                       (optInSharedBytes(device) + kReservedSharedBytes) /
                                           roundUp(sharedBytes + 1, kSharedGranule)}));
}

bool isResidentAmong(size_t threads, const DeviceInfo &device, const KernelLaunch &launch) {
  return launch.blockCount() <=
         device.computeUnits * blocksAmong(threads, device, launch.kernel->signature,
                                           launch.blockThreads(), launch.sharedBytes);
}

const char *exceededLimit(const DeviceInfo &device, Form form, const KernelLaunch &launch) {
  if (form == Form::Block)
    return launch.blockCount() > kMostTickets ? "the grid has too many blocks" : nullptr;
  const image::Kernel &signature = launch.kernel->signature;
  const auto &[x, y, z] = device.workItemLimits;
  if (launch.blockThreads() > device.workGroupLimit || launch.block.x > x || launch.block.y > y ||
      launch.block.z > z)
    return "the block is larger than the device's work-groups";
  if (signature.staticSharedBytes + launch.sharedBytes > device.staticLocalBytes)
    return "it needs more shared memory than the device has";
  if (signature.usesGridSync && launch.blockCount() > 1 &&
      !(device.quirks.isNvidia && isResidentAmong(device.sureThreadsPerProcessor, device, launch)))
    return "the device cannot run all blocks at once";
  return nullptr;
}

/// Copies the values of the first of these parameters, unless they are over `largest`.
template <class Value, size_t Count>
void fixValues(std::array<Value, Count> &values, uint64_t parameters, uint64_t largest,
               const KernelLaunch &launch) {
  for (Value &fixed : values) {
    if (!parameters) return;
    const uint32_t index = std::countr_zero(parameters);
    const uint32_t size = launch.kernel->signature.parameters[index].size;
    const uint64_t value =
        valueOf({.index = index, .size = std::min<uint32_t>(size, sizeof value)}, launch);
    fixed = value <= largest ? value : 0;
    parameters &= parameters - 1;
  }
}

/// What holds for every launch.
Specialization plainSpecialization(const DeviceInfo &device, const Kernel &kernel,
                                   const Variant &variant) {
  const size_t moreBytes =
      sizeof(cl_long) * (kernel.signature.parameters.size() + 2 * variant.hiddenParameters.size());
  const bool takesAddresses = device.quirks.isNvidia &&
                              device.memoryModel == MemoryModel::Buffers &&
                              kernel.parameterOffsets.back() + moreBytes <= kMostParameterBytes;
  return {.usesOffsets = takesAddresses, .takesAddresses = takesAddresses};
}

Program &buildFor(Memory &memory, const Variant &variant, const KernelLaunch &launch,
                  const PointerFacts &pointers) {
  const DeviceInfo &device = memory.context.info;
  Kernel &kernel = *launch.kernel;
  Specialization wanted = plainSpecialization(device, kernel, variant);
  wanted.blockShape = {launch.block.x, launch.block.y, launch.block.z};
  wanted.usesOffsets |= pointers.needOffsets;
  if (variant.tuning.isOptional) {
    std::ranges::copy(WorkGroups(device, variant.tuning, launch).shape, wanted.blockShape.begin());
    fixValues(wanted.smallValues, variant.tuning.smallParameters, image::kLargestFixedValue,
              launch);
    if (!settings().variant.empty() || launch.blockCount() * launch.blockThreads() >=
                                           device.computeUnits * kLeastThreadsForDivisors)
      fixValues(wanted.divisors, variant.tuning.divisorParameters, UINT64_MAX, launch);
  }
  if (variant.form == Form::Block || !device.quirks.isNvidia)
    return kernel.programFor(memory, variant, wanted);

  wanted.arePointersAligned =
      variant.tuning.alignableParameters && pointers.addressBits % kWidestAccessBytes == 0;
  wanted.sharedArrayBytes = sharedArrayBytes(device, kernel.signature, launch.sharedBytes);
  if (kernel.signature.usesGridSync)
    wanted.registerLimit =
        kProcessorRegisters / (isResidentAmong(kCooperativeThreads, device, launch)
                                   ? kCooperativeThreads
                                   : device.sureThreadsPerProcessor);
  // Left to itself, the driver keeps to few registers for threads that this launch does not have.
  if (const auto &[x, y, z] = wanted.blockShape; variant.tuning.maxItemsPerProcessor)
    wanted.registerLimit = kProcessorRegisters /
                           std::max(variant.tuning.maxItemsPerProcessor, std::bit_ceil(x * y * z));
  Program &program = kernel.programFor(memory, variant, wanted);
  if (!program.buildFailure.empty() || launch.blockThreads() <= program.workGroupLimit)
    return program;
  // The driver turned such a block down, so it used more registers than the block can have.
  const size_t threads = roundUp(launch.blockThreads(), size_t{4} * kWarpSize);
  wanted.registerLimit =
      std::min<size_t>(kProcessorRegisters / threads, 255) / kRegisterStep * kRegisterStep;
  return kernel.programFor(memory, variant, wanted);
}

const char *unfitProgram(const Program &program, const KernelLaunch &launch) {
  if (!program.buildFailure.empty()) return program.buildFailure.c_str();
  const bool isThreadForm = program.variant.form == Form::Thread;
  if ((isThreadForm ? launch.blockThreads() : 1) > program.workGroupLimit)
    return "the driver has too few resources for it";
  const size_t argumentBytes =
      isThreadForm && !program.specialization.sharedArrayBytes ? launch.sharedBytes : 0;
  if (program.staticLocalBytes + argumentBytes > program.memory.context.info.staticLocalBytes)
    return "it needs more local memory than the device has";
  return nullptr;
}

/// Whether a kernel with a grid-wide barrier can fill a processor without spilling registers.
bool fillsProcessor(Memory &memory, Kernel &kernel) {
  const DeviceInfo &device = memory.context.info;
  const auto plain = std::ranges::find(kernel.variants, Form::Thread, &Variant::form);
  if (device.sureThreadsPerProcessor <= kCooperativeThreads || plain == kernel.variants.end())
    return false;
  Specialization wanted = plainSpecialization(device, kernel, *plain);
  wanted.registerLimit = kProcessorRegisters / device.sureThreadsPerProcessor;
  const Program &program = kernel.programFor(memory, *plain, wanted);
  return program.buildFailure.empty() && program.privateBytes == 0;
}

} // namespace

Program &selectProgram(Memory &memory, const KernelLaunch &launch, const PointerFacts &pointers) {
  const DeviceInfo &device = memory.context.info;
  const Kernel &kernel = *launch.kernel;
  const Form preferred = device.prefersBlockForm() ? Form::Block : Form::Thread;
  std::vector<std::pair<const Variant *, const char *>> refusals;
  refusals.reserve(kernel.variants.size());
  const Program *unbuilt = nullptr;
  for (const bool wantsPreferred : {true, false}) {
    for (const Variant &variant : kernel.variants) {
      if ((variant.form == preferred) != wantsPreferred) continue;
      const char *reason = missingFeature(memory, variant);
      if (!reason) reason = unmetCondition(variant, launch.block, pointers);
      if (!reason && variant.maxGridX && launch.grid.x > variant.maxGridX)
        reason = "it is made for smaller grids";
      for (const image::Bound &bound : variant.bounds)
        if (!reason && !isWithin(bound, launch)) reason = "it is made for other sizes";
      if (!reason) reason = exceededLimit(device, variant.form, launch);
      if (!reason) reason = unsuitedTuning(device, variant, launch);
      if (!reason) {
        Program &program = buildFor(memory, variant, launch, pointers);
        if (!program.buildFailure.empty()) unbuilt = &program;
        if (!(reason = unfitProgram(program, launch))) {
          if (unbuilt)
            sayOnce(join(describe(kernel.signature), " may be slow: the driver did not build its '",
                         unbuilt->variant.label, "' variant; CUPORT_LOG=1 shows why"));
          return program;
        }
      }
      log("passing over '", variant.label, "' of ", kernel.signature.sourceName, ": ", reason);
      refusals.emplace_back(&variant, reason);
    }
  }
  std::string message = join(describe(kernel.signature), " cannot run on ", device.name);
  for (const auto &[variant, reason] : refusals)
    message += join("\n  ", variant->label, ": ", reason);
  message += "\n  CUPORT_DEVICE selects another device, and CUPORT_DUMP=FOLDER keeps the sources";
  failAndExplain(unbuilt ? cudaErrorInvalidSource : cudaErrorNoKernelImageForDevice, message);
}

size_t residentBlocks(Memory &memory, Kernel &kernel, size_t blockThreads,
                      size_t dynamicSharedBytes) {
  const DeviceInfo &device = memory.context.info;
  const image::Kernel &signature = kernel.signature;
  if (blockThreads > signature.maxThreadsPerBlock ||
      dynamicSharedBytes > kernel.maxDynamicSharedBytes)
    return 0;
  // A core runs one block after the other.
  if (device.isCpu) return 1;
  const size_t threads = !signature.usesGridSync          ? kProcessorThreads
                         : fillsProcessor(memory, kernel) ? device.sureThreadsPerProcessor
                                                          : kCooperativeThreads;
  return blocksAmong(threads, device, signature, blockThreads, dynamicSharedBytes);
}

std::string describe(const image::Kernel &signature) {
  return join("kernel ", signature.sourceName, " (", signature.file, ":", signature.line, ")");
}

} // namespace cuport::runtime
