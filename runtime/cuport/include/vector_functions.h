/* make_float4 and its kin. */
#pragma once
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#define CUPORT_MAKE_VECTOR(V, parameters, ...)                                                     \
  static __inline__ __host__ __device__ V make_##V parameters {                                    \
    V vector = {__VA_ARGS__};                                                                      \
    return vector;                                                                                 \
  }

#define CUPORT_MAKE_VECTORS(name, T)                                                               \
  CUPORT_MAKE_VECTOR(name##1, (T x), x)                                                            \
  CUPORT_MAKE_VECTOR(name##2, (T x, T y), x, y)                                                    \
  CUPORT_MAKE_VECTOR(name##3, (T x, T y, T z), x, y, z)                                            \
  CUPORT_MAKE_VECTOR(name##4, (T x, T y, T z, T w), x, y, z, w)
CUPORT_VECTOR_FAMILIES(CUPORT_MAKE_VECTORS)
#undef CUPORT_MAKE_VECTORS

#define CUPORT_MAKE_VECTORS(name, T)                                                               \
  CUPORT_MAKE_VECTOR(name##4_16a, (T x, T y, T z, T w), x, y, z, w)                                \
  CUPORT_MAKE_VECTOR(name##4_32a, (T x, T y, T z, T w), x, y, z, w)
CUPORT_WIDE_VECTOR_FAMILIES(CUPORT_MAKE_VECTORS)
#undef CUPORT_MAKE_VECTORS
#undef CUPORT_MAKE_VECTOR
