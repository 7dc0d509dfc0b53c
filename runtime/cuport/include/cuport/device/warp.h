// Shuffles, votes, matches and reductions across a warp.
#pragma once
#pragma clang system_header

#include "common.h"

CUPORT_DEVICE_FN unsigned __activemask() { return __nvvm_activemask(); }

CUPORT_DEVICE_FN unsigned __ballot_sync(unsigned mask, int predicate) {
  return __nvvm_vote_ballot_sync(mask, predicate);
}
CUPORT_DEVICE_FN int __any_sync(unsigned mask, int predicate) {
  return __ballot_sync(mask, predicate) != 0;
}
CUPORT_DEVICE_FN int __all_sync(unsigned mask, int predicate) {
  return __ballot_sync(mask, !predicate) == 0;
}
CUPORT_DEVICE_FN int __uni_sync(unsigned mask, int predicate) {
  return __all_sync(mask, predicate) | !__any_sync(mask, predicate);
}
CUPORT_DEVICE_FN unsigned __ballot(int predicate) {
  return __ballot_sync(__activemask(), predicate);
}
CUPORT_DEVICE_FN int __any(int predicate) { return __any_sync(__activemask(), predicate); }
CUPORT_DEVICE_FN int __all(int predicate) { return __all_sync(__activemask(), predicate); }

#define CUPORT_SHUFFLE_32(name, Lane, Type)                                                        \
  CUPORT_DEVICE_FN Type name(unsigned mask, Type value, Lane lane, int width = 32) {               \
    return __builtin_bit_cast(Type, name(mask, __builtin_bit_cast(int, value), lane, width));      \
  }
#define CUPORT_SHUFFLE_64(name, Lane, Type)                                                        \
  CUPORT_DEVICE_FN Type name(unsigned mask, Type value, Lane lane, int width = 32) {               \
    const unsigned long long bits = __builtin_bit_cast(unsigned long long, value);                 \
    const unsigned low = name(mask, (unsigned)bits, lane, width);                                  \
    const unsigned high = name(mask, (unsigned)(bits >> 32), lane, width);                         \
    return __builtin_bit_cast(Type, (unsigned long long)high << 32 | low);                         \
  }
// PTX's last operand holds the mask of a segment's number above the last lane that may be read.
// The spelling without a mask is a template, so that a program's own overloads win.
#define CUPORT_SHUFFLES(name, Lane, builtin, lastLane)                                             \
  CUPORT_DEVICE_FN int name##_sync(unsigned mask, int value, Lane lane, int width = 32) {          \
    return builtin(mask, value, lane, (32 - width) << 8 | lastLane);                               \
  }                                                                                                \
  CUPORT_SHUFFLE_32(name##_sync, Lane, unsigned)                                                   \
  CUPORT_SHUFFLE_32(name##_sync, Lane, float)                                                      \
  CUPORT_SHUFFLE_64(name##_sync, Lane, long)                                                       \
  CUPORT_SHUFFLE_64(name##_sync, Lane, unsigned long)                                              \
  CUPORT_SHUFFLE_64(name##_sync, Lane, long long)                                                  \
  CUPORT_SHUFFLE_64(name##_sync, Lane, unsigned long long)                                         \
  CUPORT_SHUFFLE_64(name##_sync, Lane, double)                                                     \
  template <class Value>                                                                           \
  CUPORT_DEVICE_FN auto name(Value value, Lane lane, int width = 32)                               \
      -> decltype(name##_sync(0, value, lane)) {                                                   \
    return name##_sync(__activemask(), value, lane, width);                                        \
  }
CUPORT_SHUFFLES(__shfl, int, __nvvm_shfl_sync_idx_i32, 31)
CUPORT_SHUFFLES(__shfl_up, unsigned, __nvvm_shfl_sync_up_i32, 0)
CUPORT_SHUFFLES(__shfl_down, unsigned, __nvvm_shfl_sync_down_i32, 31)
CUPORT_SHUFFLES(__shfl_xor, int, __nvvm_shfl_sync_bfly_i32, 31)
#undef CUPORT_SHUFFLES
#undef CUPORT_SHUFFLE_64
#undef CUPORT_SHUFFLE_32

#define CUPORT_MATCH_ALL(Type)                                                                     \
  CUPORT_DEVICE_FN unsigned __match_all_sync(unsigned mask, Type value, int *allEqual) {           \
    const unsigned members = __ballot_sync(mask, 1);                                               \
    *allEqual = __match_any_sync(mask, value) == members;                                          \
    return *allEqual ? members : 0;                                                                \
  }
#define CUPORT_MATCH_32(Type)                                                                      \
  CUPORT_DEVICE_FN unsigned __match_any_sync(unsigned mask, Type value) {                          \
    return __nvvm_match_any_sync_i32(mask, __builtin_bit_cast(unsigned, value));                   \
  }                                                                                                \
  CUPORT_MATCH_ALL(Type)
#define CUPORT_MATCH_64(Type)                                                                      \
  CUPORT_DEVICE_FN unsigned __match_any_sync(unsigned mask, Type value) {                          \
    const unsigned long long bits = __builtin_bit_cast(unsigned long long, value);                 \
    return __match_any_sync(mask, (unsigned)bits) &                                                \
           __match_any_sync(mask, (unsigned)(bits >> 32));                                         \
  }                                                                                                \
  CUPORT_MATCH_ALL(Type)
CUPORT_MATCH_32(int)
CUPORT_MATCH_32(unsigned)
CUPORT_MATCH_32(float)
CUPORT_MATCH_64(long)
CUPORT_MATCH_64(unsigned long)
CUPORT_MATCH_64(long long)
CUPORT_MATCH_64(unsigned long long)
CUPORT_MATCH_64(double)
#undef CUPORT_MATCH_64
#undef CUPORT_MATCH_32
#undef CUPORT_MATCH_ALL

#define CUPORT_REDUCE(name, Type, operation)                                                       \
  CUPORT_DEVICE_FN Type __reduce_##name##_sync(unsigned mask, Type value) {                        \
    return __nvvm_redux_sync_##operation(value, mask);                                             \
  }
CUPORT_REDUCE(add, int, add)
CUPORT_REDUCE(add, unsigned, add)
CUPORT_REDUCE(min, int, min)
CUPORT_REDUCE(min, unsigned, umin)
CUPORT_REDUCE(max, int, max)
CUPORT_REDUCE(max, unsigned, umax)
CUPORT_REDUCE(and, unsigned, and)
CUPORT_REDUCE(or, unsigned, or)
CUPORT_REDUCE(xor, unsigned, xor)
#undef CUPORT_REDUCE
