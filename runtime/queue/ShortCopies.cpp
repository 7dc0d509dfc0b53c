#include "runtime/queue/ShortCopies.h"

#include "runtime/queue/Queue.h"
#include "runtime/support/Arithmetic.h"
#include "runtime/support/Watch.h"

#include <cstring>
#include <utility>

namespace cuport::runtime {
namespace {

constexpr size_t kLongestBytes = kMebibyte;
constexpr size_t kLeastRingBytes = 256 * kKibibyte;
constexpr size_t kCopiesInRing = 4;
constexpr size_t kItemBytes = 16;

} // namespace

bool ShortCopies::suits(const Context &context, size_t bytes) {
  return ServiceKernels::suit(context) && bytes <= kLongestBytes;
}

std::byte *ShortCopies::reserve(size_t bytes) {
  bytes = roundUp(bytes, kItemBytes);
  if (ring && used + bytes <= ring->bytes) return ring->start() + std::exchange(used, used + bytes);
  if (ring) queue.finish();
  if (const size_t wanted = std::max(kLeastRingBytes, kCopiesInRing * bytes);
      !ring || ring->bytes < wanted)
    ring = OwnedAllocation(memory.allocate(wanted, AllocationKind::InternalPinned));
  used = bytes;
  return ring->start();
}

void ShortCopies::enqueueCopy(std::byte *to, const std::byte *from, size_t bytes, int *flag) {
  queue.issue([&](cl_command_queue handle) { queue.services.copy(handle, to, from, bytes, flag); });
}

void ShortCopies::enqueueWrite(std::byte *to, std::span<const std::byte> from) {
  const std::lock_guard lock(mutex);
  std::byte *slot = reserve(from.size());
  std::memcpy(slot, from.data(), from.size());
  enqueueCopy(to, slot, from.size(), nullptr);
}

void ShortCopies::writeAfterEarlierWork(std::byte *to, std::span<const std::byte> from) {
  const std::lock_guard lock(mutex);
  const uint64_t position = queue.position();
  if (position != positionOfLastWrite) queue.finish();
  enqueueWrite(to, from);
  positionOfLastWrite = position + 1;
}

void ShortCopies::read(std::span<std::byte> to, const std::byte *from) {
  const std::lock_guard lock(mutex);
  std::byte *slot = reserve(kItemBytes + to.size());
  int *flag = to.size() <= ServiceKernels::kGroupBytes ? new (slot) int(0) : nullptr;
  // The flag vouches for the work before the copy. The driver may not know yet that it has ended.
  const Ticket earlier = queue.ticket();
  enqueueCopy(slot + kItemBytes, from, to.size(), flag);
  if (flag && watchBriefly([&] { return std::atomic_ref(*flag).load() != 0; }))
    earlier.noteDone();
  else
    queue.finish();
  std::memcpy(to.data(), slot + kItemBytes, to.size());
}

} // namespace cuport::runtime
