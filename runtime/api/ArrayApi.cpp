// CUDA arrays and copies that involve them.
#include "runtime/api/Handles.h"
#include "runtime/api/TransferCall.h"

#include <algorithm>
#include <bit>

using namespace cuport::runtime;

namespace {

cudaArray_t handleFor(std::shared_ptr<Array> array) {
  return const_cast<cudaArray_t>(arrays().add(std::move(array)));
}

Copy copyToArray(cudaArray_const_t to, size_t x, size_t y, Region from, Extent box,
                 cudaMemcpyKind kind) {
  if (box.isEmpty()) return {};
  requireDirection(kind, cudaMemcpyHostToDevice);
  return {arrays().at(to)->regionAt({x, y, 0}, box),
          rows(from.start, from.pitch, box.width, box.height), box, kind};
}

Copy copyFromArray(Region to, cudaArray_const_t from, size_t x, size_t y, Extent box,
                   cudaMemcpyKind kind) {
  if (box.isEmpty()) return {};
  requireDirection(kind, cudaMemcpyDeviceToHost);
  return {rows(to.start, to.pitch, box.width, box.height),
          arrays().at(from)->regionAt({x, y, 0}, box), box, kind};
}

/// The older copies run on from row to row. Rows have no gaps, so that is one line.
Region lineIn(cudaArray_const_t array, size_t x, size_t y) {
  return arrays().at(array)->regionAt({x, y, 0}, {}).start;
}

} // namespace

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *format,
                              cudaExtent extent, unsigned flags) {
  return apiCall(__func__, [&] {
    deref(array) = nullptr;
    *array =
        handleFor(std::make_shared<Array>(currentDevice().memory, deref(format), extent, flags));
  });
}

cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *format, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t handle) {
  return apiCall(__func__, [&] {
    if (!handle) return;
    deviceAt(arrays().at(handle)->storage->owner->context.ordinal).synchronize();
    arrays().remove(handle);
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *format, cudaExtent *extent, unsigned *flags,
                             cudaArray_t handle) {
  return apiCall(__func__, [&] {
    const std::shared_ptr<Array> array = arrays().at(handle);
    if (format) *format = array->format;
    if (extent) *extent = array->extent;
    if (flags) *flags = array->flags;
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *format, cudaArray_const_t array) {
  return apiCall(__func__, [&] {
    require(format, "a pointer argument is null");
    *format = arrays().at(array)->format;
  });
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *handle,
                                     const cudaChannelFormatDesc *format, cudaExtent extent,
                                     unsigned levelCount, unsigned flags) {
  return apiCall(__func__, [&] {
    deref(handle) = nullptr;
    const bool shrinksDepth = !(flags & (cudaArrayLayered | cudaArrayCubemap));
    const size_t longest = std::max({extent.width, extent.height, shrinksDepth ? extent.depth : 0});
    levelCount = std::max(1U, std::min<unsigned>(levelCount, std::bit_width(longest)));
    auto halve = [](size_t &size) { size = size > 1 ? size / 2 : size; };
    Levels levels;
    while (levels.size() < levelCount) {
      levels.push_back(
          std::make_shared<Array>(currentDevice().memory, deref(format), extent, flags));
      halve(extent.width);
      halve(extent.height);
      if (shrinksDepth) halve(extent.depth);
    }
    auto mipmap = std::make_shared<Mipmap>();
    for (const std::shared_ptr<Array> &level : levels) mipmap->push_back(handleFor(level));
    *handle = const_cast<cudaMipmappedArray_t>(mipmaps().add(std::move(mipmap)));
  });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *array, cudaMipmappedArray_const_t handle,
                                       unsigned level) {
  return apiCall(__func__, [&] {
    const std::shared_ptr<Mipmap> mipmap = mipmaps().at(handle);
    require(level < mipmap->size(), "no such level");
    deref(array) = (*mipmap)[level];
  });
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t handle) {
  return apiCall(__func__, [&] {
    if (!handle) return;
    currentDevice().synchronize();
    const std::shared_ptr<Mipmap> mipmap = mipmaps().remove(handle);
    for (cudaArray_t level : *mipmap) arrays().remove(level);
  });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
  return blockingCall(__func__,
                      [&] { return copyToArray(to, x, y, {from, pitch}, {width, height}, kind); });
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return streamCall(__func__, stream,
                    [&] { return copyToArray(to, x, y, {from, pitch}, {width, height}, kind); });
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
  return blockingCall(
      __func__, [&] { return copyFromArray({to, pitch}, from, x, y, {width, height}, kind); });
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
  return streamCall(__func__, stream,
                    [&] { return copyFromArray({to, pitch}, from, x, y, {width, height}, kind); });
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t bytes,
                              cudaMemcpyKind kind) {
  return blockingCall(__func__, [&] { return Copy{lineIn(to, x, y), from, {bytes}, kind}; });
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from,
                                   size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return streamCall(__func__, stream, [&] { return Copy{lineIn(to, x, y), from, {bytes}, kind}; });
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
  return blockingCall(__func__, [&] { return Copy{to, lineIn(from, x, y), {bytes}, kind}; });
}

cudaError_t cudaMemcpyFromArrayAsync(void *to, cudaArray_const_t from, size_t x, size_t y,
                                     size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return streamCall(__func__, stream, [&] { return Copy{to, lineIn(from, x, y), {bytes}, kind}; });
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from,
                                   size_t fromX, size_t fromY, size_t bytes, cudaMemcpyKind kind) {
  return blockingCall(__func__, [&] {
    return Copy{lineIn(to, toX, toY), lineIn(from, fromX, fromY), {bytes}, kind};
  });
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from,
                                     size_t fromX, size_t fromY, size_t width, size_t height,
                                     cudaMemcpyKind kind) {
  return blockingCall(__func__, [&] {
    const Extent box{width, height};
    return copyToArray(to, toX, toY, arrays().at(from)->regionAt({fromX, fromY, 0}, box), box,
                       kind);
  });
}
