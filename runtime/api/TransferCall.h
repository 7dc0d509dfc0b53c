// What the entry points for copies and fills share.
#pragma once

#include "runtime/api/Call.h"
#include "runtime/graph/Capture.h"

namespace cuport::runtime {

/// The synchronous form of the Copy or Fill that `describe` gives.
template <class Describe> cudaError_t blockingCall(const char *name, Describe describe) {
  return apiCall(name, [&] {
    const std::shared_ptr<Stream> stream = streamOf(nullptr);
    requireNoCapture(*stream);
    executeBlocking(*stream, describe());
  });
}

/// The asynchronous form.
template <class Describe>
cudaError_t streamCall(const char *name, cudaStream_t handle, Describe describe) {
  return apiCall(name, [&] {
    const std::shared_ptr<Stream> stream = streamOf(handle);
    submit(*stream, describe());
  });
}

/// Where a box lies in pitched memory.
Region pitchedRegion(const cudaPitchedPtr &pointer, cudaPos position, const Extent &box);
/// Checks that rows of `width` bytes fit the pitch.
Region rows(const void *start, size_t pitch, size_t width, size_t height);
/// For a variable or an array, whose side is the device's. `withHost` is the direction to or from
/// it.
void requireDirection(cudaMemcpyKind kind, cudaMemcpyKind withHost);
Copy copyOf(const cudaMemcpy3DParms &parameters);
Copy copyToVariable(const void *symbol, const void *from, size_t bytes, size_t offset,
                    cudaMemcpyKind kind);
Copy copyFromVariable(void *to, const void *symbol, size_t bytes, size_t offset,
                      cudaMemcpyKind kind);

} // namespace cuport::runtime
