// Intrinsics on the two 16-bit or four 8-bit fields of a word.
#pragma once
#pragma clang system_header

#include "common.h"

namespace __cuport {

enum class FieldOp {
  Add,
  Sub,
  AddSaturated,
  SubSaturated,
  AbsDiff,
  AbsDiffSaturated,
  Average,
  HalfAdd,
  Max,
  Min,
  Equal,
  NotEqual,
  Greater,
  GreaterEqual,
  Less,
  LessEqual
};

/// `op` is a constant at every call, so only its own case is left after inlining.
CUPORT_DEVICE_FN int onField(FieldOp op, int x, int y, int lowest, int highest) {
  using Op = FieldOp;
  const int distance = x > y ? x - y : y - x;
  const int exact = op == Op::AddSaturated ? x + y : op == Op::SubSaturated ? x - y : distance;
  switch (op) {
  case Op::Add: return x + y;
  case Op::Sub: return x - y;
  case Op::AbsDiff: return distance;
  case Op::Average: return (x + y + (x + y >= 0)) >> 1;
  case Op::HalfAdd: return (x + y) >> 1;
  case Op::Max: return x > y ? x : y;
  case Op::Min: return x < y ? x : y;
  case Op::Equal: return -(x == y);
  case Op::NotEqual: return -(x != y);
  case Op::Greater: return -(x > y);
  case Op::GreaterEqual: return -(x >= y);
  case Op::Less: return -(x < y);
  case Op::LessEqual: return -(x <= y);
  default: return exact < lowest ? lowest : exact > highest ? highest : exact;
  }
}

template <class Field>
CUPORT_DEVICE_FN unsigned onFieldAt(int shift, FieldOp op, unsigned x, unsigned y) {
  constexpr int kMask = (1 << 8 * sizeof(Field)) - 1;
  constexpr int kLowest = Field(-1) < 0 ? ~(kMask >> 1) : 0;
  const int result = onField(op, Field(x >> shift), Field(y >> shift), kLowest, kLowest + kMask);
  return unsigned(result & kMask) << shift;
}

template <class Field> CUPORT_DEVICE_FN unsigned onFields(FieldOp op, unsigned x, unsigned y) {
  const unsigned even = onFieldAt<Field>(0, op, x, y) | onFieldAt<Field>(16, op, x, y);
  if (sizeof(Field) == 2) return even;
  return even | onFieldAt<Field>(8, op, x, y) | onFieldAt<Field>(24, op, x, y);
}

CUPORT_DEVICE_FN unsigned sumOfFields2(unsigned x) { return (x & 0xffff) + (x >> 16); }
CUPORT_DEVICE_FN unsigned sumOfFields4(unsigned x) {
  return sumOfFields2((x & 0x00ff00ff) + (x >> 8 & 0x00ff00ff));
}

} // namespace __cuport

#define CUPORT_BINARY(name, Field, op)                                                             \
  CUPORT_DEVICE_FN unsigned __v##name(unsigned x, unsigned y) {                                    \
    return __cuport::onFields<Field>(__cuport::FieldOp::op, x, y);                                 \
  }
#define CUPORT_UNARY(name, binary)                                                                 \
  CUPORT_DEVICE_FN unsigned __v##name(unsigned x) { return __v##binary(0, x); }
#define CUPORT_COMPARE(name, Field, op, ones)                                                      \
  CUPORT_BINARY(cmp##name, Field, op)                                                              \
  CUPORT_DEVICE_FN unsigned __vset##name(unsigned x, unsigned y) {                                 \
    return __vcmp##name(x, y) & ones;                                                              \
  }
#define CUPORT_WITH_SIGN(sign, count, Field, ones)                                                 \
  CUPORT_BINARY(absdiff##sign##count, Field, AbsDiff)                                              \
  CUPORT_BINARY(add##sign##s##count, Field, AddSaturated)                                          \
  CUPORT_BINARY(sub##sign##s##count, Field, SubSaturated)                                          \
  CUPORT_BINARY(avg##sign##count, Field, Average)                                                  \
  CUPORT_BINARY(max##sign##count, Field, Max)                                                      \
  CUPORT_BINARY(min##sign##count, Field, Min)                                                      \
  CUPORT_COMPARE(gt##sign##count, Field, Greater, ones)                                            \
  CUPORT_COMPARE(ge##sign##count, Field, GreaterEqual, ones)                                       \
  CUPORT_COMPARE(lt##sign##count, Field, Less, ones)                                               \
  CUPORT_COMPARE(le##sign##count, Field, LessEqual, ones)                                          \
  CUPORT_DEVICE_FN unsigned __vsad##sign##count(unsigned x, unsigned y) {                          \
    return __cuport::sumOfFields##count(__vabsdiff##sign##count(x, y));                            \
  }
#define CUPORT_FIELDS(count, Signed, Unsigned, ones)                                               \
  CUPORT_WITH_SIGN(s, count, Signed, ones)                                                         \
  CUPORT_WITH_SIGN(u, count, Unsigned, ones)                                                       \
  CUPORT_BINARY(add##count, Unsigned, Add)                                                         \
  CUPORT_BINARY(sub##count, Unsigned, Sub)                                                         \
  CUPORT_BINARY(haddu##count, Unsigned, HalfAdd)                                                   \
  CUPORT_COMPARE(eq##count, Unsigned, Equal, ones)                                                 \
  CUPORT_COMPARE(ne##count, Unsigned, NotEqual, ones)                                              \
  CUPORT_UNARY(abs##count, absdiffs##count)                                                        \
  CUPORT_UNARY(neg##count, sub##count)                                                             \
  CUPORT_UNARY(negss##count, subss##count)                                                         \
  CUPORT_DEVICE_FN unsigned __vabsss##count(unsigned x) {                                          \
    return __cuport::onFields<Signed>(__cuport::FieldOp::AbsDiffSaturated, 0, x);                  \
  }
CUPORT_FIELDS(2, short, unsigned short, 0x00010001)
CUPORT_FIELDS(4, signed char, unsigned char, 0x01010101)
#undef CUPORT_FIELDS
#undef CUPORT_WITH_SIGN
#undef CUPORT_COMPARE
#undef CUPORT_UNARY
#undef CUPORT_BINARY
