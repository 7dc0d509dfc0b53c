#include "runtime/device/Devices.h"

#include "runtime/support/Immortal.h"
#include "runtime/support/KeptRandomState.h"

#include <cstdlib>
#include <pthread.h>

namespace cuport::runtime {
namespace {

/// A device's peers are the bits of one word.
constexpr size_t kMostDevices = 64;

std::atomic<bool> exiting = false;

void forgetDevicesInChild();

struct Devices {
  Devices() {
    pthread_atfork(nullptr, nullptr, forgetDevicesInChild);
    try {
      const std::vector<DeviceInfo> all = findDevices();
      for (const size_t index : selectDevices(all, settings())) {
        if (infos.size() == kMostDevices) break;
        infos.push_back(all[index]);
        needsLock |= !all[index].quirks.isThreadSafe;
      }
    } catch (const Error &error) {
      failure = error;
    }
  }

  std::vector<DeviceInfo> infos;
  std::optional<Error> failure;
  bool needsLock = false;
  std::recursive_mutex driverMutex;
  std::mutex startMutex;
  std::array<std::atomic<Device *>, kMostDevices> started{};
};

std::atomic<Devices *> foundDevices = nullptr;

Devices &devices() {
  if (!foundDevices) foundDevices = &immortal<Devices>();
  return *foundDevices;
}

/// The driver's threads are not forked, so work would wait for ever. CUDA fails in the same way.
void forgetDevicesInChild() {
  Devices *found = foundDevices;
  if (!found) return;
  found->failure = Error{cudaErrorInitializationError, "the process was forked after CUDA started"};
  for (std::atomic<Device *> &slot : found->started)
    if (Device *device = slot.exchange(nullptr)) device->noteFailure(cudaErrorInitializationError);
}

/// Drivers crash if their libraries shut down under a running kernel.
void waitAtExit() {
  exiting = true;
  // Calls to a driver that is not thread-safe have waited. Oclgrind's state for this thread is
  // gone.
  for (Device *device : startedDevices())
    if (device->context.info.quirks.isThreadSafe) device->quiesce();
}

} // namespace

int deviceCount() {
  if (devices().failure) throw Error(*devices().failure);
  return static_cast<int>(devices().infos.size());
}

const DeviceInfo &deviceInfoAt(int ordinal) {
  const int count = deviceCount();
  require(ordinal >= 0 && ordinal < count, "no device has this number", cudaErrorInvalidDevice);
  return devices().infos[ordinal];
}

Device &deviceAt(int ordinal) {
  const DeviceInfo &info = deviceInfoAt(ordinal);
  std::atomic<Device *> &slot = devices().started[ordinal];
  if (Device *device = slot) return *device;
  const std::lock_guard lock(devices().startMutex);
  if (!slot) {
    const KeptRandomState keptRandomState;
    slot = new Device(info, ordinal);
    std::atexit(waitAtExit);
  }
  return *slot;
}

std::vector<Device *> startedDevices() {
  std::vector<Device *> all;
  if (const Devices *found = foundDevices)
    for (size_t ordinal = 0; ordinal < found->infos.size(); ++ordinal)
      if (Device *device = found->started[ordinal]) all.push_back(device);
  return all;
}

bool canReach(int ordinal, int peer) {
  const bool isHost = deviceInfoAt(ordinal).memoryModel == MemoryModel::Host;
  return deviceInfoAt(peer).memoryModel == MemoryModel::Host && isHost && ordinal != peer;
}

bool isExiting() { return exiting; }

std::unique_lock<std::recursive_mutex> lockUnsafeDrivers() {
  if (!devices().needsLock) return {};
  return std::unique_lock(devices().driverMutex);
}

} // namespace cuport::runtime
