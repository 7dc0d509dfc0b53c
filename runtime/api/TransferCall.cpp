#include "runtime/api/TransferCall.h"

#include "runtime/api/Handles.h"
#include "runtime/kernel/Registry.h"
#include "runtime/support/Arithmetic.h"

namespace cuport::runtime {
namespace {

Region regionOf(const Array *array, const cudaPitchedPtr &pointer, cudaPos position,
                const Extent &box) {
  require(!array != !pointer.ptr, "each side needs either an array or a pointer");
  if (array)
    return array->regionAt(
        {saturatingMultiply(position.x, array->texelBytes), position.y, position.z}, box);
  return pitchedRegion(pointer, position, box);
}

std::byte *partOfVariable(const void *symbol, size_t offset, size_t bytes) {
  if (bytes == 0) return nullptr;
  const Allocation variable = variableOf(symbol, currentDevice());
  require(saturatingAdd(offset, bytes) <= variable.bytes, "the range passes the variable's end");
  return variable.start() + offset;
}

} // namespace

Region pitchedRegion(const cudaPitchedPtr &pointer, cudaPos position, const Extent &box) {
  require(box.height * box.depth == 1 || box.width <= pointer.pitch,
          "a row is wider than its pitch", cudaErrorInvalidPitchValue);
  require(box.depth == 1 || box.height <= pointer.ysize, "the box is higher than a slice",
          cudaErrorInvalidPitchValue);
  require(saturatingAdd(position.x, box.width) <= pointer.pitch &&
              (!pointer.ysize || saturatingAdd(position.y, box.height) <= pointer.ysize),
          "the box passes the end of a row or a slice");
  const size_t slicePitch = saturatingMultiply(pointer.pitch, pointer.ysize);
  return {static_cast<std::byte *>(pointer.ptr) + position.z * slicePitch +
              position.y * pointer.pitch + position.x,
          pointer.pitch, slicePitch};
}

Copy copyToVariable(const void *symbol, const void *from, size_t bytes, size_t offset,
                    cudaMemcpyKind kind) {
  requireDirection(kind, cudaMemcpyHostToDevice);
  return {partOfVariable(symbol, offset, bytes), from, {bytes}, kind};
}

Copy copyFromVariable(void *to, const void *symbol, size_t bytes, size_t offset,
                      cudaMemcpyKind kind) {
  requireDirection(kind, cudaMemcpyDeviceToHost);
  return {to, partOfVariable(symbol, offset, bytes), {bytes}, kind};
}

Region rows(const void *start, size_t pitch, size_t width, size_t height) {
  require(width <= pitch || height == 0 || (height == 1 && pitch == 0),
          "a row is wider than its pitch",
          height == 1 ? cudaErrorInvalidValue : cudaErrorInvalidPitchValue);
  return {start, pitch};
}

void requireDirection(cudaMemcpyKind kind, cudaMemcpyKind withHost) {
  require(kind == withHost || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          "the direction does not suit device memory", cudaErrorInvalidMemcpyDirection);
}

Copy copyOf(const cudaMemcpy3DParms &parameters) {
  if (!parameters.extent.width || !parameters.extent.height || !parameters.extent.depth) return {};
  const auto to = parameters.dstArray ? arrays().at(parameters.dstArray) : nullptr;
  const auto from = parameters.srcArray ? arrays().at(parameters.srcArray) : nullptr;
  require(!to || !from || to->texelBytes == from->texelBytes, "the arrays' texels differ in size");
  // With an array on either side, the width counts texels.
  const size_t unit = to ? to->texelBytes : from ? from->texelBytes : 1;
  const cudaExtent &extent = parameters.extent;
  const Extent box{saturatingMultiply(extent.width, unit), extent.height, extent.depth};
  return {regionOf(to.get(), parameters.dstPtr, parameters.dstPos, box),
          regionOf(from.get(), parameters.srcPtr, parameters.srcPos, box), box, parameters.kind};
}

} // namespace cuport::runtime
