// Intrinsics on the two 16-bit or four 8-bit fields of a word.
#pragma once
#pragma clang system_header

#include "common.h"

namespace __cuport {

/// Works on all fields of a word at once, and keeps carries from crossing between them.
template <class Field> struct Fields {
  static constexpr int kTopBit = 8 * sizeof(Field) - 1;
  static constexpr bool kIsSigned = Field(-1) < 0;
  static constexpr unsigned kOnes = sizeof(Field) == 1 ? 0x01010101 : 0x00010001;
  static constexpr unsigned kTops = kOnes << kTopBit;
  /// Flipping these bits orders the fields as unsigned ones.
  static constexpr unsigned kBias = kIsSigned ? kTops : 0;

  /// Fills each field with its top bit.
  CUPORT_DEVICE_FN unsigned spread(unsigned x) {
    return (x >> kTopBit & kOnes) * ((2u << kTopBit) - 1);
  }
  CUPORT_DEVICE_FN unsigned choose(unsigned mask, unsigned x, unsigned y) {
    return (x & mask) | (y & ~mask);
  }

  CUPORT_DEVICE_FN unsigned add(unsigned x, unsigned y) {
    return ((x & ~kTops) + (y & ~kTops)) ^ ((x ^ y) & kTops);
  }
  CUPORT_DEVICE_FN unsigned sub(unsigned x, unsigned y) {
    return ((x | kTops) - (y & ~kTops)) ^ ((x ^ ~y) & kTops);
  }
  /// The mean, rounded down.
  CUPORT_DEVICE_FN unsigned halfAdd(unsigned x, unsigned y) {
    return (((x ^ kBias) & (y ^ kBias)) + (((x ^ y) & ~kOnes) >> 1)) ^ kBias;
  }
  /// The mean, rounded away from zero.
  CUPORT_DEVICE_FN unsigned average(unsigned x, unsigned y) {
    const unsigned down = halfAdd(x, y);
    return down + ((x ^ y) & kOnes & ~((down & kBias) >> kTopBit));
  }

  CUPORT_DEVICE_FN unsigned greater(unsigned x, unsigned y) {
    return spread(halfAdd(x, ~y) ^ kBias);
  }
  CUPORT_DEVICE_FN unsigned less(unsigned x, unsigned y) { return greater(y, x); }
  CUPORT_DEVICE_FN unsigned greaterEqual(unsigned x, unsigned y) { return ~greater(y, x); }
  CUPORT_DEVICE_FN unsigned lessEqual(unsigned x, unsigned y) { return ~greater(x, y); }
  CUPORT_DEVICE_FN unsigned notEqual(unsigned x, unsigned y) {
    return spread((((x ^ y) & ~kTops) + ~kTops) | (x ^ y));
  }
  CUPORT_DEVICE_FN unsigned equal(unsigned x, unsigned y) { return ~notEqual(x, y); }

  CUPORT_DEVICE_FN unsigned larger(unsigned x, unsigned y) { return choose(greater(x, y), x, y); }
  CUPORT_DEVICE_FN unsigned smaller(unsigned x, unsigned y) { return choose(greater(x, y), y, x); }
  CUPORT_DEVICE_FN unsigned absDiff(unsigned x, unsigned y) {
    return (larger(x, y) ^ kBias) - (smaller(x, y) ^ kBias);
  }

  /// Where `overflows` has its top bit, the signed limit on the side of `x`.
  CUPORT_DEVICE_FN unsigned saturate(unsigned wrapped, unsigned overflows, unsigned x) {
    return choose(spread(overflows), ~kTops + (x >> kTopBit & kOnes), wrapped);
  }
  CUPORT_DEVICE_FN unsigned addSaturated(unsigned x, unsigned y) {
    const unsigned sum = add(x, y);
    return kIsSigned ? saturate(sum, (sum ^ x) & (sum ^ y), x) : sum | greater(y, ~x);
  }
  CUPORT_DEVICE_FN unsigned subSaturated(unsigned x, unsigned y) {
    const unsigned difference = sub(x, y);
    return kIsSigned ? saturate(difference, (x ^ y) & (x ^ difference), x)
                     : difference & greater(x, y);
  }
  CUPORT_DEVICE_FN unsigned absSaturated(unsigned x) {
    const unsigned size = absDiff(x, 0);
    return size - (size >> kTopBit & kOnes);
  }
};

CUPORT_DEVICE_FN unsigned sumOfFields2(unsigned x) { return (x & 0xffff) + (x >> 16); }
CUPORT_DEVICE_FN unsigned sumOfFields4(unsigned x) {
  return sumOfFields2((x & 0x00ff00ff) + (x >> 8 & 0x00ff00ff));
}

} // namespace __cuport

#define CUPORT_BINARY(name, Field, op)                                                             \
  CUPORT_DEVICE_FN unsigned __v##name(unsigned x, unsigned y) {                                    \
    return __cuport::Fields<Field>::op(x, y);                                                      \
  }
#define CUPORT_UNARY(name, binary)                                                                 \
  CUPORT_DEVICE_FN unsigned __v##name(unsigned x) { return __v##binary(0, x); }
#define CUPORT_COMPARE(name, Field, op, ones)                                                      \
  CUPORT_BINARY(cmp##name, Field, op)                                                              \
  CUPORT_DEVICE_FN unsigned __vset##name(unsigned x, unsigned y) {                                 \
    return __vcmp##name(x, y) & ones;                                                              \
  }
#define CUPORT_WITH_SIGN(sign, count, Field, ones)                                                 \
  CUPORT_BINARY(absdiff##sign##count, Field, absDiff)                                              \
  CUPORT_BINARY(add##sign##s##count, Field, addSaturated)                                          \
  CUPORT_BINARY(sub##sign##s##count, Field, subSaturated)                                          \
  CUPORT_BINARY(avg##sign##count, Field, average)                                                  \
  CUPORT_BINARY(max##sign##count, Field, larger)                                                   \
  CUPORT_BINARY(min##sign##count, Field, smaller)                                                  \
  CUPORT_COMPARE(gt##sign##count, Field, greater, ones)                                            \
  CUPORT_COMPARE(ge##sign##count, Field, greaterEqual, ones)                                       \
  CUPORT_COMPARE(lt##sign##count, Field, less, ones)                                               \
  CUPORT_COMPARE(le##sign##count, Field, lessEqual, ones)                                          \
  CUPORT_DEVICE_FN unsigned __vsad##sign##count(unsigned x, unsigned y) {                          \
    return __cuport::sumOfFields##count(__vabsdiff##sign##count(x, y));                            \
  }
#define CUPORT_FIELDS(count, Signed, Unsigned, ones)                                               \
  CUPORT_WITH_SIGN(s, count, Signed, ones)                                                         \
  CUPORT_WITH_SIGN(u, count, Unsigned, ones)                                                       \
  CUPORT_BINARY(add##count, Unsigned, add)                                                         \
  CUPORT_BINARY(sub##count, Unsigned, sub)                                                         \
  CUPORT_BINARY(haddu##count, Unsigned, halfAdd)                                                   \
  CUPORT_COMPARE(eq##count, Unsigned, equal, ones)                                                 \
  CUPORT_COMPARE(ne##count, Unsigned, notEqual, ones)                                              \
  CUPORT_UNARY(abs##count, absdiffs##count)                                                        \
  CUPORT_UNARY(neg##count, sub##count)                                                             \
  CUPORT_UNARY(negss##count, subss##count)                                                         \
  CUPORT_DEVICE_FN unsigned __vabsss##count(unsigned x) {                                          \
    return __cuport::Fields<Signed>::absSaturated(x);                                              \
  }
CUPORT_FIELDS(2, short, unsigned short, 0x00010001)
CUPORT_FIELDS(4, signed char, unsigned char, 0x01010101)
#undef CUPORT_FIELDS
#undef CUPORT_WITH_SIGN
#undef CUPORT_COMPARE
#undef CUPORT_UNARY
#undef CUPORT_BINARY
