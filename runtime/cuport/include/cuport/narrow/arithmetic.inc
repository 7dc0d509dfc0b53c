// Arithmetic and comparisons of one 16-bit format; a part of types.inc. Float has more than twice
// their precision, so a sum, product or quotient may be rounded twice.

#define CUPORT_ON_PAIRS_1(pairName, name)                                                          \
  CUPORT_DEFINE(CUPORT_TWO, pairName, (CUPORT_TWO a), {name(a.x), name(a.y)})
#define CUPORT_ON_PAIRS_2(pairName, name)                                                          \
  CUPORT_DEFINE(CUPORT_TWO, pairName, (CUPORT_TWO a, CUPORT_TWO b),                                \
                {name(a.x, b.x), name(a.y, b.y)})
#define CUPORT_FROM_BITS(bits) CUPORT_ONE(CUPORT_ONE_RAW{(unsigned short)(bits)})

CUPORT_DEFINE(bool, __hisnan, (CUPORT_ONE a), (a.__x & 0x7fffu) > CUPORT_FORMAT::kInfinity)
CUPORT_DEFINE(int, __hisinf, (CUPORT_ONE a),
              (a.__x & 0x7fffu) != CUPORT_FORMAT::kInfinity ? 0
              : a.__x & 0x8000                              ? -1
                                                            : 1)
CUPORT_DEFINE(CUPORT_ONE, __hneg, (CUPORT_ONE a), CUPORT_FROM_BITS(a.__x ^ 0x8000))
CUPORT_DEFINE(CUPORT_ONE, __habs, (CUPORT_ONE a), CUPORT_FROM_BITS(a.__x & 0x7fff))
CUPORT_ON_PAIRS_1(__habs2, __habs)
CUPORT_DEFINE(CUPORT_TWO, __hneg2, (CUPORT_TWO a),
              __cuport::copyBits<CUPORT_TWO>(__cuport::copyBits<unsigned>(a) ^ 0x80008000))

#ifdef __CUDA_ARCH__
#define CUPORT_BITS(Bits, a) __cuport::copyBits<Bits>(a)
#define CUPORT_BY_HELPERS(Type, Bits, width, two)                                                  \
  CUPORT_HELPER Bits CUPORT_HELPER_NAME(add_, width)(Bits, Bits);                                  \
  CUPORT_HELPER Bits CUPORT_HELPER_NAME(multiply_, width)(Bits, Bits);                             \
  CUPORT_HELPER Bits CUPORT_HELPER_NAME(fma_, width)(Bits, Bits, Bits);                            \
  CUPORT_DEFINE(Type, __hadd##two, (Type a, Type b),                                               \
                CUPORT_BITS(Type, CUPORT_HELPER_NAME(add_, width)(CUPORT_BITS(Bits, a),            \
                                                                  CUPORT_BITS(Bits, b))))          \
  CUPORT_DEFINE(Type, __hfusable##two, (Type a, Type b),                                           \
                CUPORT_BITS(Type, CUPORT_HELPER_NAME(multiply_, width)(CUPORT_BITS(Bits, a),       \
                                                                       CUPORT_BITS(Bits, b))))     \
  CUPORT_DEFINE(Type, __hfma##two, (Type a, Type b, Type c),                                       \
                CUPORT_BITS(Type, CUPORT_HELPER_NAME(fma_, width)(CUPORT_BITS(Bits, a),            \
                                                                  CUPORT_BITS(Bits, b),            \
                                                                  CUPORT_BITS(Bits, c))))
CUPORT_BY_HELPERS(CUPORT_ONE, unsigned short, , )
CUPORT_BY_HELPERS(CUPORT_TWO, unsigned, x2, 2)
#undef CUPORT_BY_HELPERS
#undef CUPORT_BITS
#else
CUPORT_DEFINE(CUPORT_ONE, __hadd, (CUPORT_ONE a, CUPORT_ONE b),
              CUPORT_ONE::__round(a.__value() + b.__value()))
CUPORT_DEFINE(CUPORT_ONE, __hfusable, (CUPORT_ONE a, CUPORT_ONE b),
              CUPORT_ONE::__round(a.__value() * b.__value()))
CUPORT_DEFINE(CUPORT_ONE, __hfma, (CUPORT_ONE a, CUPORT_ONE b, CUPORT_ONE c),
              CUPORT_ONE::__round(__cuport::stickySum((double)a.__value() * b.__value(),
                                                      c.__value())))
CUPORT_ON_PAIRS_2(__hadd2, __hadd)
CUPORT_ON_PAIRS_2(__hfusable2, __hfusable)
CUPORT_DEFINE(CUPORT_TWO, __hfma2, (CUPORT_TWO a, CUPORT_TWO b, CUPORT_TWO c),
              {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)})
#endif

CUPORT_DEFINE(CUPORT_ONE, __hdiv, (CUPORT_ONE a, CUPORT_ONE b),
              CUPORT_ONE::__round(a.__operand() / b.__operand()))
CUPORT_ON_PAIRS_2(__h2div, __hdiv)
CUPORT_DEFINE(CUPORT_ONE, __hsaturate, (CUPORT_ONE a),
              CUPORT_FROM_BITS(a.__x > CUPORT_FORMAT::kInfinity ? 0
                               : a.__x > CUPORT_FORMAT::kOne    ? CUPORT_FORMAT::kOne
                                                                : a.__x))
CUPORT_DEFINE(CUPORT_ONE, __hrelu, (CUPORT_ONE a), CUPORT_FROM_BITS(a.__x & 0x8000 ? 0 : a.__x))
CUPORT_ON_PAIRS_1(__hsaturate2, __hsaturate)
CUPORT_ON_PAIRS_1(__hrelu2, __hrelu)

// The translator fuses a product with the sums that use it. The _rn forms are fused operations
// already, which keeps them out of that.
#ifdef __CUPORT_NO_FMAD__
#define CUPORT_PRODUCT(two) __hmul##two##_rn
#else
#define CUPORT_PRODUCT(two) __hfusable##two
#endif
#define CUPORT_DERIVED(Type, Bits, two)                                                            \
  CUPORT_DEFINE(                                                                                   \
      Type, __hadd##two##_rn, (Type a, Type b),                                                    \
      __hfma##two(a, __cuport::copyBits<Type>((Bits)(CUPORT_FORMAT::kOne * 0x10001)), b))          \
  CUPORT_DEFINE(Type, __hmul##two##_rn, (Type a, Type b),                                          \
                __hfma##two(a, b, __cuport::copyBits<Type>((Bits)0x80008000)))                     \
  CUPORT_DEFINE(Type, __hmul##two, (Type a, Type b), CUPORT_PRODUCT(two)(a, b))                    \
  CUPORT_DEFINE(Type, __hsub##two, (Type a, Type b), __hadd##two(a, __hneg##two(b)))               \
  CUPORT_DEFINE(Type, __hsub##two##_rn, (Type a, Type b), __hadd##two##_rn(a, __hneg##two(b)))     \
  CUPORT_DEFINE(Type, __hadd##two##_sat, (Type a, Type b), __hsaturate##two(__hadd##two(a, b)))    \
  CUPORT_DEFINE(Type, __hsub##two##_sat, (Type a, Type b), __hsaturate##two(__hsub##two(a, b)))    \
  CUPORT_DEFINE(Type, __hmul##two##_sat, (Type a, Type b), __hsaturate##two(__hmul##two(a, b)))    \
  CUPORT_DEFINE(Type, __hfma##two##_sat, (Type a, Type b, Type c),                                 \
                __hsaturate##two(__hfma##two(a, b, c)))                                            \
  CUPORT_DEFINE(Type, __hfma##two##_relu, (Type a, Type b, Type c),                                \
                __hrelu##two(__hfma##two(a, b, c)))
CUPORT_DERIVED(CUPORT_ONE, unsigned short, )
CUPORT_DERIVED(CUPORT_TWO, unsigned, 2)
#undef CUPORT_DERIVED
#undef CUPORT_PRODUCT

CUPORT_DEFINE(CUPORT_TWO, __hcmadd, (CUPORT_TWO a, CUPORT_TWO b, CUPORT_TWO c),
              {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)),
               __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))})

#define CUPORT_TRUTH(condition) CUPORT_FROM_BITS((condition) ? CUPORT_FORMAT::kOne : 0)
#define CUPORT_COMPARISON(name, condition)                                                         \
  CUPORT_HOST_DEVICE_FN bool __h##name(CUPORT_ONE a, CUPORT_ONE b) {                               \
    const float x = a.__operand(), y = b.__operand();                                              \
    return condition;                                                                              \
  }                                                                                                \
  CUPORT_DEFINE(bool, __hb##name##2, (CUPORT_TWO a, CUPORT_TWO b),                                 \
                __h##name(a.x, b.x) && __h##name(a.y, b.y))                                        \
  CUPORT_DEFINE(CUPORT_TWO, __h##name##2, (CUPORT_TWO a, CUPORT_TWO b),                            \
                {CUPORT_TRUTH(__h##name(a.x, b.x)), CUPORT_TRUTH(__h##name(a.y, b.y))})            \
  CUPORT_DEFINE(unsigned, __h##name##2_mask, (CUPORT_TWO a, CUPORT_TWO b),                         \
                __h##name(a.x, b.x) * 0xffffu | __h##name(a.y, b.y) * 0xffff0000u)
CUPORT_COMPARISON(eq, x == y)
CUPORT_COMPARISON(ne, x<y || x> y)
CUPORT_COMPARISON(lt, x < y)
CUPORT_COMPARISON(le, x <= y)
CUPORT_COMPARISON(gt, x > y)
CUPORT_COMPARISON(ge, x >= y)
CUPORT_COMPARISON(equ, !(x < y || x > y))
CUPORT_COMPARISON(neu, x != y)
CUPORT_COMPARISON(ltu, !(x >= y))
CUPORT_COMPARISON(leu, !(x > y))
CUPORT_COMPARISON(gtu, !(x <= y))
CUPORT_COMPARISON(geu, !(x < y))
CUPORT_DEFINE(CUPORT_TWO, __hisnan2, (CUPORT_TWO a), __hneu2(a, a))
#undef CUPORT_COMPARISON
#undef CUPORT_TRUTH

#ifdef __CUDA_ARCH__
#define CUPORT_NATIVELY(Type, Bits, name, helper, width, portable)                                 \
  CUPORT_HELPER Bits CUPORT_HELPER_NAME(helper, width)(Bits, Bits);                                \
  CUPORT_DEFINE(Type, name, (Type a, Type b),                                                      \
                __cuport_nvidia_capability() < 80                                                  \
                    ? portable                                                                     \
                    : __cuport::copyBits<Type>(CUPORT_HELPER_NAME(helper, width)(                  \
                          __cuport::copyBits<Bits>(a), __cuport::copyBits<Bits>(b))))
#else
#define CUPORT_NATIVELY(Type, Bits, name, helper, width, portable)                                 \
  CUPORT_DEFINE(Type, name, (Type a, Type b), portable)
#endif

// `tie` picks between equal values, so that -0 counts as below +0.
#define CUPORT_EXTREME(name, helper, isBetter, tie)                                                \
  CUPORT_DEFINE(CUPORT_ONE, name##_portably, (CUPORT_ONE a, CUPORT_ONE b),                         \
                CUPORT_FROM_BITS(__hisnan(a)      ? (__hisnan(b) ? 0x7fff : b.__x)                 \
                                 : __heq(a, b)    ? a.__x tie b.__x                                \
                                 : isBetter(b, a) ? b.__x                                          \
                                                  : a.__x))                                        \
  CUPORT_ON_PAIRS_2(name##2_portably, name##_portably)                                             \
  CUPORT_NATIVELY(CUPORT_ONE, unsigned short, name, helper, , name##_portably(a, b))               \
  CUPORT_NATIVELY(CUPORT_TWO, unsigned, name##2, helper, x2, name##2_portably(a, b))               \
  CUPORT_DEFINE(CUPORT_ONE, name##_nan, (CUPORT_ONE a, CUPORT_ONE b),                              \
                CUPORT_FROM_BITS(__hisnan(a) || __hisnan(b) ? 0x7fff : name(a, b).__x))            \
  CUPORT_ON_PAIRS_2(name##2_nan, name##_nan)
CUPORT_EXTREME(__hmax, native_max_, __hgt, &)
CUPORT_EXTREME(__hmin, native_min_, __hlt, |)
#undef CUPORT_EXTREME
#undef CUPORT_NATIVELY

// The operators are not static, as templates in other files must find the same ones.
#define CUPORT_OPERATOR(Type, symbol, name)                                                        \
  CUPORT_MEMBER Type operator symbol(const Type &a, const Type &b) { return name(a, b); }          \
  CUPORT_MEMBER Type &operator symbol##=(Type & a, const Type & b) { return a = name(a, b); }
#define CUPORT_RELATION(Type, symbol, name)                                                        \
  CUPORT_MEMBER bool operator symbol(const Type &a, const Type &b) { return name(a, b); }
#define CUPORT_STEP(Type, Bits, symbol, name)                                                      \
  CUPORT_MEMBER Type &operator symbol(Type & a) {                                                  \
    return a = name(a, __cuport::copyBits<Type>((Bits)(CUPORT_FORMAT::kOne * 0x10001)));           \
  }                                                                                                \
  CUPORT_MEMBER Type operator symbol(Type &a, int) {                                               \
    const Type old = a;                                                                            \
    return symbol a, old;                                                                          \
  }
#define CUPORT_OPERATORS(Type, Bits, two, both)                                                    \
  CUPORT_OPERATOR(Type, +, __hadd##two)                                                            \
  CUPORT_OPERATOR(Type, -, __hsub##two)                                                            \
  CUPORT_OPERATOR(Type, *, __hmul##two)                                                            \
  CUPORT_OPERATOR(Type, /, __h##two##div)                                                          \
  CUPORT_STEP(Type, Bits, ++, __hadd##two)                                                         \
  CUPORT_STEP(Type, Bits, --, __hsub##two)                                                         \
  CUPORT_MEMBER Type operator+(const Type &a) { return a; }                                        \
  CUPORT_MEMBER Type operator-(const Type &a) { return __hneg##two(a); }                           \
  CUPORT_RELATION(Type, ==, __h##both##eq##two)                                                    \
  CUPORT_RELATION(Type, !=, __h##both##neu##two)                                                   \
  CUPORT_RELATION(Type, <, __h##both##lt##two)                                                     \
  CUPORT_RELATION(Type, <=, __h##both##le##two)                                                    \
  CUPORT_RELATION(Type, >, __h##both##gt##two)                                                     \
  CUPORT_RELATION(Type, >=, __h##both##ge##two)
#ifndef CUPORT_NO_OPERATORS
CUPORT_OPERATORS(CUPORT_ONE, unsigned short, , )
#endif
#ifndef CUPORT_NO_PAIR_OPERATORS
CUPORT_OPERATORS(CUPORT_TWO, unsigned, 2, b)
#endif
#undef CUPORT_OPERATORS
#undef CUPORT_STEP
#undef CUPORT_RELATION
#undef CUPORT_OPERATOR
#undef CUPORT_FROM_BITS
#undef CUPORT_ON_PAIRS_2
#undef CUPORT_ON_PAIRS_1
