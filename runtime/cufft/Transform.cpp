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
  cl_mem buffer = nullptr;
  uint64_t bytes = 0;
  VkFFTApplication application = {};
  std::optional<VkFFTResult> outcome;
  std::mutex mutex;
};

Transform::Transform(Extent extent, bool isDouble)
    : extent(extent), isDouble(isDouble), built(std::make_unique<Built>()) {}

Transform::~Transform() {
  if (built->outcome == VKFFT_SUCCESS) deleteVkFFT(&built->application);
}

std::string Transform::enqueue(cl_command_queue queue, cuportBuffer signals, bool isInverse) {
  if (extent.signalCount() == 1) return {};
  if (signals.offset % (isDouble ? 16 : 8) != 0) return "a cuFFT argument is misaligned";
  const std::lock_guard lock(built->mutex);
  built->buffer = signals.buffer;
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
    settings.doublePrecision = isDouble;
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
  VkFFTResult result = *built->outcome;
  if (result == VKFFT_SUCCESS)
    result = VkFFTAppend(&built->application, isInverse ? 1 : -1, &launch);
  return result == VKFFT_SUCCESS
             ? ""
             : "VkFFT answered a cuFFT call with status " + std::to_string(result);
}

} // namespace cuport::fft
