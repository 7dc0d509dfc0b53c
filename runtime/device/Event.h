#pragma once

#include "runtime/queue/Marker.h"

namespace cuport::runtime {

class Device;
struct Capture;
struct GraphNode;

/// A CUDA event: a name for the point that was last recorded in it.
class Event {
public:
  /// A marker, or a place in a capture, or neither before the first record.
  struct Point {
    std::shared_ptr<Marker> marker;
    std::shared_ptr<Capture> capture;
    std::vector<GraphNode *> captureFrontier;
  };

  Event(Device &device, unsigned flags) : device(device), flags(flags) {}

  bool isTimed() const { return !(flags & cudaEventDisableTiming); }
  Point point() {
    const std::lock_guard lock(mutex);
    return last;
  }
  void setPoint(Point point) {
    const std::lock_guard lock(mutex);
    last = std::move(point);
  }

  Device &device;
  const unsigned flags;

private:
  std::mutex mutex;
  Point last;
};

} // namespace cuport::runtime
