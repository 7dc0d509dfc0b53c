#pragma once

#include "runtime/queue/Marker.h"

namespace cuport::runtime {

class Stream;

/// What a cudaMemPool_t stands for. All pools draw on the device's one Pool, so it only counts.
struct MemoryPool {
  explicit MemoryPool(int ordinal, size_t maxBytes = 0) : ordinal(ordinal), maxBytes(maxBytes) {}

  const int ordinal;
  const size_t maxBytes; ///< Zero for no limit.
  std::atomic<uint64_t> usedBytes = 0, mostUsedBytes = 0, releaseThreshold = 0;
  std::array<std::atomic<int>, 3> reusePolicies{1, 1, 1};
};

/// cudaMallocAsync and cudaFreeAsync. Freed memory goes back to the device once its stream has
/// passed the point of the free; until then only that stream can have it again.
class StreamOrderedMemory {
public:
  explicit StreamOrderedMemory(Memory &memory) : memory(memory) {}

  Allocation allocate(size_t bytes, const Stream &stream, const std::shared_ptr<MemoryPool> &pool);
  void free(const Allocation &allocation, Stream &stream);
  /// Takes any allocation that the program frees off its pool's count. Throws if it was freed.
  void noteFreed(const Allocation &allocation);
  /// Frees what streams are done with.
  void reclaim();
  void reset();

private:
  struct Retired {
    Allocation allocation;
    uint64_t streamId;
    std::shared_ptr<Marker> marker;
  };

  Allocation reuse(size_t bytes, const Stream &stream);

  Memory &memory;
  std::mutex mutex;
  std::vector<Retired> retired;
  std::map<uintptr_t, std::shared_ptr<MemoryPool>> poolOf;
};

} // namespace cuport::runtime
