#include "runtime/device/Stream.h"

#include "runtime/device/Device.h"
#include "runtime/support/Watch.h"

namespace cuport::runtime {
namespace {

std::atomic<uint64_t> lastStreamId = 0;

/// A program that runs ahead of the device is held back here, as CUDA's launch queue would do.
constexpr size_t kLongestBacklog = 4096;

} // namespace

Stream::Stream(Device &device, unsigned flags)
    : device(device), flags(flags), id(++lastStreamId), queue(device.memory, device.services),
      isSynchronous(settings().launchBlocking || !device.info.quirks.isThreadSafe),
      mayWatch(!device.info.isCpu) {}

Stream::~Stream() {
  if (!worker.joinable()) return;
  {
    const std::lock_guard lock(mutex);
    isClosing = true;
  }
  hasWork.notify_one();
  worker.join();
}

void Stream::enqueueSlow(Work work) {
  admit();
  enqueueSlowUnordered(std::move(work));
  ++workCount;
}

void Stream::enqueueSlowUnordered(Work work) {
  if (isSynchronous) return enqueueUnordered(std::move(work));
  const std::lock_guard lock(mutex);
  defer(std::move(work));
}

void Stream::runNow(const Work &work) {
  applyDefaultStreamRule();
  waitForBacklog();
  device.watch([&] { work(queue); });
  ++workCount;
}

void Stream::defer(Work work) {
  backlog.push_back(std::move(work));
  ++deferredCount;
  if (!worker.joinable()) worker = std::thread(&Stream::workOffBacklog, this);
  hasWork.notify_one();
}

void Stream::workOffBacklog() {
  for (std::unique_lock lock(mutex);;) {
    hasWork.wait(lock, [&] { return isClosing || !backlog.empty(); });
    if (backlog.empty()) return;
    Work work = std::move(backlog.front());
    lock.unlock();
    try {
      work(queue);
    } catch (...) {
      device.noteFailure(reportCurrentException("a stream"));
    }
    work = nullptr;
    lock.lock();
    backlog.pop_front();
    ++workedOffCount;
    lock.unlock();
    hasProgressed.notify_all();
    if (mayWatch) watchBriefly([&] { return deferredCount != workedOffCount; });
    lock.lock();
  }
}

void Stream::waitForBacklog() {
  const auto isWorkedOff = [&, target = deferredCount.load()] { return workedOffCount >= target; };
  if (isWorkedOff() || (mayWatch && watchBriefly(isWorkedOff))) return;
  std::unique_lock lock(mutex);
  hasProgressed.wait(lock, isWorkedOff);
}

bool Stream::isKnownIdle() {
  const std::lock_guard lock(mutex);
  return backlog.empty() && queue.isKnownIdle();
}

bool Stream::isKnownReady() {
  applyDefaultStreamRule();
  return isKnownIdle();
}

std::shared_ptr<Marker> Stream::mark(bool isTimed) {
  auto marker = std::make_shared<Marker>();
  enqueueUnordered([=](Queue &queue) {
    try {
      marker->issue(queue, isTimed);
    } catch (...) {
      marker->abandon();
      throw;
    }
  });
  return marker;
}

std::shared_ptr<Marker> Stream::record(bool isTimed) {
  admit();
  std::shared_ptr<Marker> marker = mark(isTimed);
  ++workCount;
  return marker;
}

void Stream::await(const std::shared_ptr<Marker> &marker) {
  if (marker->isReached()) return;
  if (!marker->eventIn(device.context))
    return enqueueSlowUnordered([marker](Queue &) { marker->wait(); });
  enqueueUnordered([marker](Queue &queue) {
    queue.issue([&](cl_command_queue handle) {
      cl_event event = marker->eventIn(queue.context);
      CL_CALL(clEnqueueBarrierWithWaitList, handle, 1, &event, nullptr);
    });
  });
}

void Stream::waitFor(const std::shared_ptr<Marker> &marker) {
  admit();
  await(marker);
  ++workCount;
}

void Stream::catchUpWith(Stream &other, std::atomic<uint64_t> &seenCount) {
  if (seenCount == other.workCount) return;
  const std::lock_guard lock(ruleMutex);
  const uint64_t count = other.workCount;
  if (!other.isKnownIdle()) await(other.mark(/*isTimed=*/false));
  seenCount = count;
}

void Stream::applyDefaultStreamRule() {
  if (!isBlocking()) return;
  Stream &legacy = *device.defaultStream;
  if (this != &legacy) return catchUpWith(legacy, seenOfDefault);
  for (const std::shared_ptr<Stream> &other : device.createdStreams())
    if (other->isBlocking()) catchUpWith(*other, other->seenByDefault);
}

void Stream::admit() {
  applyDefaultStreamRule();
  std::unique_lock lock(mutex);
  hasProgressed.wait(lock, [&] { return backlog.size() < kLongestBacklog; });
}

bool Stream::isDone() {
  if (this == device.defaultStream.get())
    for (const std::shared_ptr<Stream> &other : device.createdStreams())
      if (other->isBlocking() && !other->isDone()) return false;
  if (!isKnownIdle()) {
    const std::lock_guard lock(ruleMutex);
    if (const uint64_t count = workCount; !pollMarker || pollCount != count) {
      pollMarker = mark(/*isTimed=*/false);
      pollCount = count;
    }
    if (!device.watch([&] { return pollMarker->isReached(); })) return false;
  }
  device.collectStatus();
  return true;
}

void Stream::finish() {
  waitForBacklog();
  device.watch([&] { queue.finish(); });
}

void Stream::synchronize() {
  // Waiting for the default stream includes what it would wait for; no other stream's does.
  if (this == device.defaultStream.get()) applyDefaultStreamRule();
  finish();
  device.collectStatus();
}

} // namespace cuport::runtime
