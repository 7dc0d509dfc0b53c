/* Copies to shared memory that may overlap with work. Off NVIDIA GPUs they are done on the spot. */
#pragma once

#include "cuda_awbarrier_primitives.h"

#ifdef __CUDA__
#define CUPORT_COPY(cache, size)                                                                   \
  asm volatile("cp.async." #cache ".shared.global [%0], [%1], " #size                              \
               ", %2;" ::"r"((unsigned)__cvta_generic_to_shared(to)),                              \
               "l"(from), "r"(unsigned(size - zeroed))                                             \
               : "memory")
#define CUPORT_WAIT(groups) asm volatile("cp.async.wait_group " #groups ";" ::: "memory")

/// Copies 4, 8 or 16 aligned bytes, the last `zeroed` of them as zeros.
CUPORT_DEVICE_FN void __pipeline_memcpy_async(void *to, const void *from, size_t bytes,
                                              size_t zeroed = 0) {
  if (__cuport_nvidia_capability() >= 80) {
    if (bytes == 16) CUPORT_COPY(cg, 16);
    if (bytes == 8) CUPORT_COPY(ca, 8);
    if (bytes == 4) CUPORT_COPY(ca, 4);
  } else if (zeroed != 0)
    for (size_t i = 0; i < bytes; ++i)
      ((char *)to)[i] = i + zeroed < bytes ? ((const char *)from)[i] : 0;
  else if (bytes == 16)
    *(uint4 *)to = *(const uint4 *)from;
  else if (bytes == 8)
    *(uint2 *)to = *(const uint2 *)from;
  else
    *(unsigned *)to = *(const unsigned *)from;
}
CUPORT_DEVICE_FN void __pipeline_commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }
/// It does no harm to wait for more groups than asked.
CUPORT_DEVICE_FN void __pipeline_wait_prior(size_t pending) {
  if (pending == 0) CUPORT_WAIT(0);
  if (pending == 1) CUPORT_WAIT(1);
  if (pending == 2) CUPORT_WAIT(2);
  if (pending >= 3) CUPORT_WAIT(3);
}
CUPORT_DEVICE_FN void __pipeline_arrive_on(__mbarrier_t *barrier) {
  asm volatile("cp.async.mbarrier.arrive.b64 [%0];" ::"l"(barrier) : "memory");
}

#undef CUPORT_WAIT
#undef CUPORT_COPY
#endif
