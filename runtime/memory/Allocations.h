// The one address space that all devices and the host share, as in CUDA's unified addressing.
#pragma once

#include "runtime/memory/Slab.h"

namespace cuport::runtime {

class Memory;

enum class AllocationKind : uint8_t {
  Device,
  Managed,
  Pinned,
  Registered,
  Graph, ///< Of an allocation node.
  Symbol,
  ManagedSymbol,
  Array,    ///< Behind a cudaArray_t.
  Internal, ///< The runtime's own.
  InternalPinned,
};

struct Allocation {
  uintptr_t address = 0;
  size_t bytes = 0;
  AllocationKind kind = AllocationKind::Device;
  unsigned flags = 0;
  Memory *owner = nullptr;
  Slab *slab = nullptr;
  size_t staleBytes = 0; ///< So many at its start began with what a freed allocation had left.

  /// False for what findAllocation gives for ordinary host memory.
  explicit operator bool() const { return slab != nullptr; }
  /// Whether the program made it with an allocating call, and frees it by its address.
  bool isProgramOwned() const { return kind <= AllocationKind::Registered; }
  std::byte *start() const { return reinterpret_cast<std::byte *>(address); }
};

/// False if it would overlap another.
bool addAllocation(const Allocation &allocation);
/// False if none starts at this address.
bool removeAllocation(uintptr_t address);
Allocation findAllocation(const void *pointer);
std::vector<Allocation> allAllocations();
size_t largestAllocationBytes();

} // namespace cuport::runtime
