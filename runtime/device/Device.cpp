#include "runtime/device/Device.h"

#include "runtime/image/DeviceAbi.h"
#include "runtime/queue/Transfer.h"
#include "runtime/support/Arithmetic.h"

namespace cuport::runtime {

Device::Device(const DeviceInfo &info, int ordinal)
    : info(info), context(info, ordinal), memory(context), services(memory), status(memory),
      streamOrdered(memory), defaultStream(std::make_shared<Stream>(*this, cudaStreamDefault)) {
  log("device ", ordinal, " is ", info.name, " (", info.platformName, ")");
}

std::shared_ptr<Stream> Device::createStream(unsigned streamFlags) {
  auto stream = std::make_shared<Stream>(*this, streamFlags);
  const std::lock_guard lock(mutex);
  return streams.emplace_back(std::move(stream));
}

void Device::destroyStream(Stream &stream) {
  try {
    stream.finish();
  } catch (const Error &) {
    noteFailure(reportCurrentException("cudaStreamDestroy"));
  }
  const std::lock_guard lock(mutex);
  for (auto *list : {&streams, &retired})
    std::erase_if(*list, [&](const auto &other) { return other.get() == &stream; });
}

void Device::retireStream(std::shared_ptr<Stream> stream) {
  {
    const std::lock_guard lock(mutex);
    retired.push_back(std::move(stream));
  }
  destroyRetiredStreams();
}

void Device::destroyRetiredStreams() {
  std::unique_lock lock(mutex);
  const std::vector<std::shared_ptr<Stream>> candidates = retired;
  lock.unlock();
  for (const std::shared_ptr<Stream> &stream : candidates)
    if (stream->isDone()) destroyStream(*stream);
}

std::vector<std::shared_ptr<Stream>> Device::createdStreams() {
  const std::lock_guard lock(mutex);
  return streams;
}

void Device::synchronize() {
  defaultStream->finish();
  for (const std::shared_ptr<Stream> &stream : createdStreams()) stream->finish();
  destroyRetiredStreams();
  streamOrdered.reclaim();
  collectStatus();
}

void Device::quiesce() {
  std::vector<std::shared_ptr<Stream>> all = createdStreams();
  all.push_back(defaultStream);
  for (const std::shared_ptr<Stream> &stream : all) {
    try {
      stream->finish();
    } catch (const Error &error) {
      noteFailure(error.code);
    }
  }
}

void Device::reset() {
  for (const std::shared_ptr<Stream> &stream : createdStreams()) destroyStream(*stream);
  streamOrdered.reset();
  status.reset();
  for (const Allocation &allocation : allAllocations())
    if (allocation.owner == &memory && allocation.isProgramOwned()) memory.free(allocation);
  const std::lock_guard lock(mutex);
  heapMemory = {};
  memory.trim();
  limits = defaultLimits();
  flags = 0;
  enabledPeers = 0;
  // A fault leaves the OpenCL context dead for good.
  if (stickyError != cudaErrorIllegalAddress) stickyError = cudaSuccess;
}

void Device::noteFailure(cudaError_t code) {
  cudaError_t none = cudaSuccess;
  stickyError.compare_exchange_strong(none, code);
}

void Device::throwIfFailed() const {
  if (const cudaError_t code = stickyError) fail(code, "work on the device has failed");
}

void Device::collectStatus() {
  watch([&] { noteFailure(status.collect()); });
  throwIfFailed();
}

Device::Limits Device::defaultLimits() {
  Limits initial{};
  initial[cudaLimitStackSize] = kKibibyte;
  initial[cudaLimitPrintfFifoSize] = 8 * kMebibyte;
  initial[cudaLimitMallocHeapSize] = 8 * kMebibyte;
  initial[cudaLimitDevRuntimePendingLaunchCount] = 2048;
  initial[cudaLimitMaxL2FetchGranularity] = 64;
  return initial;
}

size_t Device::limit(cudaLimit which) {
  const std::lock_guard lock(mutex);
  require(static_cast<size_t>(which) < limits.size(), "no such limit", cudaErrorUnsupportedLimit);
  return limits[which];
}

void Device::setLimit(cudaLimit which, size_t value) {
  constexpr size_t kMostStackBytes = 512 * kKibibyte, kStackStep = 16, kMostFetchBytes = 128;
  limit(which);
  if (which == cudaLimitStackSize) {
    require(value <= kMostStackBytes, "a thread's stack cannot be so large");
    value = roundUp(value, kStackStep);
  }
  require(which != cudaLimitMaxL2FetchGranularity || value <= kMostFetchBytes,
          "a fetch cannot be so large");
  const std::lock_guard lock(mutex);
  if (which == cudaLimitMallocHeapSize) {
    require(!heapMemory, "a kernel has already used the heap");
    require(value <= info.memoryBytes, "the heap would not fit", cudaErrorMemoryAllocation);
  }
  limits[which] = value;
}

Allocation Device::heap() {
  const std::lock_guard lock(mutex);
  if (!heapMemory) {
    const image::HeapHeader header{std::max(limits[cudaLimitMallocHeapSize], kMebibyte)};
    OwnedAllocation fresh(memory.allocate(header.bytes, AllocationKind::Internal));
    zeroNow(fresh->start(), header.bytes);
    copyNow(fresh->start(), &header, sizeof header);
    heapMemory = std::move(fresh);
  }
  return *heapMemory;
}

} // namespace cuport::runtime
