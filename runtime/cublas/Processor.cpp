#include "runtime/cublas/Processor.h"
#include "runtime/libraries/Calls.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

namespace cuport::blas {
namespace {

Processor describe(int ordinal) {
  cuportDevice device;
  int units = 0;
  cl_uint floatsInVector = 0;
  libraries::check(cuportGetDevice(&device, ordinal));
  libraries::check(cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, ordinal));
  clGetDeviceInfo(device.id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, sizeof floatsInVector,
                  &floatsInVector, nullptr);
  return {.isCpu = device.prefersBlockForm != 0,
          .hasWideVectors = floatsInVector >= 16,
          .hasTensorCores = device.hasTensorCores != 0,
          .units = size_t(units),
          .threads = size_t(units) * (device.prefersBlockForm ? 256 : 2048)};
}

} // namespace

Processor processor() {
  static thread_local int knownOrdinal = -1;
  static thread_local Processor known;
  int ordinal = 0;
  libraries::check(cudaGetDevice(&ordinal));
  if (ordinal != knownOrdinal) known = describe(ordinal);
  knownOrdinal = ordinal;
  return known;
}

} // namespace cuport::blas
