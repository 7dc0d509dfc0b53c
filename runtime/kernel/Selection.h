// Chooses the variant of a kernel that a launch runs.
#pragma once

#include "runtime/kernel/Kernel.h"
#include "runtime/kernel/KernelLaunch.h"

namespace cuport::runtime {

/// What a launch's pointer arguments allow.
struct PointerFacts {
  bool areSeparate = true;   ///< As Variant::needsSeparateAllocations asks.
  bool areAllKnown = true;   ///< Each is null or in an allocation.
  bool needOffsets = false;  ///< One of them cannot be passed as an SVM pointer.
  uintptr_t addressBits = 0; ///< The union of their bits, which tells their alignment.
  size_t largestBytes = 0;   ///< Of their allocations.
};

/// The best program that is right for the launch and that the driver builds. If there is none, the
/// error gives the reason for each variant.
Program &selectProgram(Memory &memory, const KernelLaunch &launch, const PointerFacts &pointers);

/// How many blocks of this size one processor is sure to run at the same time.
size_t residentBlocks(Memory &memory, Kernel &kernel, size_t blockThreads,
                      size_t dynamicSharedBytes);

std::string describe(const image::Kernel &signature);

} // namespace cuport::runtime
