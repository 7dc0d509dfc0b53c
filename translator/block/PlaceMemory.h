#pragma once

#include "translator/analyze/KernelFacts.h"

#include <llvm/ADT/SmallVector.h>

namespace cuport::block {

/// The most gangs that a block has in any layout.
constexpr unsigned kMaxGangs = 72;

/// The start of a worker's scratch memory.
struct WorkerMemory {
  struct ParameterCopy {
    unsigned parameter;
    uint64_t offset;
  };
  /// Struct arguments that are reached by computed addresses.
  llvm::SmallVector<ParameterCopy> copies;
  uint64_t bytes = 0;
  uint64_t sharedStart = 0, sharedEnd = 0; ///< Of the `__shared__` variables, in whole words.
  bool hasReusedArrays = false; ///< A gang must end before the next takes over its private arrays.
};

/// Moves shared and private variables to the worker's scratch memory, so that every pointer is
/// global and any size fits. With `interleaves` it mixes the lanes of a private array, which makes
/// an access with one index for all lanes a vector. Without `keepsGangsApart`, each gang runs to
/// its end and the next reuses its memory.
void placeMemory(llvm::Function &kernel, bool keepsGangsApart, bool interleaves,
                 WorkerMemory &memory);

} // namespace cuport::block
