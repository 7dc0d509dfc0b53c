// The driver API is a second face of the runtime, with the same devices, memory and streams.
#pragma once

#include "runtime/api/Call.h"

#include <cuda.h>

namespace cuport::runtime {

/// The two APIs number their errors alike, but the driver API leaves the last error alone.
template <class Call> CUresult viaRuntime(Call call) {
  const cudaError_t before = lastError();
  const cudaError_t code = call();
  lastError() = before;
  return static_cast<CUresult>(code);
}

template <class Body> CUresult driverCall(const char *name, Body body) {
  return viaRuntime([&] { return apiCall(name, body); });
}

inline void *at(CUdeviceptr address) { return reinterpret_cast<void *>(address); }

/// The context's device, or -1 if there is no such context.
int ordinalOf(CUcontext context);

/// The options tune a compiler that does not run here, so its logs are empty.
void answerJitOptions(CUPORT_JIT_OPTIONS);
std::string readImageFile(const char *path);

} // namespace cuport::runtime
