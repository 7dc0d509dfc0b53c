/* Barriers in shared memory, at which a thread arrives and later waits. */
#pragma once

#include "cuda_runtime.h"

#include <stdint.h>

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

#ifdef __CUDA__
CUPORT_HOST_DEVICE_FN uint32_t __mbarrier_maximum_count() { return (1 << 20) - 1; }
CUPORT_DEVICE_FN void __mbarrier_init(__mbarrier_t *barrier, uint32_t count) {
  asm volatile("mbarrier.init.b64 [%0], %1;" ::"l"(barrier), "r"(count) : "memory");
}
CUPORT_DEVICE_FN void __mbarrier_inval(__mbarrier_t *) {}

#define CUPORT_ARRIVE(name, instruction)                                                           \
  CUPORT_DEVICE_FN __mbarrier_token_t name(__mbarrier_t *barrier) {                                \
    __mbarrier_token_t token;                                                                      \
    asm volatile("mbarrier." instruction ".b64 %0, [%1];"                                          \
                 : "=l"(token)                                                                     \
                 : "l"(barrier)                                                                    \
                 : "memory");                                                                      \
    return token;                                                                                  \
  }
CUPORT_ARRIVE(__mbarrier_arrive, "arrive")
CUPORT_ARRIVE(__mbarrier_arrive_and_drop, "arrive_drop")
#undef CUPORT_ARRIVE

// A wait that may sleep need not.
#define CUPORT_TEST(suffix, modifier, Phase)                                                       \
  CUPORT_DEVICE_FN bool __mbarrier_test_wait##suffix(__mbarrier_t *barrier, Phase phase) {         \
    unsigned hasPassed;                                                                            \
    asm volatile("{ .reg .pred p; mbarrier.test_wait" modifier                                     \
                 ".b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"                                       \
                 : "=r"(hasPassed)                                                                 \
                 : "l"(barrier), "l"((uint64_t)phase)                                              \
                 : "memory");                                                                      \
    return hasPassed;                                                                              \
  }                                                                                                \
  CUPORT_DEVICE_FN bool __mbarrier_try_wait##suffix(__mbarrier_t *barrier, Phase phase,            \
                                                    uint32_t) {                                    \
    return __mbarrier_test_wait##suffix(barrier, phase);                                           \
  }
CUPORT_TEST(, "", __mbarrier_token_t)
CUPORT_TEST(_parity, ".parity", bool)
#undef CUPORT_TEST
#endif
