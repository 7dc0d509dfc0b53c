#pragma once

#include "runtime/memory/Memory.h"

#include <atomic>

namespace cuport::runtime {

/// Memory of an allocation node. It lasts while a graph holds the node, or while a launch has
/// allocated it and nothing has freed it since.
struct GraphMemory : std::enable_shared_from_this<GraphMemory> {
  static std::shared_ptr<GraphMemory> make(Memory &memory, size_t bytes);
  /// Null if no allocation node has this address.
  static std::shared_ptr<GraphMemory> at(const void *pointer);
  ~GraphMemory();

  /// The bytes that a device's allocation nodes hold, and the most since the last reset.
  struct Footprint {
    uint64_t bytes = 0, mostBytes = 0;
  };
  static Footprint footprintOn(const Memory &memory);
  static void resetMostBytes(const Memory &memory);

  void noteAllocated();
  void noteFreed();

  OwnedAllocation storage;

private:
  std::mutex mutex;
  std::shared_ptr<GraphMemory> whileAllocated;
};

} // namespace cuport::runtime
