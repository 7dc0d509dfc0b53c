#pragma once

#include "runtime/stream/Backlog.h"
#include "runtime/stream/Queue.h"

namespace cuport::runtime {

/// A point in a stream. It is pending until the stream hands it to the driver, and reached once the
/// work before it is done.
class Marker {
public:
  /// An untimed marker in an idle queue is reached at once, without the driver.
  void issue(Queue &queue, bool isTimed);
  /// Waits for the queue, and takes the time from the host's clock.
  void reach(Queue &queue);
  /// Releases those who wait, when the stream has failed and will not issue it.
  void abandon() { isIssued = true; }
  /// Says that the marker is issued once so many items are done. Call it before sharing the marker.
  void follow(std::shared_ptr<Backlog> items, uint64_t count);

  bool isReached();
  void wait();
  /// The event that a queue of this context can wait for, if there is one yet.
  cl_event eventIn(const Context &other);
  /// The device's clock at the point, in nanoseconds. It must be timed and reached.
  uint64_t time() const;

private:
  std::shared_ptr<Backlog> backlog;
  uint64_t itemCount = 0;
  std::atomic<bool> isIssued = false;
  // Constant once isIssued is set.
  const Context *context = nullptr;
  ClEvent event;
  Ticket ticket;
  Clock::time_point hostTime;
};

} // namespace cuport::runtime
