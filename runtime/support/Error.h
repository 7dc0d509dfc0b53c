// Failures travel as exceptions inside the runtime; the API's entry points turn them into codes.
#pragma once

#include "runtime/support/Log.h"

#include <driver_types.h>

namespace cuport::runtime {

struct Error {
  cudaError_t code;
  std::string cause;
  /// The code alone would not tell the user what to do, so the cause is printed.
  bool isExplained = false;
};

/// A mistake that CUDA reports in the same way. The cause appears only in the log.
[[noreturn]] void fail(cudaError_t code, std::string cause);
/// A failure that is cuport's or the OpenCL driver's. The cause goes to stderr, once.
[[noreturn]] void failAndExplain(cudaError_t code, std::string cause);

inline void require(bool condition, const char *cause, cudaError_t code = cudaErrorInvalidValue) {
  if (!condition) fail(code, cause);
}

/// What a pointer argument of the API refers to.
template <class T> T &deref(T *pointer) {
  require(pointer, "a pointer argument is null");
  return *pointer;
}

/// The code for the exception being handled, whose cause is logged or printed under `call`'s name.
cudaError_t reportCurrentException(const char *call);

const char *errorName(cudaError_t code);
const char *errorText(cudaError_t code);

} // namespace cuport::runtime
