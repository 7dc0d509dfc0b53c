#pragma once

#include <atomic>

namespace cuport::runtime {

/// Whether any slab has been made that kernels reach only through a mirror. Most programs have
/// none, and their launches need not search for pointers to one.
inline std::atomic<bool> hasMadeUnreachableMemory = false;

} // namespace cuport::runtime
