// Integer intrinsics.
#pragma once
#pragma clang system_header

#include "../../vector_types.h"
#include "common.h"

CUPORT_DEVICE_FN unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
CUPORT_DEVICE_FN unsigned long long __brevll(unsigned long long x) {
  return __builtin_bitreverse64(x);
}
CUPORT_DEVICE_FN int __clz(int x) { return __builtin_clzg((unsigned)x, 32); }
CUPORT_DEVICE_FN int __clzll(long long x) { return __builtin_clzg((unsigned long long)x, 64); }
CUPORT_DEVICE_FN int __ffs(int x) { return __builtin_ffs(x); }
CUPORT_DEVICE_FN int __ffsll(long long x) { return __builtin_ffsll(x); }
CUPORT_DEVICE_FN int __popc(unsigned x) { return __builtin_popcount(x); }
CUPORT_DEVICE_FN int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
CUPORT_DEVICE_FN unsigned __fns(unsigned mask, unsigned base, int offset) {
  return __nvvm_fns(mask, base, offset);
}
CUPORT_DEVICE_FN unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
  return __nvvm_prmt(x, y, selector & 0x7777);
}
CUPORT_HOST_DEVICE_FN unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
CUPORT_HOST_DEVICE_FN unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
CUPORT_HOST_DEVICE_FN unsigned long long __nv_bswap64(unsigned long long x) {
  return __builtin_bswap64(x);
}

CUPORT_DEVICE_FN unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return high << (shift & 31) | low >> 1 >> (~shift & 31);
}
CUPORT_DEVICE_FN unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return low >> (shift & 31) | high << 1 << (~shift & 31);
}
CUPORT_DEVICE_FN unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return shift >= 32 ? low : __funnelshift_l(low, high, shift);
}
CUPORT_DEVICE_FN unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return shift >= 32 ? high : __funnelshift_r(low, high, shift);
}

CUPORT_DEVICE_FN unsigned __umul24(unsigned x, unsigned y) {
  return (x & 0xffffff) * (y & 0xffffff);
}
CUPORT_DEVICE_FN int __mul24(int x, int y) {
  return (unsigned)((int)((unsigned)x << 8) >> 8) * (unsigned)((int)((unsigned)y << 8) >> 8);
}
CUPORT_DEVICE_FN int __mulhi(int x, int y) { return __nvvm_mulhi_i(x, y); }
CUPORT_DEVICE_FN unsigned __umulhi(unsigned x, unsigned y) { return __nvvm_mulhi_ui(x, y); }
CUPORT_DEVICE_FN long long __mul64hi(long long x, long long y) { return __nvvm_mulhi_ll(x, y); }
CUPORT_DEVICE_FN unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return __nvvm_mulhi_ull(x, y);
}

CUPORT_DEVICE_FN int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
CUPORT_DEVICE_FN int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
CUPORT_DEVICE_FN unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
CUPORT_DEVICE_FN unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }
CUPORT_DEVICE_FN unsigned __sad(int x, int y, unsigned sum) {
  return sum + (x > y ? (unsigned)x - y : (unsigned)y - x);
}
CUPORT_DEVICE_FN unsigned __usad(unsigned x, unsigned y, unsigned sum) {
  return sum + (x > y ? x - y : y - x);
}

#define CUPORT_DOT_PRODUCTS(Word, Short, Byte, Shorts, Bytes, helper)                              \
  CUPORT_HELPER unsigned helper(unsigned, unsigned, unsigned);                                     \
  CUPORT_DEVICE_FN Word __dp4a(Word x, Word y, Word sum) { return helper(x, y, sum); }             \
  CUPORT_DEVICE_FN Word __dp2a_lo(Word x, Word y, Word sum) {                                      \
    return (unsigned)sum + (Short)x * (Byte)y + (Short)(x >> 16) * (Byte)(y >> 8);                 \
  }                                                                                                \
  CUPORT_DEVICE_FN Word __dp2a_hi(Word x, Word y, Word sum) { return __dp2a_lo(x, y >> 16, sum); } \
  CUPORT_DEVICE_FN Word __dp4a(Bytes x, Bytes y, Word sum) {                                       \
    return helper(__cuport::bitCast<unsigned>(x), __cuport::bitCast<unsigned>(y), sum);            \
  }                                                                                                \
  CUPORT_DEVICE_FN Word __dp2a_lo(Shorts x, Bytes y, Word sum) {                                   \
    return (unsigned)sum + x.x * y.x + x.y * y.y;                                                  \
  }                                                                                                \
  CUPORT_DEVICE_FN Word __dp2a_hi(Shorts x, Bytes y, Word sum) {                                   \
    return (unsigned)sum + x.x * y.z + x.y * y.w;                                                  \
  }
CUPORT_DOT_PRODUCTS(int, short, signed char, short2, char4, __cuport_dot_signed_bytes)
CUPORT_DOT_PRODUCTS(unsigned, unsigned short, unsigned char, ushort2, uchar4, __cuport_dot_bytes)
#undef CUPORT_DOT_PRODUCTS
