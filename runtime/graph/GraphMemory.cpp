#include "runtime/graph/GraphMemory.h"

#include "runtime/device/Devices.h"
#include "runtime/support/Immortal.h"

namespace cuport::runtime {
namespace {

struct Table {
  std::mutex mutex;
  std::map<const void *, std::weak_ptr<GraphMemory>> byAddress;
  std::map<const Memory *, GraphMemory::Footprint> footprints;
};

} // namespace

std::shared_ptr<GraphMemory> GraphMemory::make(Memory &memory, size_t bytes) {
  auto made = std::make_shared<GraphMemory>();
  made->storage = OwnedAllocation(memory.allocate(bytes, AllocationKind::Graph));
  Table &table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  table.byAddress[made->storage->start()] = made;
  Footprint &footprint = table.footprints[&memory];
  footprint.bytes += made->storage->bytes;
  footprint.mostBytes = std::max(footprint.mostBytes, footprint.bytes);
  return made;
}

std::shared_ptr<GraphMemory> GraphMemory::at(const void *pointer) {
  Table &table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  const auto entry = table.byAddress.find(pointer);
  return entry == table.byAddress.end() ? nullptr : entry->second.lock();
}

GraphMemory::~GraphMemory() {
  if (!storage) return;
  deviceAt(storage->owner->context.ordinal).quiesce();
  Table &table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  table.byAddress.erase(storage->start());
  table.footprints[storage->owner].bytes -= storage->bytes;
}

GraphMemory::Footprint GraphMemory::footprintOn(const Memory &memory) {
  Table &table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  return table.footprints[&memory];
}

void GraphMemory::resetMostBytes(const Memory &memory) {
  Table &table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  Footprint &footprint = table.footprints[&memory];
  footprint.mostBytes = footprint.bytes;
}

void GraphMemory::noteAllocated() {
  const std::lock_guard lock(mutex);
  whileAllocated = shared_from_this();
}

void GraphMemory::noteFreed() {
  const std::lock_guard lock(mutex);
  whileAllocated = nullptr;
}

} // namespace cuport::runtime
