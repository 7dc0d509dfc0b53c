#pragma once

#include "runtime/queue/Marker.h"

#include <deque>
#include <thread>

namespace cuport::runtime {

class Device;
struct Capture;
struct GraphNode;

/// A CUDA stream. Work normally goes straight into its OpenCL queue. Work that needs the host, and
/// all that follows it, goes into a backlog that a thread of the stream works off; so the driver
/// never has to wait for us, which several drivers do badly.
class Stream {
public:
  using Work = std::function<void(Queue &)>;

  Stream(Device &device, unsigned flags);
  ~Stream();

  /// For work that returns without waiting for the device. It may run later, as a copy.
  template <class Quick> void enqueue(Quick &&work) {
    admit();
    enqueueUnordered(std::forward<Quick>(work));
    ++workCount;
  }
  /// For work that waits for the device, or takes the host long.
  void enqueueSlow(Work work);
  /// Does such work on the calling thread, after what is in the backlog.
  void runNow(const Work &work);

  /// Marks the point after all work so far.
  std::shared_ptr<Marker> record(bool isTimed);
  /// Holds later work back until the marker is reached.
  void waitFor(const std::shared_ptr<Marker> &marker);

  /// Whether new work could start at once. It asks no driver.
  bool isKnownReady();
  bool isDone();
  /// Waits for the stream, prints what its kernels printed, and throws if one failed.
  void synchronize();
  /// Only waits.
  void finish();

  bool isBlocking() const { return !(flags & cudaStreamNonBlocking); }

  Device &device;
  const unsigned flags;
  const uint64_t id;

  /// The capture that the stream takes part in, and the nodes that its next one depends on. As in
  /// CUDA, one thread at a time may use a capturing stream.
  std::shared_ptr<Capture> capture;
  std::vector<GraphNode *> captureFrontier;

private:
  template <class Quick> void enqueueUnordered(Quick &&work) {
    const std::lock_guard lock(mutex);
    if (!backlog.empty()) return defer(std::forward<Quick>(work));
    work(queue);
    if (isSynchronous) queue.finish();
  }
  void enqueueSlowUnordered(Work work);
  void defer(Work work);
  void workOffBacklog();
  void waitForBacklog();
  bool isKnownIdle();
  std::shared_ptr<Marker> mark(bool isTimed);
  void await(const std::shared_ptr<Marker> &marker);

  /// The legacy default stream and the blocking streams wait for each other's earlier work.
  void applyDefaultStreamRule();
  void catchUpWith(Stream &other, std::atomic<uint64_t> &seenCount);
  /// Prepares for a new piece of the program's work.
  void admit();

  Queue queue;
  const bool isSynchronous;
  /// Whether threads spin before they sleep. A CPU device needs the cores for its kernels.
  const bool mayWatch;

  std::mutex mutex;
  std::condition_variable hasWork, hasProgressed;
  std::deque<Work> backlog; ///< The front is running.
  std::atomic<uint64_t> deferredCount = 0, workedOffCount = 0;
  bool isClosing = false;
  std::thread worker;

  /// Rises only once the work is in the stream, so that a marker placed afterwards covers it.
  std::atomic<uint64_t> workCount = 0;
  std::mutex ruleMutex;
  std::atomic<uint64_t> seenOfDefault = 0, seenByDefault = 0;
  std::shared_ptr<Marker> pollMarker;
  uint64_t pollCount = 0;
};

} // namespace cuport::runtime
