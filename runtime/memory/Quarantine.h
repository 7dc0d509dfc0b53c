// Freed memory that `cuport-cc --check` keeps out of use.
#pragma once

#include "runtime/memory/Allocations.h"

namespace cuport::runtime {

/// From now on freed memory is held back for a while, so that stale pointers stay recognisable.
void watchFreedMemory();
/// Takes an allocation that was just freed; gives those whose memory may now be used again.
std::vector<Allocation> quarantine(const Allocation &freed);
bool isWatchingFreedMemory();
std::vector<Allocation> quarantined();

} // namespace cuport::runtime
