// The OpenCL API with owning handles and checked results.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include "runtime/support/Error.h"

#include <memory>

namespace cuport::runtime {

template <auto kRelease> struct Releaser {
  template <class Object> void operator()(Object *object) const { kRelease(object); }
};

using ClContext = std::unique_ptr<_cl_context, Releaser<clReleaseContext>>;
using ClQueue = std::unique_ptr<_cl_command_queue, Releaser<clReleaseCommandQueue>>;
using ClBuffer = std::unique_ptr<_cl_mem, Releaser<clReleaseMemObject>>;
using ClProgram = std::unique_ptr<_cl_program, Releaser<clReleaseProgram>>;
using ClKernel = std::unique_ptr<_cl_kernel, Releaser<clReleaseKernel>>;
using ClEvent = std::unique_ptr<_cl_event, Releaser<clReleaseEvent>>;

std::string openClErrorName(cl_int status);
[[noreturn]] void failInOpenCl(cl_int status, const char *call);

inline void check(cl_int status, const char *call) {
  if (status != CL_SUCCESS) failInOpenCl(status, call);
}

/// Calls a function that makes an object and takes a pointer to its status last.
template <class Function, class... Arguments>
auto createChecked(const char *call, Function function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  const auto object = function(arguments..., &status);
  check(status, call);
  return object;
}

#define CL_CALL(function, ...) check(function(__VA_ARGS__), #function)
#define CL_CREATE(function, ...) createChecked(#function, function, __VA_ARGS__)

/// The text that one of the clGet...Info functions gives, or nothing.
template <class Function, class... Arguments>
std::string queryText(Function function, Arguments... arguments) {
  size_t bytes = 0;
  if (function(arguments..., 0, nullptr, &bytes) != CL_SUCCESS) return {};
  std::string text(bytes, '\0');
  if (function(arguments..., bytes, text.data(), nullptr) != CL_SUCCESS) return {};
  return text.c_str();
}

/// The value that one of the clGet...Info functions gives, or zero.
template <class T, class Function, class... Arguments>
T queryValue(Function function, Arguments... arguments) {
  T value{};
  return function(arguments..., sizeof value, &value, nullptr) == CL_SUCCESS ? value : T{};
}

} // namespace cuport::runtime
