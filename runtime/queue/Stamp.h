#pragma once

#include "runtime/memory/Memory.h"

namespace cuport::runtime {

class Queue;

/// A timed point of a queue, at which a kernel writes the device's clock to pinned memory. It gets
/// an OpenCL event only if someone needs one, since that takes longer than the launch.
class Stamp {
public:
  /// The queue keeps it until it is written.
  Stamp(Memory &memory, Queue &queue);

  /// Zero until the device has come to the stamp.
  uint64_t nanoseconds() const { return std::atomic_ref(*word).load(); }
  /// An event after the stamp, which tells of a fault. It may be after later work too.
  cl_event follower();
  /// The same, or null if it is after later work.
  cl_event ownEvent();

private:
  OwnedAllocation storage;
  uint64_t *word;
  ClQueue handle;
  std::shared_ptr<const std::atomic<uint64_t>> issued;
  uint64_t position = 0;
  std::once_flag hasFollower;
  ClEvent event;
  bool isEventOwn = false;
};

} // namespace cuport::runtime
