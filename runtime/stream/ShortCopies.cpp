#include "runtime/stream/ShortCopies.h"

#include "runtime/stream/Queue.h"
#include "runtime/support/Arithmetic.h"

#include <cstring>
#include <utility>

namespace cuport::runtime {
namespace {

constexpr size_t kLongestBytes = 64 * kKibibyte;
constexpr size_t kRingBytes = 4 * kLongestBytes;
constexpr size_t kItemBytes = 16;
constexpr size_t kGroupItems = 64;
constexpr const char *kSource = R"(
__kernel void cuport_copy(ulong to, ulong from, ulong bytes) {
  size_t start = 16 * get_global_id(0);
  if (start + 16 <= bytes && (to | from) % 16 == 0)
    *(__global uint4 *)(to + start) = *(__global uint4 *)(from + start);
  else
    for (size_t next = start; next < min(start + 16, bytes); ++next)
      *(__global char *)(to + next) = *(__global char *)(from + next);
}
)";

} // namespace

bool ShortCopies::suits(const Context &context, size_t bytes) {
  return context.info.quirks.reachesMappedMemory &&
         context.info.memoryModel == MemoryModel::Buffers && bytes <= kLongestBytes;
}

std::byte *ShortCopies::reserve(size_t bytes) {
  if (!ring) ring = OwnedAllocation(memory.allocate(kRingBytes, AllocationKind::InternalPinned));
  if (used + bytes > kRingBytes) {
    queue.finish();
    used = 0;
  }
  return ring->start() + std::exchange(used, used + roundUp(bytes, kItemBytes));
}

void ShortCopies::enqueueCopy(std::byte *to, const std::byte *from, size_t bytes) {
  if (!kernel) kernel = queue.context.buildServiceKernel(kSource, "cuport_copy");
  CL_CALL(clSetKernelArg, kernel.get(), 0, sizeof to, &to);
  CL_CALL(clSetKernelArg, kernel.get(), 1, sizeof from, &from);
  CL_CALL(clSetKernelArg, kernel.get(), 2, sizeof bytes, &bytes);
  const size_t items = roundUp(divideRoundingUp(bytes, kItemBytes), kGroupItems);
  queue.issue([&](cl_command_queue handle) {
    CL_CALL(clEnqueueNDRangeKernel, handle, kernel.get(), 1, nullptr, &items, &kGroupItems, 0,
            nullptr, nullptr);
  });
}

void ShortCopies::enqueueWrite(std::byte *to, std::span<const std::byte> from) {
  const std::lock_guard lock(mutex);
  std::byte *slot = reserve(from.size());
  std::memcpy(slot, from.data(), from.size());
  enqueueCopy(to, slot, from.size());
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
  std::byte *slot = reserve(to.size());
  enqueueCopy(slot, from, to.size());
  queue.finish();
  std::memcpy(to.data(), slot, to.size());
}

} // namespace cuport::runtime
