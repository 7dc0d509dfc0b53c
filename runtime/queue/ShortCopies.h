#pragma once

#include "runtime/memory/Memory.h"

#include <span>

namespace cuport::runtime {

class Queue;

/// Short copies between pageable memory and a device that reaches pinned memory. A kernel moves the
/// bytes to or from a pinned ring, because a launch takes less time than the driver's copy does.
class ShortCopies {
public:
  static bool suits(const Context &context, size_t bytes);

  ShortCopies(Memory &memory, Queue &queue) : memory(memory), queue(queue) {}

  /// Returns once `from` has been read.
  void enqueueWrite(std::byte *to, std::span<const std::byte> from);
  /// The same, after waiting for all that is in the queue but such writes.
  void writeAfterEarlierWork(std::byte *to, std::span<const std::byte> from);
  void read(std::span<std::byte> to, const std::byte *from);

private:
  std::byte *reserve(size_t bytes);
  void enqueueCopy(std::byte *to, const std::byte *from, size_t bytes, int *flag);

  Memory &memory;
  Queue &queue;
  std::recursive_mutex mutex;
  OwnedAllocation ring;
  size_t used = 0;
  uint64_t positionOfLastWrite = 0;
};

} // namespace cuport::runtime
