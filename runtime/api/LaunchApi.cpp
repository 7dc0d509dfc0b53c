// Launches, and what a program can ask about a kernel.
#include "runtime/api/Call.h"
#include "runtime/device/Properties.h"
#include "runtime/graph/Capture.h"
#include "runtime/kernel/Registry.h"
#include "runtime/kernel/Selection.h"
#include "runtime/texture/References.h"

#include <unistd.h>
#include <utility>

using namespace cuport::runtime;

namespace {

struct Configuration {
  dim3 grid, block;
  size_t sharedBytes;
  cudaStream_t stream;
};

/// A launch's arguments may themselves launch kernels. This is an array because a thread's vector
/// would be destroyed before static destructors run.
constexpr size_t kDeepestNesting = 32;
thread_local Configuration configurations[kDeepestNesting];
thread_local size_t nesting = 0;

/// OpenCL does not tell; this many leave a processor full.
constexpr int kAssumedRegisters = kProcessorRegisters / kProcessorThreads;

/// PoCL compiles a kernel as it starts it, and crashes if LLVM's static objects are destroyed
/// meanwhile. Those may be younger than any exit handler, but a thread's objects go before them
/// all.
class WaitBeforeExit {
public:
  ~WaitBeforeExit() {
    // A static destructor may be what tells a waiting kernel to end.
    if (gettid() != getpid() || mayWait) return;
    for (Device *device : startedDevices())
      if (device->context.info.quirks.isThreadSafe) device->quiesce();
  }

  void note(const Kernel &kernel) {
    if (std::exchange(last, &kernel) == &kernel) return;
    for (const cuport::image::Variant &variant : kernel.variants) mayWait |= waitsInLoop(variant);
  }

private:
  const Kernel *last = nullptr;
  bool mayWait = false;
};

void launch(const void *stub, const Configuration &configuration, void **arguments) {
  thread_local WaitBeforeExit waitBeforeExit;
  const std::shared_ptr<Stream> stream = streamOf(configuration.stream);
  refreshTextureReferences(stream->device);
  try {
    const std::shared_ptr<Kernel> kernel = kernelOf(stub);
    waitBeforeExit.note(*kernel);
    submit(*stream, KernelLaunch(kernel, configuration.grid, configuration.block,
                                 configuration.sharedBytes, arguments));
  } catch (const Error &) {
    // Few programs check a launch, and a graph without it would be wrong.
    if (stream->capture) stream->capture->isInvalidated = true;
    throw;
  }
}

} // namespace

void cuport::runtime::checkLaunchAttribute(const cudaLaunchAttribute &attribute) {
  switch (attribute.id) {
  case cudaLaunchAttributeClusterDimension: {
    const auto &size = attribute.val.clusterDim;
    if (size.x == 1 && size.y == 1 && size.z == 1) return;
    failAndExplain(cudaErrorNotSupported, "thread block clusters are not supported");
  }
  case cudaLaunchAttributeProgrammaticEvent:
  case cudaLaunchAttributeLaunchCompletionEvent:
  case cudaLaunchAttributeDeviceUpdatableKernelNode:
    failAndExplain(cudaErrorNotSupported,
                   "launch attributes that record events or name nodes are not supported");
  default: return;
  }
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes,
                                     cudaStream_t stream) {
  if (nesting == kDeepestNesting)
    return refuseCall("a launch", "its arguments nest too many other launches");
  configurations[nesting++] = {grid, block, sharedBytes, stream};
  return 0;
}

extern "C" cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *sharedBytes,
                                                  cudaStream_t *stream) {
  // Clang's stub launches whatever this returns, so a missing configuration must be an invalid one.
  const bool isMissing = nesting == 0;
  const Configuration top = isMissing ? Configuration{0, 0} : configurations[--nesting];
  *grid = top.grid;
  *block = top.block;
  *sharedBytes = top.sharedBytes;
  *stream = top.stream;
  return isMissing ? cudaErrorMissingConfiguration : cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t sharedBytes, cudaStream_t stream) {
  return apiCall(__func__, [&] { launch(kernel, {grid, block, sharedBytes, stream}, arguments); });
}

/// A grid too large to be resident runs in the block form, so none is refused.
cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t sharedBytes, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, sharedBytes, stream);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel,
                                void **arguments) {
  return apiCall(__func__, [&] {
    for (unsigned index = 0; index < deref(config).numAttrs; ++index)
      checkLaunchAttribute((&deref(config->attrs))[index]);
    launch(kernel, {config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream},
           arguments);
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *stub) {
  return apiCall(__func__, [&] {
    const std::shared_ptr<Kernel> kernel = kernelOf(stub);
    currentDevice();
    cudaFuncAttributes &result = deref(attributes) = {};
    result.sharedSizeBytes = kernel->signature.staticSharedBytes;
    result.maxThreadsPerBlock = static_cast<int>(kernel->signature.maxThreadsPerBlock);
    result.numRegs = kAssumedRegisters;
    result.ptxVersion = result.binaryVersion = 10 * kCapabilityMajor + kCapabilityMinor;
    result.maxDynamicSharedSizeBytes = static_cast<int>(kernel->maxDynamicSharedBytes);
    result.preferredShmemCarveout = kernel->sharedCarveout;
  });
}

cudaError_t cudaFuncSetAttribute(const void *stub, cudaFuncAttribute attribute, int value) {
  return apiCall(__func__, [&] {
    const std::shared_ptr<Kernel> kernel = kernelOf(stub);
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
      require(value >= 0 && size_t{kernel->signature.staticSharedBytes} + value <=
                                optInSharedBytes(deviceInfoAt(currentOrdinal())),
              "more shared memory than a block can have");
      kernel->maxDynamicSharedBytes = value;
    } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
      require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared,
              "the carve-out is no percentage");
      kernel->sharedCarveout = value;
    } else {
      require(attribute >= cudaFuncAttributeClusterDimMustBeSet && attribute < cudaFuncAttributeMax,
              "no such attribute");
      failAndExplain(cudaErrorNotSupported, "thread block clusters are not supported");
    }
  });
}

cudaError_t cudaFuncSetCacheConfig(const void *kernel, cudaFuncCache wish) {
  return apiCall(__func__, [&] {
    kernelOf(kernel);
    require(wish <= cudaFuncCachePreferEqual, "no such preference");
  });
}

cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, cudaSharedMemConfig /*wish*/) {
  return apiCall(__func__, [&] { kernelOf(kernel); });
}

/// The driver API's handles are stubs too.
cudaError_t cudaGetFuncBySymbol(cudaFunction_t *function, const void *kernel) {
  return apiCall(__func__, [&] {
    deref(function) = static_cast<cudaFunction_t>(const_cast<void *>(kernelOf(kernel)->stub));
  });
}

cudaError_t cudaFuncGetName(const char **name, const void *kernel) {
  return apiCall(__func__, [&] { deref(name) = kernelOf(kernel)->signature.name.c_str(); });
}

cudaError_t cudaFuncGetParamInfo(const void *stub, size_t index, size_t *offset, size_t *bytes) {
  return apiCall(__func__, [&] {
    const std::shared_ptr<Kernel> kernel = kernelOf(stub);
    require(index < kernel->signature.parameters.size(), "the kernel has no such parameter");
    deref(offset) = kernel->parameterOffsets[index];
    if (bytes) *bytes = kernel->signature.parameters[index].size;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int blockSize, size_t sharedBytes) {
  return apiCall(__func__, [&] {
    require(blockSize > 0, "the block is empty");
    deref(blocks) = static_cast<int>(
        residentBlocks(currentDevice().memory, *kernelOf(kernel), blockSize, sharedBytes));
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                   int blockSize,
                                                                   size_t sharedBytes,
                                                                   unsigned flags) {
  if (flags > cudaOccupancyDisableCachingOverride) return noteError(cudaErrorInvalidValue);
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, blockSize, sharedBytes);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, const void *stub,
                                                      int blocks, int blockSize) {
  return apiCall(__func__, [&] {
    require(blocks > 0 && blockSize > 0, "no blocks, or empty ones");
    const std::shared_ptr<Kernel> kernel = kernelOf(stub);
    const DeviceInfo &device = deviceInfoAt(currentOrdinal());
    size_t bytes = kernel->maxDynamicSharedBytes;
    // A CPU's blocks take turns, and each can have it all.
    while (!device.isCpu && bytes &&
           residentBlocks(currentDevice().memory, *kernel, blockSize, bytes) <
               static_cast<size_t>(blocks))
      bytes = (bytes - 1) / kReservedSharedBytes * kReservedSharedBytes;
    deref(sharedBytes) = bytes;
  });
}
