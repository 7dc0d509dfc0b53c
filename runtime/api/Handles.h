// The objects behind the handles that a program holds.
#pragma once

#include "runtime/stream/Event.h"
#include "runtime/stream/Stream.h"
#include "runtime/support/HandleTable.h"
#include "runtime/support/Immortal.h"
#include "runtime/texture/Array.h"

namespace cuport::runtime {

inline auto &streams() { return immortal<HandleTable<cudaStream_t, Stream>>(); }
inline auto &events() { return immortal<HandleTable<cudaEvent_t, Event>>(); }
inline auto &arrays() { return immortal<HandleTable<cudaArray_const_t, Array>>(); }

} // namespace cuport::runtime
