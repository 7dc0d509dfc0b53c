#include "runtime/kernel/Program.h"

#include "runtime/kernel/Selection.h"
#include "runtime/kernel/TextureFeatures.h"
#include <bit>

namespace cuport::runtime {
namespace {

using Hidden = image::HiddenParameter::Kind;

/// The slabs that a kernel is told of where only arguments keep a buffer on the device.
constexpr size_t kSlabParameters = 32;

bool isPointer(Hidden kind) {
  return kind == Hidden::Symbol || kind == Hidden::Status || kind == Hidden::Heap ||
         kind == Hidden::Scratch;
}

} // namespace

Program::Program(Memory &memory, const image::Kernel &signature, const image::Variant &variant,
                 const Specialization &specialization, bool flushesDenormals)
    : memory(memory), variant(variant), specialization(specialization) {
  const DeviceInfo &device = memory.context.info;
  try {
    kernel = buildFromSpirv(flushesDenormals);
    if (!kernel)
      kernel = memory.context.buildKernel(macros(signature) + variant.source,
                                          options(flushesDenormals), variant.entryName);
  } catch (const BuildFailure &failure) {
    buildFailure = failure.log;
    return;
  }
  if (device.quirks.runsInProcess)
    faultNote = watchForFaults(variant.entryName, describe(signature));
  workGroupLimit = device.quirks.understatesWorkGroupLimit
                       ? device.workGroupLimit
                       : queryValue<size_t>(clGetKernelWorkGroupInfo, kernel.get(), device.id,
                                            CL_KERNEL_WORK_GROUP_SIZE);
  staticLocalBytes = queryValue<cl_ulong>(clGetKernelWorkGroupInfo, kernel.get(), device.id,
                                          CL_KERNEL_LOCAL_MEM_SIZE);
  if (device.quirks.isNvidia)
    privateBytes = queryValue<cl_ulong>(clGetKernelWorkGroupInfo, kernel.get(), device.id,
                                        CL_KERNEL_PRIVATE_MEM_SIZE);
}

ClKernel Program::buildFromSpirv(bool flushesDenormals) const {
  // The module has no place for what the macros would add to the source.
  const DeviceInfo &device = memory.context.info;
  if (variant.spirv.empty() || !device.takesSpirv || !(device.features & image::ExactDivide) ||
      specialization.usesOffsets || specialization.sharedArrayBytes || slabParameterCount())
    return nullptr;
  try {
    return memory.context.buildKernel({variant.spirv.begin(), variant.spirv.end()},
                                      options(flushesDenormals), variant.entryName,
                                      Context::Source::Spirv);
  } catch (const BuildFailure &failure) {
    log("the driver refuses the SPIR-V of ", variant.entryName,
        ", so its source is used: ", failure.log);
    return nullptr;
  }
}

size_t Program::slabParameterCount() const {
  const DeviceInfo &device = memory.context.info;
  return (variant.features & image::StoredPointers) && device.memoryModel == MemoryModel::Buffers &&
                 !device.quirks.keepsBuffersResident
             ? kSlabParameters
             : 0;
}

std::string Program::macros(const image::Kernel &signature) const {
  std::string parameters, prologue;
  auto addOffset = [&](const std::string &name) {
    if (!specialization.usesOffsets) return;
    parameters += join(", long cuport_offset_", name);
    // The driver's compiler sees a pointer that keeps its `restrict`, and its assembler no sum.
    if (specialization.takesAddresses)
      prologue += join(" { long cuport_base = (long)", name,
                       R"(; __asm__("mov.b64 %0, %0;" : "+l"(cuport_base));)", " cuport_offset_",
                       name, " -= cuport_base; }");
    prologue += join(" ", name, " = (__global void *)((__global char *)", name, " + cuport_offset_",
                     name, ");");
  };
  uint64_t alignable = specialization.arePointersAligned ? variant.tuning.alignableParameters : 0;
  for (const image::Parameter &parameter : signature.parameters) {
    if (parameter.isPointer) addOffset(parameter.name);
    // With __builtin_assume, NVIDIA's driver would forget that the memory is only read.
    if (parameter.isPointer && (alignable & 1))
      prologue += join(" ", parameter.name, " = (__global void *)((ulong)", parameter.name, " & -",
                       kWidestAccessBytes, "UL);");
    alignable >>= 1;
  }
  for (const image::HiddenParameter &hidden : variant.hiddenParameters) {
    if (isPointer(hidden.kind)) addOffset(hidden.name);
    if (hidden.kind == Hidden::DynamicShared && specialization.sharedArrayBytes)
      prologue += join(" __local char cuport_shared[", specialization.sharedArrayBytes,
                       "] __attribute__((aligned(128))); ", hidden.name,
                       " = (__local void *)cuport_shared;");
  }
  auto fix = [&](uint64_t chosen, const auto &values) {
    for (const uint64_t value : values) {
      if (value && chosen)
        prologue +=
            join(" ", signature.parameters[std::countr_zero(chosen)].name, " = ", value, "UL;");
      chosen &= chosen - 1;
    }
  };
  fix(variant.tuning.smallParameters, specialization.smallValues);
  fix(variant.tuning.divisorParameters, specialization.divisors);
  for (size_t index = 0; index < slabParameterCount(); ++index)
    parameters += join(", __global char *cuport_slab_", index);
  return join("#define CUPORT_EXTRA_PARAMETERS ", parameters, "\n#define CUPORT_PROLOGUE", prologue,
              "\n");
}

std::string Program::options(bool flushesDenormals) const {
  const DeviceInfo &device = memory.context.info;
  auto mentions = [&](const char *name) { return variant.source.find(name) != std::string::npos; };
  // Without -w, some drivers print a count of warnings to the program's stderr.
  std::string text = "-cl-std=CL1.2 -w";
  if (device.hasExactDivideOption) text += " -cl-fp32-correctly-rounded-divide-sqrt";
  if (device.features & image::ExactDivide) text += " -DCUPORT_EXACT_DIVIDE";
  // Without this, the kernel flushes by itself. The option would also flush a CPU's doubles, and
  // whatever is done to bfloat16 with floats.
  const bool flushesTooMuch = (device.isCpu && (variant.features & image::Fp64)) ||
                              mentions("cuport_bf16_operand") ||
                              (device.nvidiaCapability < 90 && mentions("cuport_bf16_term"));
  if (flushesDenormals && device.quirks.flushesWhenAsked && !flushesTooMuch)
    text += " -cl-denorms-are-zero -DCUPORT_FLUSH_DENORMALS";
  if (device.quirks.isNvidia) text += join(" -DCUPORT_NVIDIA=", device.nvidiaCapability);
  if (device.quirks.hasTrustedSubGroups) text += " -DCUPORT_SUBGROUPS";
  // Sub-groups on a CPU are vectors, which Intel gets wrong in some nested loops once they are
  // optimised.
  if (device.quirks.misrunsOptimizedCode ||
      (device.isCpu && (variant.features & image::WarpOperations)))
    text += " -cl-opt-disable";
  if (device.isCpu) text += " -DCUPORT_CPU";
  // A kernel has several arrays, and a large cache is shared with many cores.
  constexpr size_t kMostCachedBytes = 8 << 20;
  if (device.isCpu && device.cacheBytes)
    text += " -DCUPORT_CACHED_BYTES=" +
            std::to_string(std::min(device.cacheBytes / 4, kMostCachedBytes));
  // Other programs stay in the caches when the number changes.
  if (mentions("CUPORT_PROCESSORS")) text += join(" -DCUPORT_PROCESSORS=", device.computeUnits);
  if (const auto &[x, y, z] = specialization.blockShape; x)
    text += join(" -DCUPORT_BLOCK_X=", x, " -DCUPORT_BLOCK_Y=", y, " -DCUPORT_BLOCK_Z=", z);
  if (const Specialization none;
      specialization.smallValues != none.smallValues || specialization.divisors != none.divisors)
    text += " -DCUPORT_FIXED_VALUES";
  if (specialization.absentTextureFeatures)
    text += join(" -D", kTexturesLackMacro, "=", specialization.absentTextureFeatures);
  if (specialization.registerLimit)
    text += join(" -cl-nv-maxrregcount=", specialization.registerLimit);
  return text;
}

void Program::begin() {
  // A launch that was cut short may have recorded an argument that the driver never took.
  if (nextArgument != 0) lastArguments.clear();
  nextArgument = 0;
  offsets.clear();
}

bool Program::replaceArgument(const void *value, size_t bytes) {
  const std::string_view wanted(static_cast<const char *>(value), bytes);
  if (nextArgument == lastArguments.size()) lastArguments.emplace_back();
  std::string &last = lastArguments[nextArgument++];
  if (last == wanted) return false;
  last = wanted;
  return true;
}

void Program::addValue(const void *value, size_t bytes) {
  if (replaceArgument(value, bytes))
    CL_CALL(clSetKernelArg, kernel.get(), nextArgument - 1, bytes, value);
}

void Program::addLocal(size_t bytes) {
  if (replaceArgument(&bytes, sizeof bytes))
    CL_CALL(clSetKernelArg, kernel.get(), nextArgument - 1, bytes, nullptr);
}

void Program::addBuffer(const Slab *slab) {
  cl_mem buffer = slab ? slab->buffer.get() : nullptr;
  const uint64_t serial = buffer ? slab->serial : 0;
  if (replaceArgument(&serial, sizeof serial))
    CL_CALL(clSetKernelArg, kernel.get(), nextArgument - 1, sizeof(cl_mem), &buffer);
}

void Program::addPointer(PointerArgument pointer) {
  const Slab *slab = specialization.takesAddresses ? nullptr : pointer.slab;
  if (specialization.usesOffsets) {
    addBuffer(slab);
    offsets.push_back(
        static_cast<cl_long>(pointer.address - (slab && slab->buffer ? slab->address : 0)));
    return;
  }
  // The driver remembers the slab behind a pointer, and a new slab may get an old one's addresses.
  const uint64_t identity[] = {pointer.address, slab ? slab->serial : 0};
  if (replaceArgument(identity, sizeof identity))
    CL_CALL(clSetKernelArgSVMPointer, kernel.get(), nextArgument - 1,
            reinterpret_cast<void *>(pointer.address));
}

/// A driver may move or evict memory unless it knows that the kernel can reach it.
void Program::announceSlabs() {
  const size_t parameters = slabParameterCount();
  const bool isSvm = memory.context.info.memoryModel == MemoryModel::Svm;
  if (!parameters && !isSvm) return;
  const std::vector<std::shared_ptr<Slab>> slabs = memory.slabs();
  if (isSvm) {
    std::vector<uintptr_t> addresses;
    for (const std::shared_ptr<Slab> &slab : slabs)
      if (slab->isSvm) addresses.push_back(slab->address);
    if (!addresses.empty())
      CL_CALL(clSetKernelExecInfo, kernel.get(), CL_KERNEL_EXEC_INFO_SVM_PTRS,
              addresses.size() * sizeof(void *), addresses.data());
    return;
  }
  size_t given = 0;
  for (const std::shared_ptr<Slab> &slab : slabs) {
    if (!slab->buffer) continue;
    if (++given > parameters)
      failAndExplain(cudaErrorLaunchOutOfResources,
                     join("on this device a kernel that follows stored pointers reaches at most ",
                          parameters, " large allocations; join some of them"));
    addBuffer(slab.get());
  }
  for (; given < parameters; ++given) addBuffer(nullptr);
}

cl_int Program::enqueue(cl_command_queue queue, const std::array<size_t, 3> &global,
                        const std::array<size_t, 3> &local) {
  for (const cl_long &offset : offsets) addValue(&offset, sizeof offset);
  if (specialization.usesOffsets || (variant.features & image::StoredPointers)) announceSlabs();
  nextArgument = 0;
  if (faultNote) noteLaunch(faultNote);
  const cl_uint axes = global[2] > 1 ? 3 : global[1] > 1 ? 2 : 1;
  return clEnqueueNDRangeKernel(queue, kernel.get(), axes, nullptr, global.data(), local.data(), 0,
                                nullptr, nullptr);
}

} // namespace cuport::runtime
