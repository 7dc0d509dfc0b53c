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

Copy copyOf(const cudaMemcpy3DParms &parameters);

} // namespace cuport::runtime
