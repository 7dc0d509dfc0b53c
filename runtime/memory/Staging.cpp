#include "runtime/memory/Staging.h"

#include "runtime/support/Arithmetic.h"
#include "runtime/support/Parallel.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <thread>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace cuport::runtime {
namespace {

/// A larger ring is twice as fast, but pinning it pays only after many bytes.
constexpr size_t kFirstRingBytes = 8 * kMebibyte, kLargeRingBytes = 32 * kMebibyte;
constexpr size_t kBytesForLargeRing = 16 * kLargeRingBytes;
/// The bus moves chunks, each at the cost of a command, and threads copy pieces of them.
constexpr size_t kLeastChunkBytes = 512 * kKibibyte;
constexpr size_t kLeastChunks = 8;
constexpr size_t kPieceBytes = 64 * kKibibyte;
/// A thread that moved less would spend most of its time waking up.
constexpr size_t kLeastThreadBytes = 512 * kKibibyte;

/// The bus reads memory faster than it reads a core's cache. `to` is aligned.
void copyPastCache(std::byte *to, const std::byte *from, size_t bytes) {
  size_t done = 0;
#ifdef __SSE2__
  for (; done + sizeof(__m128i) <= bytes; done += sizeof(__m128i))
    _mm_stream_si128(reinterpret_cast<__m128i *>(to + done),
                     _mm_loadu_si128(reinterpret_cast<const __m128i *>(from + done)));
  _mm_sfence();
#endif
  std::memcpy(to + done, from + done, bytes - done);
}

/// One copy. Any number of threads may work on it, and whichever has time talks to the driver.
class Pipeline {
public:
  using Enqueue = std::function<cl_event(size_t position, std::byte *slot, size_t bytes)>;

  Pipeline(std::byte *host, size_t bytes, bool isToHost, const Slab &ring, Enqueue enqueue)
      : host(host), bytes(bytes), isToHost(isToHost), ring(ring), enqueue(std::move(enqueue)),
        chunkBytes(
            std::max(std::bit_floor(std::min(bytes, ring.bytes) / kLeastChunks), kLeastChunkBytes)),
        slots(ring.bytes / chunkBytes), chunks(divideRoundingUp(bytes, chunkBytes)),
        copiedBytes(chunks), events(slots) {}

  void copyPieces() {
    for (size_t start = 0; (start = nextPiece.fetch_add(kPieceBytes)) < bytes;) {
      const size_t chunk = start / chunkBytes, length = std::min(kPieceBytes, bytes - start);
      if (!awaitMoved(isToHost ? chunk + 1 : chunk + 1 - std::min(slots, chunk + 1))) return;
      if (isToHost)
        std::memcpy(host + start, staged(start), length);
      else
        copyPastCache(staged(start), host + start, length);
      copiedBytes[chunk] += length;
      if (canEnqueue()) tryAdvance();
    }
  }

  void finish() { awaitMoved(chunks); }

private:
  std::byte *staged(size_t position) const {
    return reinterpret_cast<std::byte *>(ring.address + position % ring.bytes);
  }
  size_t lengthOf(size_t chunk) const { return std::min(chunkBytes, bytes - chunk * chunkBytes); }
  bool isCopied(size_t chunk) const { return copiedBytes[chunk] == lengthOf(chunk); }

  bool canEnqueue() const {
    const size_t chunk = enqueued;
    return chunk < chunks &&
           (isToHost ? chunk < slots || isCopied(chunk - slots) : isCopied(chunk));
  }

  /// False if another thread has failed.
  bool awaitMoved(size_t count) {
    while (moved < count && !hasFailed)
      if (!tryAdvance()) std::this_thread::yield();
    return !hasFailed;
  }

  /// False if nothing has changed.
  bool tryAdvance() {
    const std::unique_lock lock(driverMutex, std::try_to_lock);
    if (!lock || hasFailed) return false;
    const size_t before = enqueued + moved;
    try {
      for (; canEnqueue(); ++enqueued) {
        const size_t position = enqueued * chunkBytes;
        events[enqueued % slots].reset(enqueue(position, staged(position), lengthOf(enqueued)));
        if (isToHost && moved < enqueued && isComplete(events[moved % slots].get())) ++moved;
      }
      while (moved < enqueued && isComplete(events[moved % slots].get())) ++moved;
    } catch (...) {
      hasFailed = true;
      throw;
    }
    return enqueued + moved != before;
  }

  static bool isComplete(cl_event event) {
    cl_int state = CL_QUEUED;
    CL_CALL(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
            nullptr);
    check(std::min(state, CL_COMPLETE), "a copy");
    return state == CL_COMPLETE;
  }

  std::byte *const host;
  const size_t bytes;
  const bool isToHost;
  const Slab &ring;
  const Enqueue enqueue;
  const size_t chunkBytes, slots, chunks;

  std::atomic<size_t> nextPiece = 0;
  std::vector<std::atomic<size_t>> copiedBytes; ///< By the threads, of each chunk.
  std::mutex driverMutex;
  std::vector<ClEvent> events;
  std::atomic<size_t> enqueued = 0, moved = 0; ///< Chunks.
  std::atomic<bool> hasFailed = false;
};

} // namespace

bool Staging::suits(size_t bytes) const {
  return bytes > kMebibyte && copyThreadCount() >= 2 &&
         (context.info.quirks.reachesMappedMemory || context.info.hasFineGrainedSvm);
}

void Staging::growRing() {
  if (const size_t wanted = movedBytes < kBytesForLargeRing ? kFirstRingBytes : kLargeRingBytes;
      !ring || ring->bytes < wanted)
    ring = source.makeHostSlab(wanted);
  if (!queue) queue = context.createQueue(/*isTimed=*/false);
}

void Staging::prepareFor(size_t bytes) {
  if (context.info.memoryModel == MemoryModel::Host || !suits(bytes)) return;
  if (const std::unique_lock lock(mutex, std::try_to_lock); lock) growRing();
}

bool Staging::tryMove(cl_mem buffer, size_t offset, std::byte *host, size_t bytes, bool isToHost) {
  if (!suits(bytes)) return false;
  const std::unique_lock lock(mutex, std::try_to_lock);
  if (!lock) return false;
  movedBytes += bytes;
  growRing();
  if (!ring) return false;

  auto enqueue = [&](size_t position, std::byte *slot, size_t length) {
    cl_event event = nullptr;
    if (isToHost)
      CL_CALL(clEnqueueReadBuffer, queue.get(), buffer, CL_FALSE, offset + position, length, slot,
              0, nullptr, &event);
    else
      CL_CALL(clEnqueueWriteBuffer, queue.get(), buffer, CL_FALSE, offset + position, length, slot,
              0, nullptr, &event);
    CL_CALL(clFlush, queue.get());
    return event;
  };
  Pipeline pipeline(host, bytes, isToHost, *ring, enqueue);
  try {
    runInParallel(std::min(copyThreadCount(), bytes / kLeastThreadBytes),
                  [&](size_t) { pipeline.copyPieces(); });
    pipeline.finish();
  } catch (...) {
    // The next copy must not find the bus still using the ring.
    clFinish(queue.get());
    throw;
  }
  return true;
}

void Staging::write(cl_mem buffer, size_t offset, const std::byte *from, size_t bytes) {
  if (tryMove(buffer, offset, const_cast<std::byte *>(from), bytes, /*isToHost=*/false)) return;
  CL_CALL(clEnqueueWriteBuffer, context.serviceQueue(), buffer, CL_FALSE, offset, bytes, from, 0,
          nullptr, nullptr);
  CL_CALL(clFinish, context.serviceQueue());
}

void Staging::read(cl_mem buffer, size_t offset, std::byte *to, size_t bytes) {
  if (tryMove(buffer, offset, to, bytes, /*isToHost=*/true)) return;
  CL_CALL(clEnqueueReadBuffer, context.serviceQueue(), buffer, CL_TRUE, offset, bytes, to, 0,
          nullptr, nullptr);
}

} // namespace cuport::runtime
