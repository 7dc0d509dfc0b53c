#pragma once

#include "translator/optimize/Notes.h"

namespace cuport {

/// Removes each barrier for which no array is written on one side, since the last barrier or until
/// the next, and accessed on the other. Legal if all threads pass the same barriers, and use
/// neither warp operations nor atomics.
void removeNeedlessBarriers(llvm::Function &kernel, Notes &notes);

} // namespace cuport
