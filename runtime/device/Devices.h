// The devices that a program sees, by their CUDA ordinals.
#pragma once

#include "runtime/device/Device.h"

namespace cuport::runtime {

/// Throws if there is no device.
int deviceCount();
/// Needs no context, so it is quick.
const DeviceInfo &deviceInfoAt(int ordinal);
/// Starts the device if this is its first use.
Device &deviceAt(int ordinal);
std::vector<Device *> startedDevices();
/// Whether one device's kernels can use another's memory.
bool canReach(int ordinal, int peer);

/// True once the process is ending, and drivers may have shut down.
bool isExiting();

/// Holds a lock, if a driver in use cannot take calls from several threads.
std::unique_lock<std::recursive_mutex> lockUnsafeDrivers();

} // namespace cuport::runtime
