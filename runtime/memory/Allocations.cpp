#include "runtime/memory/Allocations.h"

#include "runtime/support/Immortal.h"

#include <map>
#include <set>

namespace cuport::runtime {
namespace {

struct Table {
  std::mutex mutex;
  /// By last byte, so that lower_bound finds the only one that can hold an address.
  std::map<uintptr_t, Allocation> allocations;
  std::multiset<size_t> sizes;
};

} // namespace

bool addAllocation(const Allocation &allocation) {
  Table &table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  const uintptr_t last = allocation.address + allocation.bytes - 1;
  const auto next = table.allocations.lower_bound(allocation.address);
  if (next != table.allocations.end() && next->second.address <= last) return false;
  table.allocations.emplace_hint(next, last, allocation);
  table.sizes.insert(allocation.bytes);
  return true;
}

bool removeAllocation(uintptr_t address) {
  Table &table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  const auto entry = table.allocations.lower_bound(address);
  if (entry == table.allocations.end() || entry->second.address != address) return false;
  table.sizes.erase(table.sizes.find(entry->second.bytes));
  table.allocations.erase(entry);
  return true;
}

Allocation findAllocation(const void *pointer) {
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  Table &table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  const auto entry = table.allocations.lower_bound(address);
  if (entry == table.allocations.end() || entry->second.address > address) return {};
  return entry->second;
}

std::vector<Allocation> allAllocations() {
  Table &table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  std::vector<Allocation> all;
  for (const auto &[last, allocation] : table.allocations) all.push_back(allocation);
  return all;
}

size_t largestAllocationBytes() {
  Table &table = immortal<Table>();
  const std::lock_guard lock(table.mutex);
  return table.sizes.empty() ? 0 : *table.sizes.rbegin();
}

} // namespace cuport::runtime
