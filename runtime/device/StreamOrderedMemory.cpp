#include "runtime/device/StreamOrderedMemory.h"

#include "runtime/device/Device.h"

#include <algorithm>

namespace cuport::runtime {

Allocation StreamOrderedMemory::reuse(size_t bytes, const Stream &stream) {
  const std::lock_guard lock(mutex);
  const auto fit = std::find_if(retired.begin(), retired.end(), [&](const Retired &entry) {
    const Allocation &old = entry.allocation;
    return entry.streamId == stream.id && old.kind == AllocationKind::Device &&
           old.bytes >= bytes && old.bytes / 2 <= bytes;
  });
  if (fit == retired.end()) return {};
  const Allocation allocation = fit->allocation;
  retired.erase(fit);
  return allocation;
}

Allocation StreamOrderedMemory::allocate(size_t bytes, const Stream &stream,
                                         const std::shared_ptr<MemoryPool> &pool) {
  require(!pool->maxBytes || (bytes <= pool->maxBytes && pool->usedBytes <= pool->maxBytes - bytes),
          "the pool is full", cudaErrorMemoryAllocation);
  Allocation allocation = reuse(bytes, stream);
  if (!allocation) {
    reclaim();
    try {
      allocation = memory.allocate(bytes, AllocationKind::Device);
    } catch (const Error &) {
      // Memory that streams have yet to give up may be enough.
      stream.device.synchronize();
      allocation = memory.allocate(bytes, AllocationKind::Device);
    }
  }
  const std::lock_guard lock(mutex);
  poolOf[allocation.address] = pool;
  pool->mostUsedBytes = std::max(pool->mostUsedBytes.load(), pool->usedBytes += allocation.bytes);
  return allocation;
}

void StreamOrderedMemory::noteFreed(const Allocation &allocation) {
  const std::lock_guard lock(mutex);
  for (const Retired &entry : retired)
    require(entry.allocation.address != allocation.address, "the memory is already freed");
  if (const auto entry = poolOf.extract(allocation.address))
    entry.mapped()->usedBytes -= allocation.bytes;
}

void StreamOrderedMemory::free(const Allocation &allocation, Stream &stream) {
  noteFreed(allocation);
  std::shared_ptr<Marker> marker = stream.record(/*isTimed=*/false);
  const std::lock_guard lock(mutex);
  retired.push_back({allocation, stream.id, std::move(marker)});
}

void StreamOrderedMemory::reclaim() {
  const std::lock_guard lock(mutex);
  for (auto entry = retired.begin(); entry != retired.end();) {
    if (!entry->marker->isReached()) {
      ++entry;
      continue;
    }
    memory.free(entry->allocation);
    entry = retired.erase(entry);
  }
}

void StreamOrderedMemory::reset() {
  const std::lock_guard lock(mutex);
  retired.clear();
  for (const auto &[address, pool] : poolOf) pool->usedBytes = 0;
  poolOf.clear();
}

} // namespace cuport::runtime
