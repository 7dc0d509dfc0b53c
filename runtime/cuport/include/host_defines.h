/* CUDA's keywords: attributes in Clang's CUDA mode, and nothing for a plain C or C++ compiler. */
#pragma once
#define __HOST_DEFINES_H__

#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
/* Clang has managed variables only for HIP. The section tells the translator which ones the
 * runtime must keep equal to their host copies. */
#define __managed__ __attribute__((device, section("cuport_managed")))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...) _Pragma("GCC error \"cuport has no thread block clusters\"")
#else
#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#ifndef __global__
#define __global__
#endif
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif

#ifndef __forceinline__
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif
#define __align__(n) __attribute__((aligned(n)))
#define __builtin_align__(n) __align__(n)
#define __no_return__ __attribute__((noreturn))
#define __grid_constant__
#define __maxnreg__(n)
#define __inline_hint__
#define __nv_pure__
#define __device_builtin__
#define __cudart_builtin__

#define CUDARTAPI
#define CUDART_CB

/* For the functions of the runtime that kernels may call as well. */
#if defined(__CUDA__) && defined(__CUDACC_RDC__)
#define CUPORT_ALSO_ON_DEVICE __host__ __device__
#else
#define CUPORT_ALSO_ON_DEVICE
#endif

#ifdef __cplusplus
#define CUPORT_DEFAULT(value) = value
#define CUPORT_BEGIN_C extern "C" {
#define CUPORT_END_C }
#else
#define CUPORT_DEFAULT(value)
#define CUPORT_BEGIN_C
#define CUPORT_END_C
#endif
