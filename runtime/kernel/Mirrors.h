#pragma once

#include "runtime/kernel/Program.h"

namespace cuport::runtime {

class Queue;

/// Device copies, for the length of one launch, of host memory that the device cannot reach. Only
/// one launch has mirrors at a time, and only the bytes that it changed are written back, so the
/// host and other streams may use the rest of an allocation meanwhile.
class Mirrors {
public:
  /// The queue must be idle.
  Mirrors(Memory &memory, Queue &queue);
  ~Mirrors();

  /// Mirrors those that have none yet, in one allocation, so that one copy each way serves all.
  void add(std::span<const Allocation> originals);
  /// What the kernel gets in place of `address`, which lies in `original`.
  PointerArgument redirect(uintptr_t address, const Allocation &original) const;
  /// Throws if the mirrored memory holds pointers that the kernel could not follow.
  void refuseStoredPointers(const image::Kernel &signature) const;
  /// Waits for the kernel.
  void writeBack();
  std::vector<Allocation> copies() const;

private:
  struct Batch {
    std::vector<std::byte> snapshot;
    OwnedAllocation storage;
  };
  struct Mirror {
    Allocation original;
    size_t batch, offset;
  };

  const Mirror *find(const Allocation &original) const;
  std::span<const std::byte> snapshotOf(const Mirror &mirror) const;

  Memory &memory;
  Queue &queue;
  std::unique_lock<std::mutex> turn;
  std::vector<Batch> batches;
  std::vector<Mirror> mirrors;
};

/// Whether kernels of this device need a mirror of the allocation.
bool needsMirror(const Allocation &allocation, const Memory &memory);

/// Throws if a word of `bytes` points to memory that needs a mirror: only arguments are redirected.
void refusePointersToMirrors(std::span<const std::byte> bytes, const Memory &memory,
                             const image::Kernel &signature);

} // namespace cuport::runtime
