// What a lowered kernel does, as far as that decides which variants are right for it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace llvm {
class Function;
class GlobalVariable;
class Loop;
class LoopInfo;
} // namespace llvm

namespace cuport {

struct KernelFacts {
  bool hasBarriers = false;
  bool hasGridBarriers = false;
  bool hasWarpOperations = false;
  bool readsLane = false;
  /// Atomics, fences or volatile accesses, outside private memory.
  bool hasSignals = false;
  /// Volatile stores, by which older programs pass values in a warp and count on lockstep.
  bool hasVolatileStores = false;
  bool hasWaitingLoops = false;
  bool hasWideAtomics = false;
  bool dividesFloats = false;
  /// Accesses memory by a pointer that is not computed from a parameter, or lets one escape.
  bool usesStoredPointers = false;
  std::array<bool, 3> readsThreadIndex{};
  std::vector<llvm::GlobalVariable *> sharedVariables;
  uint64_t sharedBytes = 0;

  /// Whether a thread's results may depend on which others are in its warp.
  bool seesWarps() const { return hasWarpOperations || readsLane || hasVolatileStores; }
};

KernelFacts factsOf(llvm::Function &kernel);

bool hasBarrier(const llvm::Loop &loop);

/// The loops that may spin until another thread writes something.
std::vector<llvm::Loop *> waitingLoopsOf(const llvm::LoopInfo &loops);

} // namespace cuport
