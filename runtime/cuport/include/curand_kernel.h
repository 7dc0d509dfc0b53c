/* cuRAND in device code: the XORWOW, Philox, MRG32k3a and Sobol generators, and distributions on
 * them. */
#pragma once
#pragma GCC system_header
#define CURAND_KERNEL_H_

#include "cuport/absent.h"
#include "cuport/erf_inverse.h"
#include "cuport/random/generators.h"
#include "cuport/random/mrg32k3a.h"
#include "cuport/random/sobol.h"
#include "curand.h"

#include <math.h>

// 2 to the power of -bits. Before C++17 there are no hexadecimal floats.
#define CUPORT_UNIT(Real, bits) ((Real)1 / (1ull << bits))

// Uniform values lie in (0, 1].
CUPORT_HOST_DEVICE_FN float _curand_uniform(unsigned x) {
  return x * CUPORT_UNIT(float, 32) + CUPORT_UNIT(float, 33);
}
CUPORT_HOST_DEVICE_FN double _curand_uniform_double(unsigned x) {
  return x * CUPORT_UNIT(double, 32) + CUPORT_UNIT(double, 32);
}
CUPORT_HOST_DEVICE_FN double _curand_uniform_double_hq(unsigned x, unsigned y) {
  return (x ^ (unsigned long long)y << 21) * CUPORT_UNIT(double, 53) + CUPORT_UNIT(double, 54);
}

namespace __cuport {

CUPORT_HOST_DEVICE_FN float2 boxMuller(float uniform, float angle) {
  const float radius = sqrtf(-2 * logf(uniform));
#ifdef __CUDA_ARCH__
  return {__sinf(angle) * radius, __cosf(angle) * radius};
#else
  return {sinf(angle) * radius, cosf(angle) * radius};
#endif
}

CUPORT_HOST_DEVICE_FN double2 boxMuller(double uniform, double halfTurns) {
  const double radius = sqrt(-2 * log(uniform));
#ifdef __CUDA_ARCH__
  return {sinpi(halfTurns) * radius, cospi(halfTurns) * radius};
#else
  return {sin(halfTurns * M_PI) * radius, cos(halfTurns * M_PI) * radius};
#endif
}

CUPORT_HOST_DEVICE_FN float2 boxMuller(unsigned x, unsigned y) {
  const float turn = CUPORT_UNIT(float, 32) * 6.2831855f;
  return boxMuller(_curand_uniform(x), y * turn + turn / 2);
}

CUPORT_HOST_DEVICE_FN double2 boxMuller(uint4 bits) {
  return boxMuller(_curand_uniform_double_hq(bits.x, bits.y),
                   2 * _curand_uniform_double_hq(bits.z, bits.w));
}

#ifndef __CUDA__
static inline double erfcinv(double x) { return hostErfInverse(1.0L - x, x); }
#endif

/// The point of the normal distribution below which this share of it lies. A quasirandom value must
/// give one normal value of its own. The nearer tail is the one computed.
template <class Real, class Word> CUPORT_HOST_DEVICE_FN Real normalBelow(Word share) {
  constexpr int kBits = 8 * sizeof(Word), kKept = sizeof(Real) == 8 && kBits == 64 ? 53 : 32;
  const Word kept = share >> (kBits - kKept), half = Word(1) << (kKept - 1);
  const Real unit = Real(1) / half,
             tail = (kept > half ? 2 * half - 1 - kept : kept) * unit + unit / 2;
  return Real(kept > half ? M_SQRT2 : -M_SQRT2) * erfcinv(tail);
}

/// Normal values come in pairs, of which the state keeps the second for the next call.
template <class Real, class Draw>
CUPORT_HOST_DEVICE_FN Real oneOfPair(int &flag, Real &spare, Draw draw) {
  flag = !flag;
  if (!flag) return spare;
  const auto pair = draw();
  spare = pair.y;
  return pair.x;
}

} // namespace __cuport

#define CUPORT_DRAW(Result, name, ...)                                                             \
  template <class State> CUPORT_HOST_DEVICE_FN Result name(State *state, ##__VA_ARGS__)
#define CUPORT_DRAW_PHILOX(Result, name, ...)                                                      \
  CUPORT_HOST_DEVICE_FN Result name(curandStatePhilox4_32_10 *state, ##__VA_ARGS__)

CUPORT_DRAW(float, curand_uniform) { return _curand_uniform(curand(state)); }

CUPORT_DRAW(double, curand_uniform_double) {
  const unsigned first = curand(state);
  return _curand_uniform_double_hq(first, curand(state));
}
CUPORT_DRAW_PHILOX(double, curand_uniform_double) { return _curand_uniform_double(curand(state)); }

CUPORT_DRAW_PHILOX(float4, curand_uniform4) {
  const uint4 x = curand4(state);
  return {_curand_uniform(x.x), _curand_uniform(x.y), _curand_uniform(x.z), _curand_uniform(x.w)};
}

CUPORT_DRAW_PHILOX(double2, curand_uniform2_double) {
  const uint4 x = curand4(state);
  return {_curand_uniform_double_hq(x.x, x.y), _curand_uniform_double_hq(x.z, x.w)};
}

CUPORT_DRAW_PHILOX(double4, curand_uniform4_double) {
  const double2 first = curand_uniform2_double(state), second = curand_uniform2_double(state);
  return {first.x, first.y, second.x, second.y};
}

CUPORT_DRAW(float2, curand_normal2) {
  const unsigned first = curand(state);
  return __cuport::boxMuller(first, curand(state));
}

CUPORT_DRAW(double2, curand_normal2_double) {
  return __cuport::boxMuller(uint4{curand(state), curand(state), curand(state), curand(state)});
}
CUPORT_DRAW_PHILOX(double2, curand_normal2_double) { return __cuport::boxMuller(curand4(state)); }

CUPORT_DRAW_PHILOX(float4, curand_normal4) {
  const uint4 x = curand4(state);
  const float2 first = __cuport::boxMuller(x.x, x.y), second = __cuport::boxMuller(x.z, x.w);
  return {first.x, first.y, second.x, second.y};
}

CUPORT_DRAW_PHILOX(double4, curand_normal4_double) {
  const double2 first = curand_normal2_double(state), second = curand_normal2_double(state);
  return {first.x, first.y, second.x, second.y};
}

CUPORT_DRAW(float, curand_normal) {
  return __cuport::oneOfPair(state->boxmuller_flag, state->boxmuller_extra,
                             [&] { return curand_normal2(state); });
}

CUPORT_DRAW(double, curand_normal_double) {
  return __cuport::oneOfPair(state->boxmuller_flag_double, state->boxmuller_extra_double,
                             [&] { return curand_normal2_double(state); });
}

CUPORT_HOST_DEVICE_FN double curand_uniform_double(curandStateMRG32k3a *state) {
  return __cuport::next(state) * 2.3283065498378288e-10;
}
CUPORT_HOST_DEVICE_FN float curand_uniform(curandStateMRG32k3a *state) {
  return float(curand_uniform_double(state));
}
CUPORT_HOST_DEVICE_FN float2 curand_normal2(curandStateMRG32k3a *state) {
  const float first = curand_uniform(state);
  return __cuport::boxMuller(first, curand_uniform(state) * 6.2831855f);
}
CUPORT_HOST_DEVICE_FN double2 curand_normal2_double(curandStateMRG32k3a *state) {
  const double first = curand_uniform_double(state);
  return __cuport::boxMuller(first, 2 * curand_uniform_double(state));
}

#define CUPORT_QUASI(State, bits, uniformDouble)                                                   \
  CUPORT_HOST_DEVICE_FN float curand_uniform(State *state) {                                       \
    return _curand_uniform(unsigned(curand(state) >> (bits - 32)));                                \
  }                                                                                                \
  CUPORT_HOST_DEVICE_FN double curand_uniform_double(State *state) { return uniformDouble; }       \
  CUPORT_HOST_DEVICE_FN float curand_normal(State *state) {                                        \
    return __cuport::normalBelow<float>(curand(state));                                            \
  }                                                                                                \
  CUPORT_HOST_DEVICE_FN double curand_normal_double(State *state) {                                \
    return __cuport::normalBelow<double>(curand(state));                                           \
  }
CUPORT_QUASI(curandStateSobol32, 32, _curand_uniform_double(curand(state)))
CUPORT_QUASI(curandStateScrambledSobol32, 32, _curand_uniform_double(curand(state)))
CUPORT_QUASI(curandStateSobol64, 64,
             (curand(state) >> 11) * CUPORT_UNIT(double, 53) + CUPORT_UNIT(double, 54))
CUPORT_QUASI(curandStateScrambledSobol64, 64,
             (curand(state) >> 11) * CUPORT_UNIT(double, 53) + CUPORT_UNIT(double, 54))
#undef CUPORT_QUASI

CUPORT_DRAW(unsigned, curand_poisson, double) {
  static_assert(!sizeof(State *),
                "cuport has no curand_poisson: its values rest on NVIDIA's own approximations");
}

CUPORT_ABSENT_FUNCTIONS("has no Poisson or discrete distribution", curand_poisson4, curand_discrete,
                        curand_discrete4)
CUPORT_ABSENT_TYPES("has no MTGP32 generator", curandStateMtgp32, curandStateMtgp32_t,
                    mtgp32_params_fast_t, mtgp32_kernel_params, mtgp32_kernel_params_t)

#define CUPORT_LOG_NORMAL(Real, suffix, exp)                                                       \
  CUPORT_DRAW(Real, curand_log_normal##suffix, Real mean, Real deviation) {                        \
    return exp(mean + deviation * curand_normal##suffix(state));                                   \
  }                                                                                                \
  CUPORT_DRAW(Real##2, curand_log_normal2##suffix, Real mean, Real deviation) {                    \
    const Real##2 n = curand_normal2##suffix(state);                                               \
    return {exp(mean + deviation * n.x), exp(mean + deviation * n.y)};                             \
  }                                                                                                \
  CUPORT_DRAW_PHILOX(Real##4, curand_log_normal4##suffix, Real mean, Real deviation) {             \
    const Real##4 n = curand_normal4##suffix(state);                                               \
    return {exp(mean + deviation * n.x), exp(mean + deviation * n.y), exp(mean + deviation * n.z), \
            exp(mean + deviation * n.w)};                                                          \
  }
CUPORT_LOG_NORMAL(float, , expf)
CUPORT_LOG_NORMAL(double, _double, exp)

#undef CUPORT_LOG_NORMAL
#undef CUPORT_DRAW_PHILOX
#undef CUPORT_DRAW
