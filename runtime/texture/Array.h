#pragma once

#include "runtime/memory/Memory.h"
#include "runtime/queue/Transfer.h"

namespace cuport::runtime {

/// Kernels hold a position on an axis in 32 bits, nine of them after the point.
constexpr size_t kLongestAxis = size_t{1} << 17;

/// Throws unless textures can have this format.
size_t texelBytesOf(const cudaChannelFormatDesc &format);

/// A cudaArray_t: texels in rows without gaps, in ordinary device memory. Layers and the faces of a
/// cube lie along the depth.
class Array {
public:
  Array(Memory &memory, const cudaChannelFormatDesc &format, cudaExtent extent, unsigned flags);

  size_t height() const { return std::max<size_t>(extent.height, 1); }
  size_t depth() const { return std::max<size_t>(extent.depth, 1); }
  size_t rowBytes() const { return extent.width * texelBytes; }
  /// Where a box lies, whose x and width count bytes. Throws if it is not inside.
  Region regionAt(cudaPos position, const Extent &box) const;

  const cudaChannelFormatDesc format;
  const cudaExtent extent; ///< As it was given: zero on an axis that the array lacks.
  const unsigned flags;
  const size_t texelBytes;
  OwnedAllocation storage;
};

} // namespace cuport::runtime
