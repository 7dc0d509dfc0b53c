#include "runtime/memory/Staging.h"

#include "runtime/support/Arithmetic.h"
#include "runtime/support/Parallel.h"

#include <algorithm>
#include <cstring>

namespace cuport::runtime {
namespace {

constexpr size_t kChunkBytes = 2 * kMebibyte;
/// A thread that moved less would spend most of its time waking up.
constexpr size_t kLeastLaneBytes = kMebibyte;

} // namespace

bool Staging::tryMove(size_t bytes, const Move &move) {
  const size_t laneCount = std::min(copyThreadCount(), bytes / kLeastLaneBytes);
  if (laneCount < 2) return false;
  const std::unique_lock lock(mutex, std::try_to_lock);
  if (!lock) return false;
  if (!pinned) pinned = source.makeHostSlab(2 * kChunkBytes * copyThreadCount());
  if (!pinned || pinned->reach == Reach::Mirror) return false;
  while (lanes.size() < laneCount) {
    auto *first = reinterpret_cast<std::byte *>(pinned->address) + 2 * kChunkBytes * lanes.size();
    lanes.push_back({context.createQueue(), {first, first + kChunkBytes}});
  }
  const size_t share = roundUp(divideRoundingUp(bytes, laneCount), 8 * kKibibyte);
  runInParallel(laneCount, [&](size_t lane) {
    move(lanes[lane], lane * share, std::min(bytes, (lane + 1) * share),
         std::min(kChunkBytes, share / 2));
  });
  return true;
}

// In both directions the bus moves one chunk while the thread copies the other.

bool Staging::tryWrite(cl_mem buffer, size_t offset, const std::byte *from, size_t bytes) {
  return tryMove(bytes, [&](const Lane &lane, size_t begin, size_t end, size_t chunkBytes) {
    for (size_t turn = 0; begin < end; begin += chunkBytes, turn ^= 1) {
      const size_t length = std::min(chunkBytes, end - begin);
      std::memcpy(lane.chunks[turn], from + begin, length);
      CL_CALL(clFinish, lane.queue.get());
      CL_CALL(clEnqueueWriteBuffer, lane.queue.get(), buffer, CL_FALSE, offset + begin, length,
              lane.chunks[turn], 0, nullptr, nullptr);
      CL_CALL(clFlush, lane.queue.get());
    }
    CL_CALL(clFinish, lane.queue.get());
  });
}

bool Staging::tryRead(cl_mem buffer, size_t offset, std::byte *to, size_t bytes) {
  return tryMove(bytes, [&](const Lane &lane, size_t begin, size_t end, size_t chunkBytes) {
    auto fetch = [&](size_t position, size_t turn) {
      if (position >= end) return;
      CL_CALL(clEnqueueReadBuffer, lane.queue.get(), buffer, CL_FALSE, offset + position,
              std::min(chunkBytes, end - position), lane.chunks[turn], 0, nullptr, nullptr);
      CL_CALL(clFlush, lane.queue.get());
    };
    fetch(begin, 0);
    for (size_t turn = 0; begin < end; begin += chunkBytes, turn ^= 1) {
      CL_CALL(clFinish, lane.queue.get());
      fetch(begin + chunkBytes, turn ^ 1);
      std::memcpy(to + begin, lane.chunks[turn], std::min(chunkBytes, end - begin));
    }
  });
}

} // namespace cuport::runtime
