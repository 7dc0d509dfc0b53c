#pragma once

#include "runtime/queue/Queue.h"

namespace cuport::runtime {

/// The memory in which a device's kernels leave printf records and failures. It is read only after
/// a kernel that can write to it has been launched.
class StatusBuffer {
public:
  explicit StatusBuffer(Memory &memory) : memory(memory) {}

  /// Calls `launch` with the buffer; it must issue to `queue` the kernel that uses it.
  void lend(Queue &queue, size_t capacity, const std::function<void(const Allocation &)> &launch);
  /// Gives the error that a kernel left. If no kernel can be writing, it also prints the records.
  cudaError_t collect();
  void reset();

private:
  Memory &memory;
  std::mutex mutex;
  std::atomic<bool> isLent = false;
  OwnedAllocation buffer;
  std::vector<Ticket> writers; ///< The latest of each queue.
};

} // namespace cuport::runtime
