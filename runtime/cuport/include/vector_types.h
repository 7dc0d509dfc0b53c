/* CUDA's short vectors and dim3, with CUDA's sizes and alignments. */
#pragma once
#define __VECTOR_TYPES_H__

#include "host_defines.h"

/* clang-format off */
/* Calls X(name, element type) for each family of vectors. */
#define CUPORT_WIDE_VECTOR_FAMILIES(X) \
  X(long, long) X(ulong, unsigned long) X(longlong, long long) X(ulonglong, unsigned long long) \
  X(double, double)
#define CUPORT_VECTOR_FAMILIES(X) \
  X(char, signed char) X(uchar, unsigned char) X(short, short) X(ushort, unsigned short) \
  X(int, int) X(uint, unsigned int) X(float, float) CUPORT_WIDE_VECTOR_FAMILIES(X)

#define CUPORT_DECLARE_VECTORS(name, T) \
  typedef struct name##1 { T x; } name##1; \
  typedef struct __align__(2 * sizeof(T)) name##2 { T x, y; } name##2; \
  typedef struct name##3 { T x, y, z; } name##3; \
  typedef struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; } name##4;
CUPORT_VECTOR_FAMILIES(CUPORT_DECLARE_VECTORS)
#undef CUPORT_DECLARE_VECTORS

#define CUPORT_DECLARE_VECTORS(name, T) \
  typedef struct __align__(16) name##4_16a { T x, y, z, w; } name##4_16a; \
  typedef struct __align__(32) name##4_32a { T x, y, z, w; } name##4_32a;
CUPORT_WIDE_VECTOR_FAMILIES(CUPORT_DECLARE_VECTORS)
#undef CUPORT_DECLARE_VECTORS
/* clang-format on */

#if defined(__cplusplus) && __cplusplus >= 201103L
#define CUPORT_CONSTEXPR constexpr
#else
#define CUPORT_CONSTEXPR
#endif

typedef struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
  __host__ __device__ CUPORT_CONSTEXPR dim3(unsigned int width = 1, unsigned int height = 1,
                                            unsigned int depth = 1)
      : x(width), y(height), z(depth) {}
  __host__ __device__ CUPORT_CONSTEXPR dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
#if __cplusplus >= 201103L
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
#endif
} dim3;
