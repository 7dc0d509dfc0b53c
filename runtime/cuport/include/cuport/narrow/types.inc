// The scalar and pair types of one 16-bit format. cuda_fp16.h and cuda_bf16.h define:
//
//   CUPORT_ONE, CUPORT_TWO         the types
//   CUPORT_WORD                    the format's word in the names of functions: half
//   CUPORT_SUFFIX                  the same for the device library's helpers: f16
//   CUPORT_FORMAT                  the layout
//   CUPORT_OTHER                   the scalar type of the other format
//   CUPORT_ATOMIC_CAPABILITY       of the first NVIDIA GPUs that add it atomically
//   CUPORT_NO_...                  set where the user has turned a part off

#define CUPORT_JOIN_EXPANDED(a, b, c) a##b##c
#define CUPORT_JOIN(a, b, c) CUPORT_JOIN_EXPANDED(a, b, c)
#define CUPORT_NAME(before, after) CUPORT_JOIN(before, CUPORT_WORD, after)
#define CUPORT_HELPER_NAME(before, after) CUPORT_JOIN(__cuport_##before, CUPORT_SUFFIX, after)
#define CUPORT_ONE_RAW CUPORT_JOIN(CUPORT_ONE, _raw, )
#define CUPORT_TWO_RAW CUPORT_JOIN(CUPORT_TWO, _raw, )
#define CUPORT_MEMBER __host__ __device__ CUPORT_INLINE

typedef struct __align__(2) {
  unsigned short x;
} CUPORT_ONE_RAW;
typedef struct __align__(4) {
  unsigned short x, y;
} CUPORT_TWO_RAW;

#ifdef __CUDA__
CUPORT_HELPER float CUPORT_HELPER_NAME(, _to_f32)(unsigned short);
CUPORT_HELPER float CUPORT_HELPER_NAME(, _operand)(unsigned short);
CUPORT_HELPER unsigned short CUPORT_HELPER_NAME(f32_to_, )(float);
#endif

struct CUPORT_OTHER;

struct __align__(2) CUPORT_ONE {
  CUPORT_ONE() = default;
  CUPORT_MEMBER constexpr CUPORT_ONE(const CUPORT_ONE_RAW &raw) : __x(raw.x) {}
  CUPORT_MEMBER operator CUPORT_ONE_RAW() const { return {__x}; }
  CUPORT_MEMBER operator CUPORT_ONE_RAW() const volatile { return {__x}; }
  CUPORT_MEMBER CUPORT_ONE &operator=(const CUPORT_ONE_RAW &raw) { return __x = raw.x, *this; }
  CUPORT_MEMBER volatile CUPORT_ONE &operator=(const CUPORT_ONE_RAW &raw) volatile {
    __x = raw.x;
    return *this;
  }
  CUPORT_MEMBER volatile CUPORT_ONE &operator=(const volatile CUPORT_ONE_RAW &raw) volatile {
    __x = raw.x;
    return *this;
  }

  template <class Number>
  CUPORT_HOST_DEVICE_FN CUPORT_ONE __round(Number x,
                                           __cuport::Rounding mode = __cuport::Rounding::Nearest) {
    const float sticky = __cuport::stickyFloat(x);
#ifdef __CUDA_ARCH__
    if (mode == __cuport::Rounding::Nearest)
      return CUPORT_ONE_RAW{CUPORT_HELPER_NAME(f32_to_, )(sticky)};
#endif
    return CUPORT_ONE_RAW{(unsigned short)CUPORT_FORMAT::round(mode, sticky)};
  }

  /// The same as __value, but what is computed from it is not subject to -ftz=true.
  CUPORT_MEMBER float __operand() const {
#ifdef __CUDA_ARCH__
    return CUPORT_HELPER_NAME(, _operand)(__x);
#else
    return __value();
#endif
  }
  CUPORT_MEMBER float __value() const {
#ifdef __CUDA_ARCH__
    return CUPORT_HELPER_NAME(, _to_f32)(__x);
#else
    return CUPORT_FORMAT::value(__x);
#endif
  }

#ifndef CUPORT_NO_CONVERSIONS
#define CUPORT_FROM(Number)                                                                        \
  CUPORT_MEMBER CUPORT_ONE(Number x) : __x(__round(x).__x) {}                                      \
  CUPORT_MEMBER CUPORT_ONE &operator=(Number x) { return __x = __round(x).__x, *this; }
#define CUPORT_TO(Integer)                                                                         \
  CUPORT_MEMBER operator Integer() const {                                                         \
    return __cuport::toInteger<Integer>(__cuport::Rounding::TowardZero, __value());                \
  }
#define CUPORT_BOTH_WAYS(Integer)                                                                  \
  CUPORT_FROM(Integer) CUPORT_FROM(unsigned Integer) CUPORT_TO(Integer) CUPORT_TO(unsigned Integer)
  CUPORT_FROM(float)
  CUPORT_FROM(double)
  CUPORT_BOTH_WAYS(short)
  CUPORT_BOTH_WAYS(int)
  CUPORT_BOTH_WAYS(long)
  CUPORT_BOTH_WAYS(long long)
  CUPORT_TO(char)
  CUPORT_TO(signed char)
  CUPORT_TO(unsigned char)
#undef CUPORT_BOTH_WAYS
#undef CUPORT_TO
#undef CUPORT_FROM
  CUPORT_MEMBER operator float() const { return __value(); }
  CUPORT_MEMBER constexpr operator bool() const { return (__x & 0x7fff) != 0; }
  template <class Other, typename __cuport::EnableIf<__is_same(Other, CUPORT_OTHER), int>::Type = 0>
  CUPORT_MEMBER explicit CUPORT_ONE(Other x) : __x(__round(x.__value()).__x) {}
#endif

  unsigned short __x;
};

struct __align__(4) CUPORT_TWO {
  CUPORT_TWO() = default;
  CUPORT_MEMBER constexpr CUPORT_TWO(const CUPORT_ONE &low, const CUPORT_ONE &high)
      : x(low), y(high) {}
  CUPORT_MEMBER CUPORT_TWO(const CUPORT_TWO_RAW &raw)
      : x(CUPORT_ONE_RAW{raw.x}), y(CUPORT_ONE_RAW{raw.y}) {}
  CUPORT_TWO(const CUPORT_TWO &) = default;
  /// One store of 32 bits, where the default would make two.
  CUPORT_MEMBER CUPORT_TWO &operator=(const CUPORT_TWO &other) {
    typedef unsigned __attribute__((may_alias)) Bits;
    return *(Bits *)this = *(const Bits *)&other, *this;
  }
  CUPORT_MEMBER operator CUPORT_TWO_RAW() const { return {x.__x, y.__x}; }

  CUPORT_ONE x, y;
};

#define CUPORT_DEFINE(Result, name, parameters, ...)                                               \
  CUPORT_HOST_DEVICE_FN Result name parameters { return __VA_ARGS__; }

#define CUPORT_INTEGER(Integer, name, suffix, mode)                                                \
  CUPORT_DEFINE(Integer, CUPORT_NAME(__, 2##name##suffix), (CUPORT_ONE x),                         \
                __cuport::toInteger<Integer>(mode, x.__value()))                                   \
  CUPORT_DEFINE(CUPORT_ONE, CUPORT_NAME(__##name##2, suffix), (Integer x),                         \
                CUPORT_ONE::__round(x, mode))
#define CUPORT_ROUNDED(suffix, mode)                                                               \
  CUPORT_DEFINE(CUPORT_ONE, CUPORT_NAME(__float2, suffix), (float x),                              \
                CUPORT_ONE::__round(x, mode))                                                      \
  CUPORT_INTEGER(short, short, suffix, mode)                                                       \
  CUPORT_INTEGER(unsigned short, ushort, suffix, mode)                                             \
  CUPORT_INTEGER(int, int, suffix, mode)                                                           \
  CUPORT_INTEGER(unsigned, uint, suffix, mode)                                                     \
  CUPORT_INTEGER(long long, ll, suffix, mode)                                                      \
  CUPORT_INTEGER(unsigned long long, ull, suffix, mode)
CUPORT_FOR_EACH_ROUNDING(CUPORT_ROUNDED)
#undef CUPORT_ROUNDED
#undef CUPORT_INTEGER

CUPORT_DEFINE(signed char, CUPORT_NAME(__, 2char_rz), (CUPORT_ONE x),
              __cuport::toInteger<signed char>(__cuport::Rounding::TowardZero, x.__value()))
CUPORT_DEFINE(unsigned char, CUPORT_NAME(__, 2uchar_rz), (CUPORT_ONE x),
              __cuport::toInteger<unsigned char>(__cuport::Rounding::TowardZero, x.__value()))
CUPORT_DEFINE(CUPORT_ONE, CUPORT_NAME(__float2, ), (float x), CUPORT_ONE::__round(x))
CUPORT_DEFINE(CUPORT_ONE, CUPORT_NAME(__double2, ), (double x), CUPORT_ONE::__round(x))
CUPORT_DEFINE(float, CUPORT_NAME(__, 2float), (CUPORT_ONE x), x.__value())
CUPORT_DEFINE(short, CUPORT_NAME(__, _as_short), (CUPORT_ONE x), (short)x.__x)
CUPORT_DEFINE(unsigned short, CUPORT_NAME(__, _as_ushort), (CUPORT_ONE x), x.__x)
CUPORT_DEFINE(CUPORT_ONE, CUPORT_NAME(__ushort_as_, ), (unsigned short x), CUPORT_ONE_RAW{x})
CUPORT_DEFINE(CUPORT_ONE, CUPORT_NAME(__short_as_, ), (short x), CUPORT_ONE_RAW{(unsigned short)x})

CUPORT_DEFINE(CUPORT_TWO, CUPORT_NAME(make_, 2), (CUPORT_ONE x, CUPORT_ONE y), {x, y})
CUPORT_DEFINE(CUPORT_TWO, CUPORT_NAME(__halves2, 2), (CUPORT_ONE x, CUPORT_ONE y), {x, y})
CUPORT_DEFINE(CUPORT_TWO, CUPORT_JOIN(CUPORT_NAME(__, 2), CUPORT_WORD, 2), (CUPORT_ONE x), {x, x})
CUPORT_DEFINE(CUPORT_TWO, CUPORT_NAME(__floats2, 2_rn), (float x, float y),
              {CUPORT_ONE::__round(x), CUPORT_ONE::__round(y)})
CUPORT_DEFINE(CUPORT_TWO, CUPORT_NAME(__float2, 2_rn), (float x),
              CUPORT_NAME(__floats2, 2_rn)(x, x))
CUPORT_DEFINE(CUPORT_TWO, CUPORT_NAME(__float22, 2_rn), (float2 a),
              CUPORT_NAME(__floats2, 2_rn)(a.x, a.y))
CUPORT_DEFINE(float2, CUPORT_NAME(__, 22float2), (CUPORT_TWO a), {a.x.__value(), a.y.__value()})
CUPORT_DEFINE(float, __low2float, (CUPORT_TWO a), a.x.__value())
CUPORT_DEFINE(float, __high2float, (CUPORT_TWO a), a.y.__value())
CUPORT_DEFINE(CUPORT_ONE, CUPORT_NAME(__low2, ), (CUPORT_TWO a), a.x)
CUPORT_DEFINE(CUPORT_ONE, CUPORT_NAME(__high2, ), (CUPORT_TWO a), a.y)
CUPORT_DEFINE(CUPORT_TWO, CUPORT_NAME(__low2, 2), (CUPORT_TWO a), {a.x, a.x})
CUPORT_DEFINE(CUPORT_TWO, CUPORT_NAME(__high2, 2), (CUPORT_TWO a), {a.y, a.y})
CUPORT_DEFINE(CUPORT_TWO, CUPORT_NAME(__lows2, 2), (CUPORT_TWO a, CUPORT_TWO b), {a.x, b.x})
CUPORT_DEFINE(CUPORT_TWO, CUPORT_NAME(__highs2, 2), (CUPORT_TWO a, CUPORT_TWO b), {a.y, b.y})
CUPORT_DEFINE(CUPORT_TWO, __lowhigh2highlow, (CUPORT_TWO a), {a.y, a.x})

#include "arithmetic.inc"
#ifdef __CUDA__
#include "device.inc"
#endif

#undef CUPORT_DEFINE
#undef CUPORT_MEMBER
#undef CUPORT_TWO_RAW
#undef CUPORT_ONE_RAW
#undef CUPORT_HELPER_NAME
#undef CUPORT_NAME
#undef CUPORT_JOIN
#undef CUPORT_JOIN_EXPANDED
#undef CUPORT_NO_PAIR_OPERATORS
#undef CUPORT_NO_OPERATORS
#undef CUPORT_NO_CONVERSIONS
#undef CUPORT_OTHER
#undef CUPORT_FORMAT
#undef CUPORT_SUFFIX
#undef CUPORT_ATOMIC_CAPABILITY
#undef CUPORT_WORD
#undef CUPORT_TWO
#undef CUPORT_ONE
