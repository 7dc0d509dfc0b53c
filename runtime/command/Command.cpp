#include "runtime/command/Command.h"

#include "runtime/command/Recording.h"
#include "runtime/device/Devices.h"
#include "runtime/device/Event.h"
#include "runtime/kernel/PreparedLaunch.h"
#include "runtime/support/Arithmetic.h"

namespace cuport::runtime {
namespace {

/// Up to this size the host copies faster than it can hand the job to another thread.
constexpr size_t kShortBytes = 256 * kKibibyte;

template <class Transfer> void runNow(Stream &stream, const Transfer &transfer) {
  stream.runNow([&](Queue &queue) { transfer.run(queue); });
  stream.device.collectStatus();
}

template <class Transfer> void start(Stream &stream, const Transfer &transfer) {
  if (transfer.isDeviceWork(stream.device.context))
    stream.enqueue([transfer](Queue &queue) { transfer.enqueue(queue); });
  else if (transfer.extent.bytes() <= kShortBytes && stream.isKnownReady())
    runNow(stream, transfer);
  else
    stream.enqueueSlow([transfer](Queue &queue) { transfer.run(queue); });
}

/// The program may reuse pageable memory as soon as the call returns, but need not wait for that.
void startFromSnapshot(Stream &stream, CheckedCopy copy) {
  std::vector snapshot(copy.from.start, copy.from.start + copy.extent.width);
  if (copy.isShortFor(stream.device.context))
    return stream.enqueue([to = copy.to.start, snapshot = std::move(snapshot)](Queue &queue) {
      queue.shortCopies.enqueueWrite(to, snapshot);
    });
  stream.enqueueSlow([copy, snapshot = std::move(snapshot)](Queue &queue) mutable {
    copy.from.start = snapshot.data();
    copy.run(queue);
  });
}

/// CUDA's copy from pageable memory may return before the data is on the device. Ours does so only
/// where all later work is sure to come after it.
bool tryShortWrite(Stream &stream, const CheckedCopy &copy) {
  Device &device = stream.device;
  if (copy.from.allocation || !copy.isShortFor(device.context) ||
      &stream != device.defaultStream.get() || startedDevices().size() > 1)
    return false;
  for (const std::shared_ptr<Stream> &other : device.createdStreams())
    if (!other->isBlocking()) return false;
  stream.runNow([&](Queue &queue) {
    queue.shortCopies.writeAfterEarlierWork(copy.to.start, {copy.from.start, copy.extent.width});
  });
  device.collectStatus();
  return true;
}

bool isOnDevice(const Place &place) {
  const AllocationKind kind = place.allocation.kind;
  return place.allocation && (kind == AllocationKind::Device || kind == AllocationKind::Symbol ||
                              kind == AllocationKind::Array || kind == AllocationKind::Graph);
}

/// Atomics of a GPU and of the host exclude each other only if the two take turns. The wait has a
/// limit, since the kernel may be waiting for the host.
void holdHostBack(Stream &stream) {
  using namespace std::chrono_literals;
  static std::atomic<bool> hasGivenUp = false;
  const std::shared_ptr<Marker> end = stream.record(/*isTimed=*/false);
  const auto deadline = std::chrono::steady_clock::now() + 5s;
  while (!hasGivenUp && !stream.device.watch([&] { return end->isReached(); })) {
    std::this_thread::yield();
    if (std::chrono::steady_clock::now() < deadline) continue;
    hasGivenUp = true;
    sayOnce("a kernel with _system atomics now runs beside the host; on this device, an atomic "
            "update of one word by both can be lost");
  }
}

void submit(Stream &stream, KernelLaunch launch) {
  PreparedLaunch prepared(stream.device, std::move(launch));
  const bool needsHost = prepared.needsHost(), racesWithHost = prepared.racesWithHost();
  auto work = [prepared = std::move(prepared)](Queue &queue) mutable { prepared.run(queue); };
  if (needsHost)
    stream.enqueueSlow(std::move(work));
  else
    stream.enqueue(std::move(work));
  if (racesWithHost) holdHostBack(stream);
}

} // namespace

void execute(Stream &stream, KernelLaunch launch, bool isOfGraph) {
  if (isRecording()) return recordAround(stream, std::move(launch), isOfGraph, submit);
  submit(stream, std::move(launch));
}

void execute(Stream &stream, const Copy &copy) {
  const CheckedCopy checked(copy);
  const Extent &extent = checked.extent;
  if (extent.isEmpty()) return;
  if (checked.to.allocation && checked.from.allocation)
    start(stream, checked);
  else if (checked.to.allocation && extent.bytes() == extent.width && extent.width <= kShortBytes &&
           (checked.isShortFor(stream.device.context) || !stream.isKnownReady()))
    startFromSnapshot(stream, checked);
  else
    runNow(stream, checked);
}

void executeInTurn(Stream &stream, const Copy &copy) {
  const CheckedCopy checked(copy);
  if (checked.extent.isEmpty()) return;
  if (checked.to.allocation && checked.from.allocation)
    start(stream, checked);
  else
    stream.enqueueSlow([checked](Queue &queue) { checked.run(queue); });
}

void executeBlocking(Stream &stream, const Copy &copy) {
  const CheckedCopy checked(copy);
  if (checked.extent.isEmpty()) return;
  if (isOnDevice(checked.to) && isOnDevice(checked.from) &&
      checked.isDeviceWork(stream.device.context))
    start(stream, checked);
  else if (!tryShortWrite(stream, checked))
    runNow(stream, checked);
}

void execute(Stream &stream, const Fill &fill) {
  const CheckedFill checked(fill);
  if (!checked.extent.isEmpty()) start(stream, checked);
}

void executeBlocking(Stream &stream, const Fill &fill) {
  const CheckedFill checked(fill);
  if (checked.extent.isEmpty()) return;
  if (checked.isDeviceWork(stream.device.context) && !checked.to.migrates())
    start(stream, checked);
  else
    stream.runNow([&](Queue &queue) { checked.run(queue); });
}

void execute(Stream &stream, const HostCall &call) {
  stream.enqueueSlow([call, &device = stream.device](Queue &queue) {
    try {
      device.watch([&] { queue.finish(); });
      device.collectStatus();
    } catch (const Error &) {
      reportCurrentException("a host function");
    }
    if (call.runsAfterFailure || !device.failure()) call.function();
  });
}

void execute(Stream &stream, const QueueWork &work) {
  if (work.waits)
    stream.enqueueSlow(work.enqueue);
  else
    stream.enqueue(work.enqueue);
}

void execute(Stream &stream, const EventRecord &record) {
  record.event->setPoint({stream.record(record.event->isTimed())});
}

void execute(Stream &stream, const EventWait &wait) {
  if (const std::shared_ptr<Marker> marker = wait.event->point().marker) stream.waitFor(marker);
}

} // namespace cuport::runtime
