#pragma once

#include "translator/optimize/CostModel.h"
#include "translator/optimize/Notes.h"

namespace cuport {

/// Leaves a gap after each row of banks in the shared arrays for which that saves many conflicts.
/// The gap goes into the flat offset, so any indexing stays right. Legal for an array that is only
/// accessed by its name, in elements of one size.
void padSharedArrays(llvm::Function &kernel, const SampleLaunch &launch, Notes &notes);

} // namespace cuport
