#pragma once

#include "runtime/memory/Allocations.h"
#include "runtime/memory/Migration.h"
#include "runtime/memory/Pool.h"

namespace cuport::runtime {

/// One device's allocations. It does not know of streams: callers free only what is out of use.
class Memory {
public:
  explicit Memory(const Context &context);
  ~Memory();

  Allocation allocate(size_t bytes, AllocationKind kind, unsigned flags = 0);
  /// Managed memory that moves between the host and the device. It is false if it could not.
  Allocation tryAllocateMigrating(size_t bytes, unsigned flags);
  /// Makes an allocation of the program's own memory.
  Allocation adopt(void *start, size_t bytes, AllocationKind kind, unsigned flags = 0);
  void free(const Allocation &allocation);
  /// Gives unused memory back to the driver.
  void trim();

  size_t availableBytes() const;
  bool hasRealAddresses() const { return source.hasRealAddresses(); }
  Reach deviceReach() const { return source.deviceReach(); }
  std::vector<std::shared_ptr<Slab>> slabs() const;
  Staging &staging() { return *pinnedStaging; }
  Migration &migration() { return managed; }

  const Context &context;

private:
  Pool &poolOf(AllocationKind kind);
  Allocation enter(Pool &pool, const Allocation &allocation);
  void giveBack(const Allocation &allocation);

  SlabSource source;
  Pool devicePool;
  Pool hostPool;
  std::unique_ptr<Staging> pinnedStaging;
  Migration managed;
  Pool migratingPool;
  std::mutex adoptedMutex;
  std::map<uintptr_t, std::shared_ptr<Slab>> adopted;
};

/// An allocation that is freed with this object.
class OwnedAllocation {
public:
  OwnedAllocation() = default;
  explicit OwnedAllocation(const Allocation &allocation) : allocation(allocation) {}
  OwnedAllocation(OwnedAllocation &&other) noexcept { std::swap(allocation, other.allocation); }
  OwnedAllocation &operator=(OwnedAllocation other) noexcept {
    std::swap(allocation, other.allocation);
    return *this;
  }
  ~OwnedAllocation() {
    if (allocation) allocation.owner->free(allocation);
  }

  explicit operator bool() const { return static_cast<bool>(allocation); }
  const Allocation &operator*() const { return allocation; }
  const Allocation *operator->() const { return &allocation; }

private:
  Allocation allocation;
};

} // namespace cuport::runtime
