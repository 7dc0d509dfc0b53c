#pragma once

#include "runtime/queue/Queue.h"

#include <condition_variable>

namespace cuport::runtime {

/// A point in a stream. It is pending until the stream hands it to the driver, and reached once the
/// work before it is done.
class Marker {
public:
  /// An untimed marker in an idle queue is reached at once, without the driver.
  void issue(Queue &queue, bool isTimed);
  /// Releases those who wait, when the stream has failed and will not issue it.
  void abandon();

  bool isReached();
  void wait();
  /// The event that a queue of this context can wait for, if there is one yet.
  cl_event eventIn(const Context &other);
  /// The device's clock at the point, in nanoseconds. It must be timed and reached.
  uint64_t time() const;

private:
  std::mutex mutex;
  std::condition_variable wasIssued;
  std::atomic<bool> isIssued = false;
  // Constant once isIssued is set.
  const Context *context = nullptr;
  ClEvent event;
  std::shared_ptr<Stamp> stamp; ///< In place of the event.
  Ticket ticket;
};

} // namespace cuport::runtime
