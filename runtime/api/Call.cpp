#include "runtime/api/Call.h"

#include "runtime/api/Handles.h"
#include "runtime/kernel/Registry.h"
#include "runtime/kernel/UsualPrograms.h"

namespace cuport::runtime {
namespace {

/// The streams behind cudaStreamPerThread, by device.
class ThreadStreams {
public:
  ~ThreadStreams() {
    for (const auto &[device, entry] : byDevice)
      if (const std::shared_ptr<Stream> stream = entry.lock()) {
        const auto lock = lockUnsafeDrivers();
        device->destroyStream(*stream);
      }
  }

  std::shared_ptr<Stream> on(Device &device) {
    std::shared_ptr<Stream> stream = byDevice[&device].lock();
    if (!stream) byDevice[&device] = stream = device.createStream(cudaStreamDefault);
    return stream;
  }

private:
  std::map<Device *, std::weak_ptr<Stream>> byDevice;
};

} // namespace

cudaError_t &lastError() {
  thread_local cudaError_t code = cudaSuccess;
  return code;
}

cudaError_t noteError(cudaError_t code) { return lastError() = code; }

cudaError_t refuseCall(const char *name, const char *reason) {
  sayOnce(join(name, " is not supported: ", reason));
  return noteError(cudaErrorNotSupported);
}

int &currentOrdinal() {
  thread_local int ordinal = 0;
  return ordinal;
}

Device &currentDevice() {
  Device &device = deviceAt(currentOrdinal());
  device.throwIfFailed();
  adoptManagedVariables(device);
  loadUsualPrograms(device);
  return device;
}

bool &isPerThreadCall() {
  thread_local bool isPerThread = false;
  return isPerThread;
}

std::shared_ptr<Stream> streamOf(cudaStream_t handle) {
  if (!handle && isPerThreadCall()) handle = cudaStreamPerThread;
  if (!handle || handle == cudaStreamLegacy) return currentDevice().defaultStream;
  if (handle == cudaStreamPerThread) {
    // Static destructors run after the main thread's streams are gone.
    thread_local bool hasEnded = false;
    if (hasEnded) return currentDevice().defaultStream;
    thread_local struct Holder : ThreadStreams {
      ~Holder() { hasEnded = true; }
    } own;
    return own.on(currentDevice());
  }
  std::shared_ptr<Stream> stream = streams().at(handle);
  stream->device.throwIfFailed();
  adoptManagedVariables(stream->device);
  return stream;
}

std::shared_ptr<Event> eventOf(cudaEvent_t handle) { return events().at(handle); }

} // namespace cuport::runtime
