// An OpenCL layer that makes the FAIL_AT-th call of the function FAIL_CALL return FAIL_STATUS.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <tuple>
#include <type_traits>

namespace {

cl_icd_dispatch driver, layer;
std::atomic<int> calls;

template <auto kMember, class Result, class... Parameters> Result failing(Parameters... arguments) {
  if (++calls != std::atoi(std::getenv("FAIL_AT"))) return (driver.*kMember)(arguments...);
  const cl_int status = std::atoi(std::getenv("FAIL_STATUS"));
  if constexpr (std::is_pointer_v<Result>) {
    if (cl_int *out = std::get<sizeof...(arguments) - 1>(std::tuple(arguments...))) *out = status;
    return nullptr;
  } else {
    return status;
  }
}

template <auto kMember, class Result, class... Parameters>
void intercept(const char *name, Result (*&entry)(Parameters...)) {
  if (std::strcmp(name, std::getenv("FAIL_CALL")) == 0)
    entry = failing<kMember, Result, Parameters...>;
}

} // namespace

cl_int clGetLayerInfo(cl_layer_info name, size_t, void *value, size_t *bytes) {
  if (name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  if (value) *static_cast<cl_layer_api_version *>(value) = CL_LAYER_API_VERSION_100;
  if (bytes) *bytes = sizeof(cl_layer_api_version);
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *ownEntries,
                   const cl_icd_dispatch **own) {
  *ownEntries = std::min<cl_uint>(entries, sizeof layer / sizeof(void *));
  std::memcpy(&driver, target, *ownEntries * sizeof(void *));
  layer = driver;
#define INTERCEPT(function) intercept<&cl_icd_dispatch::function>(#function, layer.function)
  INTERCEPT(clCreateContext);
  INTERCEPT(clCreateCommandQueue);
  INTERCEPT(clCreateBuffer);
  INTERCEPT(clBuildProgram);
  INTERCEPT(clEnqueueNDRangeKernel);
  INTERCEPT(clFinish);
  *own = &layer;
  return CL_SUCCESS;
}
