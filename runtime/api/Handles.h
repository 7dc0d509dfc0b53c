// The objects behind the handles that a program holds.
#pragma once

#include "runtime/device/Event.h"
#include "runtime/device/Stream.h"
#include "runtime/support/HandleTable.h"
#include "runtime/support/Immortal.h"
#include "runtime/texture/TextureObject.h"

namespace cuport::runtime {

inline auto &streams() { return immortal<HandleTable<cudaStream_t, Stream>>(); }
inline auto &events() { return immortal<HandleTable<cudaEvent_t, Event>>(); }
inline auto &arrays() { return immortal<HandleTable<cudaArray_const_t, Array>>(); }

/// The handles of the levels.
using Mipmap = std::vector<cudaArray_t>;
inline auto &mipmaps() { return immortal<HandleTable<cudaMipmappedArray_const_t, Mipmap>>(); }

inline auto &textureObjects() {
  return immortal<HandleTable<uint64_t, TextureObject, cudaErrorInvalidValue>>();
}

} // namespace cuport::runtime
