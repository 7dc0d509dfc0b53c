// The types that a fetch can return.
#pragma once

#include "../../vector_types.h"

namespace __cuport {

template <class T> struct TexelTraits {};

#define CUPORT_TEXEL_TYPE(T, ChannelType, channels, AsFloat, name)                                 \
  template <> struct TexelTraits<T> {                                                              \
    typedef ChannelType Channel;                                                                   \
    typedef AsFloat Normalized;                                                                    \
    typedef name##4 Gathered;                                                                      \
    enum { kChannels = channels };                                                                 \
  };
#define CUPORT_TEXEL_TYPES(name, Channel)                                                          \
  CUPORT_TEXEL_TYPE(Channel, Channel, 1, float, name)                                              \
  CUPORT_TEXEL_TYPE(name##1, Channel, 1, float1, name)                                             \
  CUPORT_TEXEL_TYPE(name##2, Channel, 2, float2, name)                                             \
  CUPORT_TEXEL_TYPE(name##4, Channel, 4, float4, name)
CUPORT_TEXEL_TYPE(char, char, 1, float, char)
CUPORT_TEXEL_TYPES(char, signed char)
CUPORT_TEXEL_TYPES(uchar, unsigned char)
CUPORT_TEXEL_TYPES(short, short)
CUPORT_TEXEL_TYPES(ushort, unsigned short)
CUPORT_TEXEL_TYPES(int, int)
CUPORT_TEXEL_TYPES(uint, unsigned int)
CUPORT_TEXEL_TYPES(float, float)
#undef CUPORT_TEXEL_TYPES
#undef CUPORT_TEXEL_TYPE

} // namespace __cuport
