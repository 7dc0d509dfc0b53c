#pragma once

#include "translator/optimize/Notes.h"

namespace cuport {

/// Moves the loads and arithmetic that both arms of a branch start with before the branch, so that
/// a warp that takes both runs them once. A load stays if its arm writes memory or waits before it.
void liftCommonCode(llvm::Function &kernel, Notes &notes);

} // namespace cuport
