#include "runtime/texture/Array.h"

#include "runtime/support/Arithmetic.h"

#include <algorithm>

namespace cuport::runtime {

size_t texelBytesOf(const cudaChannelFormatDesc &format) {
  const int bits = format.x;
  const bool isWholeNumber =
      format.f == cudaChannelFormatKindSigned || format.f == cudaChannelFormatKindUnsigned;
  const bool hasKnownChannels =
      (isWholeNumber && bits == 8) ||
      ((isWholeNumber || format.f == cudaChannelFormatKindFloat) && (bits == 16 || bits == 32));
  const int channels = format.w ? 4 : format.y ? 2 : 1;
  require(hasKnownChannels && format.y == (channels > 1 ? bits : 0) &&
              format.z == (channels > 2 ? bits : 0) && format.w == format.z,
          "a texel has 1, 2 or 4 equal channels of 8, 16 or 32 bits",
          cudaErrorInvalidChannelDescriptor);
  return static_cast<size_t>(channels) * bits / 8;
}

Array::Array(Memory &memory, const cudaChannelFormatDesc &format, cudaExtent extent, unsigned flags)
    : format(format), extent(extent), flags(flags), texelBytes(texelBytesOf(format)) {
  const bool isLayered = flags & cudaArrayLayered;
  require(flags < 2 * cudaArrayTextureGather, "unknown flags");
  require(extent.width && (isLayered ? extent.depth : extent.height || !extent.depth),
          "an axis that the array needs has no size");
  require(std::max({extent.width, extent.height, extent.depth}) <= kLongestAxis, "it is too large");
  require(!(flags & cudaArrayTextureGather) || (extent.height && !extent.depth),
          "gathers are for two dimensions");
  require(!(flags & cudaArrayCubemap) || (extent.width == extent.height &&
                                          (isLayered ? extent.depth % 6 == 0 : extent.depth == 6)),
          "a cube has six square faces");
  storage = OwnedAllocation(
      memory.allocate(saturatingMultiply(rowBytes(), height() * depth()), AllocationKind::Array));
}

Region Array::regionAt(cudaPos position, const Extent &box) const {
  require(saturatingAdd(position.x, box.width) <= rowBytes() &&
              saturatingAdd(position.y, box.height) <= height() &&
              saturatingAdd(position.z, box.depth) <= depth(),
          "the box is not inside the array");
  return {storage->start() + (position.z * height() + position.y) * rowBytes() + position.x,
          rowBytes(), rowBytes() * height()};
}

} // namespace cuport::runtime
