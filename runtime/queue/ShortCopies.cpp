#include "runtime/queue/ShortCopies.h"

#include "runtime/queue/Queue.h"
#include "runtime/support/Arithmetic.h"

#include <chrono>
#include <cstring>
#include <utility>

namespace cuport::runtime {
namespace {

constexpr size_t kLongestBytes = kMebibyte;
constexpr size_t kLeastRingBytes = 256 * kKibibyte;
constexpr size_t kCopiesInRing = 4;
constexpr size_t kItemBytes = 16;
constexpr size_t kWarpItems = 32;
constexpr size_t kGroupItems = 1024;
/// The host sees a flag sooner than the driver reports the end. It watches only briefly, since the
/// copy may be behind long work, or never come after a fault.
constexpr auto kLongestWatch = std::chrono::microseconds(50);

/// `flag` is zero unless there is just one work-group.
constexpr const char *kSource = R"(
__kernel void cuport_copy(ulong to, ulong from, ulong bytes, ulong flag) {
  size_t start = 16 * get_global_id(0);
  if (start + 16 <= bytes && (to | from) % 16 == 0)
    *(__global uint4 *)(to + start) = *(__global uint4 *)(from + start);
  else
    for (size_t next = start; next < min(start + 16, bytes); ++next)
      *(__global char *)(to + next) = *(__global char *)(from + next);
  if (!flag) return;
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (start != 0) return;
  asm volatile("membar.sys;" ::: "memory");
  *(volatile __global int *)flag = 1;
}
)";

bool watch(int &flag) {
  const auto end = std::chrono::steady_clock::now() + kLongestWatch;
  while (!std::atomic_ref(flag).load(std::memory_order_acquire))
    if (std::chrono::steady_clock::now() > end) return false;
  return true;
}

} // namespace

bool ShortCopies::suits(const Context &context, size_t bytes) {
  return context.info.quirks.isNvidia && context.info.memoryModel == MemoryModel::Buffers &&
         bytes <= kLongestBytes;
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
  if (!kernel) kernel = queue.context.buildServiceKernel(kSource, "cuport_copy");
  CL_CALL(clSetKernelArg, kernel.get(), 0, sizeof to, &to);
  CL_CALL(clSetKernelArg, kernel.get(), 1, sizeof from, &from);
  CL_CALL(clSetKernelArg, kernel.get(), 2, sizeof bytes, &bytes);
  CL_CALL(clSetKernelArg, kernel.get(), 3, sizeof flag, &flag);
  const size_t needed = divideRoundingUp(bytes, kItemBytes);
  const size_t group = std::min(roundUp(needed, kWarpItems), kGroupItems);
  const size_t items = roundUp(needed, group);
  queue.issue([&](cl_command_queue handle) {
    CL_CALL(clEnqueueNDRangeKernel, handle, kernel.get(), 1, nullptr, &items, &group, 0, nullptr,
            nullptr);
  });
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
  int *flag = to.size() <= kGroupItems * kItemBytes ? new (slot) int(0) : nullptr;
  // The flag vouches for the work before the copy. The driver may not know yet that it has ended.
  const Ticket earlier = queue.ticket();
  enqueueCopy(slot + kItemBytes, from, to.size(), flag);
  if (flag && watch(*flag))
    earlier.noteDone();
  else
    queue.finish();
  std::memcpy(to.data(), slot + kItemBytes, to.size());
}

} // namespace cuport::runtime
