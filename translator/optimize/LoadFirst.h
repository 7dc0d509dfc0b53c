// On NVIDIA's GPUs an exact division, a root and most math functions hold a branch. The driver
// starts no load before such a branch unless it must, so a thread waits for memory again after
// each.
#pragma once

#include "translator/optimize/Notes.h"

namespace llvm {
class Function;
}

namespace cuport {

/// Moves global loads before such operations, and ties them there.
void loadFirst(llvm::Function &kernel, Notes &notes);

} // namespace cuport
