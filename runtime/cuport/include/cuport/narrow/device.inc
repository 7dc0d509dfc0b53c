// The functions of one 16-bit format that only device code has; a part of types.inc.

#define CUPORT_MATH(name, value)                                                                   \
  CUPORT_DEVICE_FN CUPORT_ONE h##name(CUPORT_ONE a) {                                              \
    const float x = a.__operand();                                                                 \
    return CUPORT_ONE::__round(value);                                                             \
  }                                                                                                \
  CUPORT_DEVICE_FN CUPORT_TWO h2##name(CUPORT_TWO a) { return {h##name(a.x), h##name(a.y)}; }
CUPORT_MATH(ceil, ceilf(x))
CUPORT_MATH(floor, floorf(x))
CUPORT_MATH(rint, rintf(x))
CUPORT_MATH(trunc, truncf(x))
CUPORT_MATH(sqrt, sqrtf(x))
CUPORT_MATH(rsqrt, rsqrtf(x))
CUPORT_MATH(rcp, 1 / x)
CUPORT_MATH(exp, __cuport_exp_f32(x))
CUPORT_MATH(exp2, __cuport_exp2_f32(x))
CUPORT_MATH(exp10, __cuport_exp10_f32(x))
CUPORT_MATH(log, __cuport_log_f32(x))
CUPORT_MATH(log2, __cuport_log2_f32(x))
CUPORT_MATH(log10, __cuport_log10_f32(x))
CUPORT_MATH(sin, __cuport_sin_f32(x))
CUPORT_MATH(cos, __cuport_cos_f32(x))
CUPORT_MATH(tanh, __cuport_tanh_f32(x))
CUPORT_MATH(tanh_approx, __tanhf(x))
#undef CUPORT_MATH

#define CUPORT_SHUFFLE(name, Lane)                                                                 \
  CUPORT_DEVICE_FN CUPORT_TWO name(unsigned mask, CUPORT_TWO value, Lane lane, int width = 32) {   \
    return __cuport::copyBits<CUPORT_TWO>(                                                         \
        name(mask, __cuport::copyBits<unsigned>(value), lane, width));                             \
  }                                                                                                \
  CUPORT_DEVICE_FN CUPORT_ONE name(unsigned mask, CUPORT_ONE value, Lane lane, int width = 32) {   \
    return CUPORT_ONE_RAW{(unsigned short)name(mask, (unsigned)value.__x, lane, width)};           \
  }
CUPORT_SHUFFLE(__shfl_sync, int)
CUPORT_SHUFFLE(__shfl_up_sync, unsigned)
CUPORT_SHUFFLE(__shfl_down_sync, unsigned)
CUPORT_SHUFFLE(__shfl_xor_sync, int)
#undef CUPORT_SHUFFLE

// Swaps are slow where many threads meet. --check sees only them.
#ifdef __CUPORT_CHECK__
#define CUPORT_ADDS_NATIVELY(address) false
#else
#define CUPORT_ADDS_NATIVELY(address)                                                              \
  (__cuport_nvidia_capability() >= CUPORT_ATOMIC_CAPABILITY && __isGlobal(address))
#endif
// Templates, so that a program's own versions for older devices win.
#define CUPORT_ATOMIC_ADD(Type, Bits, add, width)                                                  \
  extern "C" __device__ Bits CUPORT_HELPER_NAME(native_add_, width)(size_t, Bits) noexcept;        \
  template <int = 0> CUPORT_DEVICE_FN Type atomicAdd(Type *address, Type value) {                  \
    if (CUPORT_ADDS_NATIVELY(address))                                                             \
      return __cuport::copyBits<Type>(CUPORT_HELPER_NAME(native_add_, width)(                      \
          (size_t)address, __cuport::copyBits<Bits>(value)));                                      \
    for (Bits old = *(Bits *)address;;) {                                                          \
      const Type before = __cuport::copyBits<Type>(old);                                           \
      const Bits expected = old;                                                                   \
      old = atomicCAS((Bits *)address, expected, __cuport::copyBits<Bits>(add(before, value)));    \
      if (old == expected) return before;                                                          \
    }                                                                                              \
  }
CUPORT_ATOMIC_ADD(CUPORT_ONE, unsigned short, __hadd_rn, )
CUPORT_ATOMIC_ADD(CUPORT_TWO, unsigned, __hadd2_rn, x2)
#undef CUPORT_ADDS_NATIVELY
#undef CUPORT_ATOMIC_ADD
