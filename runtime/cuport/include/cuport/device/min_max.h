// CUDA's global min and max, which host code has too.
#pragma once
#pragma clang system_header

#include "common.h"

#define CUPORT_PAIR(prefix, Result, Left, Right, smaller, larger)                                  \
  CUPORT_HOST_DEVICE_FN Result prefix##min(Left x, Right y) {                                      \
    return smaller((Result)x, (Result)y);                                                          \
  }                                                                                                \
  CUPORT_HOST_DEVICE_FN Result prefix##max(Left x, Right y) { return larger((Result)x, (Result)y); }
#define CUPORT_INTEGER_PAIR(prefix, Result, Left, Right)                                           \
  CUPORT_PAIR(prefix, Result, Left, Right, __builtin_elementwise_min, __builtin_elementwise_max)
#define CUPORT_INTEGERS(Type)                                                                      \
  CUPORT_INTEGER_PAIR(, Type, Type, Type)                                                          \
  CUPORT_INTEGER_PAIR(, unsigned Type, unsigned Type, unsigned Type)                               \
  CUPORT_INTEGER_PAIR(, unsigned Type, Type, unsigned Type)                                        \
  CUPORT_INTEGER_PAIR(, unsigned Type, unsigned Type, Type)
CUPORT_INTEGERS(int)
CUPORT_INTEGERS(long)
CUPORT_INTEGERS(long long)
CUPORT_INTEGER_PAIR(u, unsigned, unsigned, unsigned)
CUPORT_INTEGER_PAIR(ll, long long, long long, long long)
CUPORT_INTEGER_PAIR(ull, unsigned long long, unsigned long long, unsigned long long)
CUPORT_PAIR(, float, float, float, __builtin_fminf, __builtin_fmaxf)
CUPORT_PAIR(, double, double, double, __builtin_fmin, __builtin_fmax)
CUPORT_PAIR(, double, float, double, __builtin_fmin, __builtin_fmax)
CUPORT_PAIR(, double, double, float, __builtin_fmin, __builtin_fmax)
#undef CUPORT_INTEGERS
#undef CUPORT_INTEGER_PAIR
#undef CUPORT_PAIR
