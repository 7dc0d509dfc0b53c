#pragma once

#include "runtime/texture/Array.h"

namespace cuport::runtime {

/// The levels of a cudaMipmappedArray_t, largest first.
using Levels = std::vector<std::shared_ptr<Array>>;

/// A texture or surface object. Its handle is the device address of its descriptors.
struct TextureObject {
  /// `levels` holds the resource's arrays, or nothing if it is linear memory.
  TextureObject(Memory &memory, const cudaResourceDesc &resource, Levels levels,
                const cudaTextureDesc &sampling);

  uint64_t handle() const { return descriptors->address; }

  const cudaResourceDesc resource;
  const Levels levels;
  const cudaTextureDesc sampling;
  OwnedAllocation descriptors;
};

} // namespace cuport::runtime
