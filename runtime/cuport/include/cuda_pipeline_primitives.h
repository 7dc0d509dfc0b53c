/* Copies to shared memory that may overlap with work. They are done on the spot. */
#pragma once

#include "cuda_runtime.h"

#ifdef __CUDA__
/// Copies 4, 8 or 16 aligned bytes, the last `zeroed` of them as zeros.
CUPORT_DEVICE_FN void __pipeline_memcpy_async(void *to, const void *from, size_t bytes,
                                              size_t zeroed = 0) {
  if (zeroed != 0)
    for (size_t i = 0; i < bytes; ++i)
      ((char *)to)[i] = i + zeroed < bytes ? ((const char *)from)[i] : 0;
  else if (bytes == 16)
    *(uint4 *)to = *(const uint4 *)from;
  else if (bytes == 8)
    *(uint2 *)to = *(const uint2 *)from;
  else
    *(unsigned *)to = *(const unsigned *)from;
}
CUPORT_DEVICE_FN void __pipeline_commit() {}
CUPORT_DEVICE_FN void __pipeline_wait_prior(size_t) {}
#endif
