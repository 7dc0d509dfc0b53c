#include "runtime/cufft/Transform.h"

#define CL_TARGET_OPENCL_VERSION 120
#define VKFFT_BACKEND 3
#include <mutex>
#include <optional>
#include <vkFFT.h>

namespace cuport::fft {

/// VkFFT keeps pointers to these.
struct Transform::Built {
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_mem buffer = nullptr, other = nullptr;
  uint64_t bytes = 0, otherBytes = 0;
  VkFFTApplication application = {};
  std::optional<VkFFTResult> outcome;
  std::mutex mutex;
};

Transform::Transform(Extent extent, Kind kind)
    : extent(extent), kind(kind), built(std::make_unique<Built>()) {}

Transform::~Transform() {
  if (built->outcome == VKFFT_SUCCESS) deleteVkFFT(&built->application);
}

size_t Transform::bytes() const {
  const size_t columns = kind.isReal ? extent.columns / 2 + 1 : extent.columns;
  return extent.batch * extent.planes * extent.rows * columns * (kind.isDouble ? 16 : 8);
}

size_t Transform::otherBytes() const {
  return kind.isReal ? extent.batch * extent.signalCount() * (kind.isDouble ? 8 : 4) : bytes();
}

std::string Transform::enqueue(cl_command_queue queue, cuportBuffer signals, cuportBuffer other) {
  const std::lock_guard lock(built->mutex);
  built->buffer = signals.buffer;
  built->other = other.buffer;
  if (!built->outcome) {
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id),
                          static_cast<void *>(&built->device), nullptr);
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context),
                          static_cast<void *>(&built->context), nullptr);
    built->bytes = bytes();
    VkFFTConfiguration settings = {};
    for (size_t size : {extent.columns, extent.rows, extent.planes})
      if (size > 1) settings.size[settings.FFTdim++] = size;
    settings.numberBatches = extent.batch;
    settings.doublePrecision = kind.isDouble;
    (kind.isInverse ? settings.makeInversePlanOnly : settings.makeForwardPlanOnly) = 1;
    settings.performR2C = kind.isReal;
    // Two rows in one transform would share their rounding errors and their NaNs.
    settings.disableMergeSequencesR2C = 1;
    if (kind.isOutOfPlace) {
      built->otherBytes = otherBytes();
      settings.isInputFormatted = 1;
      settings.inverseReturnToInputBuffer = kind.isReal && kind.isInverse;
      settings.inputBufferStride[0] = settings.size[0];
      settings.inputBuffer = &built->other;
      settings.inputBufferSize = &built->otherBytes;
    }
    // The alternative is native_sin, whose accuracy OpenCL leaves open.
    settings.useLUT = 1;
    settings.specifyOffsetsAtLaunch = 1;
    settings.device = &built->device;
    settings.context = &built->context;
    settings.buffer = &built->buffer;
    settings.bufferSize = &built->bytes;
    built->outcome = initializeVkFFT(&built->application, settings);
  }
  VkFFTLaunchParams launch = {};
  launch.commandQueue = &queue;
  launch.buffer = &built->buffer;
  launch.bufferOffset = signals.offset;
  if (kind.isOutOfPlace) {
    launch.inputBuffer = &built->other;
    launch.inputBufferOffset = other.offset;
  }
  VkFFTResult result = *built->outcome;
  if (result == VKFFT_SUCCESS)
    result = VkFFTAppend(&built->application, kind.isInverse ? 1 : -1, &launch);
  return result == VKFFT_SUCCESS
             ? ""
             : "VkFFT answered a cuFFT call with status " + std::to_string(result);
}

} // namespace cuport::fft
