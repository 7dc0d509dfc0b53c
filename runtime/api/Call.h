// What every entry point shares: CUDA's error model, and the calling thread's state.
#pragma once

#include "runtime/device/Devices.h"
#include "runtime/device/Event.h"

#include <cuda_runtime_api.h>

namespace cuport::runtime {

/// Keeps a failure as the thread's last error, and returns it.
cudaError_t noteError(cudaError_t code);
cudaError_t &lastError();

/// Runs the body of entry point `name`. It may return nothing, or a code that is not a failure.
template <class Body> cudaError_t apiCall(const char *name, Body body) {
  try {
    const auto lock = lockUnsafeDrivers();
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return cudaSuccess;
    } else {
      return body();
    }
  } catch (const Error &) {
    return noteError(reportCurrentException(name));
  } catch (const std::exception &) {
    return noteError(reportCurrentException(name));
  }
}

/// A type of its own, so that a graph can tell what its host node calls.
struct HostFunction {
  void operator()() const { function(userData); }

  cudaHostFn_t function;
  void *userData;
};

/// Lets through what changes no result, and what a stream's order already provides.
void checkLaunchAttribute(const cudaLaunchAttribute &attribute);

/// For a function that exists only so that programs link.
cudaError_t refuseCall(const char *name, const char *reason);

int &currentOrdinal();
/// Throws the device's sticky error, if it has one.
Device &currentDevice();

/// True during a call for which stream 0 means cudaStreamPerThread.
bool &isPerThreadCall();
/// Resolves the default streams too. Throws the sticky error of the stream's device.
std::shared_ptr<Stream> streamOf(cudaStream_t handle);
std::shared_ptr<Event> eventOf(cudaEvent_t handle);

} // namespace cuport::runtime
