/* Declares what CUDA has and cuport lacks, so that any compiler's error gives the name and the
 * cause. tools/absent-names writes the lists. */
#pragma once
#pragma GCC system_header

#include "../host_defines.h"

#if defined(__has_attribute) && !defined(CUPORT_LISTS_ABSENT_NAMES)
#if __has_attribute(unavailable)
#define CUPORT_UNAVAILABLE(cause) __attribute__((unavailable("cuport " cause)))
#endif
#endif

#ifdef CUPORT_UNAVAILABLE
#define CUPORT_ABSENT_TYPES(cause, ...) CUPORT_UNAVAILABLE(cause) typedef int __VA_ARGS__;
#define CUPORT_ABSENT_VALUES(cause, ...) CUPORT_UNAVAILABLE(cause) extern const int __VA_ARGS__;
#ifdef __cplusplus
/* A function of the program's own by the same name is the better match. */
typedef int __cuport_any_function(...);
#define CUPORT_ABSENT_FUNCTIONS(cause, ...)                                                        \
  extern "C++" {                                                                                   \
  CUPORT_UNAVAILABLE(cause) __host__ __device__ __cuport_any_function __VA_ARGS__;                 \
  }
#else
typedef int __cuport_any_function();
#define CUPORT_ABSENT_FUNCTIONS(cause, ...)                                                        \
  CUPORT_UNAVAILABLE(cause) __cuport_any_function __VA_ARGS__;
#endif
#else
#define CUPORT_ABSENT_TYPES(cause, ...)
#define CUPORT_ABSENT_VALUES(cause, ...)
#define CUPORT_ABSENT_FUNCTIONS(cause, ...)
#endif
