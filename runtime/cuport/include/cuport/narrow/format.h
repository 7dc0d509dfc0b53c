// Rounding to floating-point formats narrower than float, for any C++ compiler.
#pragma once
#pragma GCC system_header

#include "../../vector_types.h"
#include "../device/common.h"

#include <math.h>

namespace __cuport {

template <class To, class From> CUPORT_HOST_DEVICE_FN To copyBits(const From &value) {
  static_assert(sizeof(To) == sizeof(From), "the sizes differ");
  To result;
  __builtin_memcpy((void *)&result, (const void *)&value, sizeof(To));
  return result;
}

/// A format with IEEE 754's layout.
template <int ExponentBits, int FractionBits> struct Format {
  static const unsigned kSign = 1u << (ExponentBits + FractionBits);
  static const unsigned kInfinity = kSign - (1u << FractionBits);
  static const unsigned kNan = kSign - 1;
  static const int kBias = (1 << (ExponentBits - 1)) - 1;
  static const unsigned kOne = kBias << FractionBits;

  /// The bits of |x|, as if the exponent had no upper limit.
  CUPORT_HOST_DEVICE_FN unsigned magnitude(Rounding mode, float x) {
    const unsigned bits = copyBits<unsigned>(x), field = bits >> 23 & 255;
    const unsigned significand = (bits & 0x7fffff) | (field != 0) << 23;
    const int exponent = (field != 0 ? (int)field : 1) - 127 + kBias;
    const int wanted = 23 - FractionBits + (exponent < 1 ? 1 - exponent : 0);
    const int dropped = wanted < 26 ? wanted : 26;
    const unsigned unit = 1u << dropped;
    const unsigned carry = mode == Rounding::Nearest ? unit / 2 - 1 + (significand >> dropped & 1)
                           : mode == (bits >> 31 ? Rounding::Down : Rounding::Up) ? unit - 1
                                                                                  : 0;
    return ((exponent < 1 ? 0 : exponent - 1) << FractionBits) + ((significand + carry) >> dropped);
  }

  CUPORT_HOST_DEVICE_FN unsigned round(Rounding mode, float x) {
    const bool isNegative = copyBits<int>(x) < 0;
    const bool mayOverflow = mode == Rounding::Nearest || fabsf(x) == INFINITY ||
                             mode == (isNegative ? Rounding::Down : Rounding::Up);
    const unsigned size = magnitude(mode, x), largest = kInfinity - !mayOverflow;
    return x != x ? kNan : (size < largest ? size : largest) | (isNegative ? kSign : 0);
  }

  /// Takes the largest exponent for an ordinary one.
  CUPORT_HOST_DEVICE_FN float finiteValue(unsigned bits) {
    const float size = copyBits<float>((bits & kNan) << (23 - FractionBits)) *
                       copyBits<float>((254 - kBias) << 23);
    return bits & kSign ? -size : size;
  }

  CUPORT_HOST_DEVICE_FN float value(unsigned bits) {
    if ((bits & kNan) > kInfinity) return copyBits<float>(0x7fffffff);
    if ((bits & kNan) == kInfinity) return bits & kSign ? -INFINITY : INFINITY;
    return finiteValue(bits);
  }
};

typedef Format<5, 10> HalfFormat;
typedef Format<8, 7> Bfloat16Format;

// A sticky float is truncated, and odd if that was inexact, so rounding it again is harmless.

CUPORT_HOST_DEVICE_FN float stickyFloat(float x) { return x; }

CUPORT_HOST_DEVICE_FN float stickyFloat(double x) {
  const float nearest = (float)x;
  if (nearest == x || x != x) return nearest;
  return copyBits<float>((copyBits<unsigned>(nearest) - (fabs(nearest) > fabs(x))) | 1);
}

template <class Integer> CUPORT_HOST_DEVICE_FN float stickyFloat(Integer x) {
  if (sizeof(Integer) < 4) return (float)x;
  if (sizeof(Integer) == 4) return (float)(x / (1 << 24) == 0 || !(x & 255) ? x : (x & ~255) | 256);
  const unsigned long long size = x < 0 ? 0 - (unsigned long long)x : x;
  const unsigned long long unit = 1ULL << (40 - __builtin_clzll(size | 1 << 23));
  const float kept = (float)((size & ~(unit - 1)) | (size & (unit - 1) ? unit : 0));
  return x < 0 ? -kept : kept;
}

/// x + y as a sticky float, for values that double holds exactly.
static inline float stickySum(double x, double y) {
  const double sum = x + y, error = fabs(x) > fabs(y) ? y - (sum - x) : x - (sum - y);
  const bool isHidden = fabs(error) > 0 && (float)sum == sum;
  return stickyFloat(isHidden ? nextafter(sum, error * INFINITY) : sum);
}

/// Rounds and saturates. NaN gives zero, but the sign bit alone in 64 bits.
template <class Integer> CUPORT_HOST_DEVICE_FN Integer toInteger(Rounding mode, float x) {
  const float whole = mode == Rounding::Nearest ? rintf(x)
                      : mode == Rounding::Up    ? ceilf(x)
                      : mode == Rounding::Down  ? floorf(x)
                                                : x;
#ifdef __CUDA_ARCH__
  if (sizeof(Integer) >= 4) return (Integer)whole;
#endif
  const Integer top = (Integer)(1ULL << (8 * sizeof(Integer) - 1));
  const Integer lowest = top < 0 ? top : 0, highest = (Integer)~lowest;
  if (x != x) return sizeof(Integer) == 8 ? top : 0;
  return whole <= (float)lowest ? lowest : whole >= (float)highest ? highest : (Integer)whole;
}

} // namespace __cuport
