// Plans for several devices. The arrays lie as cuFFT documents, and the first device transforms
// them whole.
#include "runtime/cufft/Plan.h"

#include <algorithm>
#include <memory>

using namespace cuport::fft;
using namespace cuport::libraries;

namespace {

class OnDevice {
public:
  explicit OnDevice(int device) {
    check(cudaGetDevice(&before));
    check(cudaSetDevice(device));
  }
  OnDevice(const OnDevice &) = delete;
  ~OnDevice() { cudaSetDevice(before); }

private:
  int before = 0;
};

Plan &spreadPlanOf(cufftHandle handle) {
  Plan &plan = planOf(handle);
  require(plan.extent && !plan.devices.empty(), CUFFT_INVALID_PLAN);
  require((plan.type == CUFFT_C2C || plan.type == CUFFT_Z2Z) && !plan.layouts, CUFFT_NOT_SUPPORTED);
  return plan;
}

/// A device's part of an array is `width` bytes from `first` on, in each of `lines` of `pitch`
/// bytes.
struct Part {
  size_t first, width, lines, pitch;
};

/// Devices share the slowest axis, or when a lone transform is shuffled the next one.
Part partOf(const Plan &plan, int format, size_t device) {
  const auto [batch, planes, rows, columns] = plan.extent.value();
  std::vector<size_t> axes{batch, planes, rows};
  axes.erase(axes.begin(), std::ranges::find_if(axes, [](size_t size) { return size > 1; }));
  axes.push_back(columns);
  const bool takesNext =
      format == CUFFT_XT_FORMAT_INPLACE_SHUFFLED && batch == 1 && axes.size() > 1;
  const size_t lines = takesNext ? axes[0] : 1, shared = axes[takesNext],
               count = plan.devices.size();
  const size_t pitch = batch * planes * rows * columns * (plan.type == CUFFT_Z2Z ? 16 : 8) / lines;
  auto start = [&](size_t i) {
    return (shared / count * i + std::min(i, shared % count)) * (pitch / shared);
  };
  return {start(device), start(device + 1) - start(device), lines, pitch};
}

void copyParts(const Plan &plan, const cudaLibXtDesc &array, void *whole, bool gathers) {
  for (size_t i = 0; i < plan.devices.size(); ++i) {
    const OnDevice current(plan.devices[i]);
    const auto [first, width, lines, pitch] = partOf(plan, array.subFormat, i);
    void *own = array.descriptor->data[i], *place = static_cast<char *>(whole) + first;
    check(cudaDeviceSynchronize());
    check(gathers ? cudaMemcpy2D(place, pitch, own, width, width, lines, cudaMemcpyDefault)
                  : cudaMemcpy2D(own, width, place, pitch, width, lines, cudaMemcpyDefault));
    check(cudaDeviceSynchronize());
  }
}

/// Takes an array through the first device, where `change` may work on all of it.
void rearrange(const Plan &plan, const cudaLibXtDesc &from, cudaLibXtDesc &to, int format,
               auto change) {
  const OnDevice current(plan.devices[0]);
  const Temporary<char> whole(partOf(plan, CUFFT_XT_FORMAT_INPLACE, 0).pitch, nullptr);
  copyParts(plan, from, whole.get(), true);
  change(whole.get());
  to.subFormat = format;
  copyParts(plan, to, whole.get(), false);
}

} // namespace

cufftResult cufftXtSetGPUs(cufftHandle handle, int count, int *devices) {
  return guarded([&] {
    Plan &plan = planOf(handle);
    require(!plan.extent, CUFFT_INVALID_PLAN);
    require(devices && count >= 2 && count <= MAX_CUDA_DESCRIPTOR_GPUS);
    int present = 0;
    check(cudaGetDeviceCount(&present));
    for (int i = 0; i < count; ++i)
      require(devices[i] >= 0 && devices[i] < present, CUFFT_INVALID_DEVICE);
    plan.devices.assign(devices, devices + count);
  });
}

cufftResult cufftXtMalloc(cufftHandle handle, cudaLibXtDesc **array, cufftXtSubFormat format) {
  return guarded([&] {
    const Plan &plan = spreadPlanOf(handle);
    require(array && unsigned(format) <= CUFFT_XT_FORMAT_INPLACE_SHUFFLED);
    std::unique_ptr<cudaLibXtDesc, decltype(&cufftXtFree)> made(
        new cudaLibXtDesc{0, new cudaXtDesc(), LIB_FORMAT_CUFFT, format}, cufftXtFree);
    cudaXtDesc &parts = *made->descriptor;
    for (const int device : plan.devices) {
      const OnDevice current(device);
      const int i = parts.nGPUs++;
      for (const int each : {CUFFT_XT_FORMAT_INPLACE, CUFFT_XT_FORMAT_INPLACE_SHUFFLED}) {
        const Part part = partOf(plan, each, i);
        parts.size[i] = std::max(parts.size[i], part.width * part.lines);
      }
      parts.GPUs[i] = device;
      check(cudaMalloc(&parts.data[i], parts.size[i]));
    }
    *array = made.release();
  });
}

cufftResult cufftXtFree(cudaLibXtDesc *array) {
  if (!array) return CUFFT_SUCCESS;
  for (int i = 0; i < array->descriptor->nGPUs; ++i) cudaFree(array->descriptor->data[i]);
  delete array->descriptor;
  delete array;
  return CUFFT_SUCCESS;
}

cufftResult cufftXtMemcpy(cufftHandle handle, void *to, void *from, cufftXtCopyType way) {
  return guarded([&] {
    const Plan &plan = spreadPlanOf(handle);
    require(to && from && unsigned(way) <= CUFFT_COPY_DEVICE_TO_DEVICE);
    auto *source = static_cast<cudaLibXtDesc *>(from), *target = static_cast<cudaLibXtDesc *>(to);
    if (way == CUFFT_COPY_HOST_TO_DEVICE) return copyParts(plan, *target, from, false);
    if (way == CUFFT_COPY_DEVICE_TO_HOST) return copyParts(plan, *source, to, true);
    rearrange(plan, *source, *target, CUFFT_XT_FORMAT_INPLACE, [](void *) {});
  });
}

cufftResult cufftXtExecDescriptor(cufftHandle handle, cudaLibXtDesc *in, cudaLibXtDesc *out,
                                  int direction) {
  return guarded([&] {
    const Plan &plan = spreadPlanOf(handle);
    int format = deref(out).subFormat;
    if (plan.extent.value().batch == 1)
      format = deref(in).subFormat == CUFFT_XT_FORMAT_INPLACE_SHUFFLED
                   ? CUFFT_XT_FORMAT_INPLACE
                   : CUFFT_XT_FORMAT_INPLACE_SHUFFLED;
    rearrange(plan, deref(in), *out, format, [&](void *whole) {
      const cufftResult result = cufftXtExec(handle, whole, whole, direction);
      require(result == CUFFT_SUCCESS, result);
    });
  });
}

[[gnu::alias("cufftXtExecDescriptor")]] decltype(cufftXtExecDescriptor) cufftXtExecDescriptorC2C;
[[gnu::alias("cufftXtExecDescriptor")]] decltype(cufftXtExecDescriptor) cufftXtExecDescriptorZ2Z;
