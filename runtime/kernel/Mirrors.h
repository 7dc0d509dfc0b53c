#pragma once

#include "runtime/kernel/Program.h"

namespace cuport::runtime {

/// Device copies, for the length of one launch, of host memory that the device cannot reach. Only
/// one launch has mirrors at a time, and only the bytes that it changed are written back, so the
/// host and other streams may use the rest of an allocation meanwhile.
class Mirrors {
public:
  explicit Mirrors(Memory &memory);

  /// What the kernel gets in place of `address`, which lies in `original`.
  PointerArgument redirect(uintptr_t address, const Allocation &original);
  /// Throws if the mirrored memory holds pointers that the kernel could not follow.
  void refuseStoredPointers(const image::Kernel &signature) const;
  /// The kernel must have ended.
  void writeBack();
  std::vector<Allocation> copies() const;

private:
  struct Mirror {
    std::byte *original;
    std::vector<std::byte> snapshot;
    OwnedAllocation storage;
    std::byte *copy;
  };

  Memory &memory;
  std::unique_lock<std::mutex> turn;
  std::vector<Mirror> mirrors;
};

/// Whether kernels of this device need a mirror of the allocation.
bool needsMirror(const Allocation &allocation, const Memory &memory);

/// Throws if a word of `bytes` points to memory that needs a mirror: only arguments are redirected.
void refusePointersToMirrors(std::span<const std::byte> bytes, const Memory &memory,
                             const image::Kernel &signature);

} // namespace cuport::runtime
