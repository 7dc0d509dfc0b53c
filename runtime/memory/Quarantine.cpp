#include "runtime/memory/Quarantine.h"

#include "runtime/memory/Pool.h"
#include "runtime/support/Immortal.h"

#include <atomic>
#include <deque>

namespace cuport::runtime {
namespace {

constexpr size_t kQuarantineBytes = size_t{256} << 20;

std::atomic<bool> isWatching = false;

struct Quarantine {
  std::mutex mutex;
  std::deque<Allocation> freed;
  size_t bytes = 0;
};

} // namespace

void watchFreedMemory() { isWatching = true; }
bool isWatchingFreedMemory() { return isWatching; }

std::vector<Allocation> quarantine(const Allocation &freed) {
  if (freed.bytes > kQuarantineBytes || freed.kind == AllocationKind::Internal) return {freed};
  Quarantine &held = immortal<Quarantine>();
  const std::lock_guard lock(held.mutex);
  held.freed.push_back(freed);
  held.bytes += freed.bytes + Pool::kAlignment;
  std::vector<Allocation> released;
  for (; held.bytes > kQuarantineBytes; held.freed.pop_front()) {
    released.push_back(held.freed.front());
    held.bytes -= released.back().bytes + Pool::kAlignment;
  }
  return released;
}

std::vector<Allocation> quarantined() {
  Quarantine &held = immortal<Quarantine>();
  const std::lock_guard lock(held.mutex);
  return {held.freed.begin(), held.freed.end()};
}

} // namespace cuport::runtime
