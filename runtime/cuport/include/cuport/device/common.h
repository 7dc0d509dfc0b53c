// What the device headers are written with.
#pragma once
#pragma GCC system_header

#include "../../host_defines.h"

#define CUPORT_INLINE inline __attribute__((always_inline))
#define CUPORT_DEVICE_FN static __device__ CUPORT_INLINE
#define CUPORT_HOST_DEVICE_FN static __host__ __device__ CUPORT_INLINE
/// Declares a helper of the device library, which is written in OpenCL C.
#define CUPORT_HELPER extern "C" __device__ __attribute__((const, nothrow))

/// A compile error, if a kernel reaches the call. Both arguments must be literals.
extern "C" __device__ void __cuport_refuse(const char *message, const char *wayForward);

/// 90 for 9.0, where code may use NVIDIA's own instructions; zero elsewhere.
CUPORT_HELPER int __cuport_nvidia_capability();

namespace __cuport {

template <bool Condition, class Result> struct EnableIf {};
template <class Result> struct EnableIf<true, Result> {
  typedef Result Type;
};

template <class To, class From> CUPORT_HOST_DEVICE_FN constexpr To bitCast(const From &value) {
  return __builtin_bit_cast(To, value);
}

enum class Rounding { Nearest, TowardZero, Up, Down };

} // namespace __cuport

/// Expands `X(suffix, mode)` for each of CUDA's rounding suffixes.
#define CUPORT_FOR_EACH_ROUNDING(X)                                                                \
  X(_rn, __cuport::Rounding::Nearest)                                                              \
  X(_rz, __cuport::Rounding::TowardZero)                                                           \
  X(_ru, __cuport::Rounding::Up)                                                                   \
  X(_rd, __cuport::Rounding::Down)

// nvcc hands host code a placeholder for a device lambda, and these tell libraries to beware of it.
// Clang hands over the lambda itself.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

// Boost 1.74 uses none of Clang's type traits in CUDA files, and its stand-in for this one fails on
// the incomplete types that boost::optional asks about.
#define BOOST_IS_BASE_OF(T, U) (__is_base_of(T, U) && !is_same<T, U>::value)
