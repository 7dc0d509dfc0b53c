/* cudaCreateChannelDesc<T>(): the texel format that matches a C++ type. */
#pragma once
#define __CHANNEL_DESCRIPTOR_H__

#include "cuda_runtime_api.h"

#ifdef __cplusplus
extern "C++" {

namespace __cuport {
inline cudaChannelFormatDesc channelFormat(int bits, int channels, cudaChannelFormatKind kind) {
  cudaChannelFormatDesc format = {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0,
                                  channels > 3 ? bits : 0, kind};
  return format;
}
} // namespace __cuport

template <class T> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  return __cuport::channelFormat(0, 0, cudaChannelFormatKindNone);
}

#define CUPORT_CHANNEL_FORMAT(T, channels, kind)                                                   \
  template <> inline cudaChannelFormatDesc cudaCreateChannelDesc<T>() {                            \
    return __cuport::channelFormat(8 * sizeof(T) / channels, channels,                             \
                                   cudaChannelFormatKind##kind);                                   \
  }
#define CUPORT_CHANNEL_FORMATS(name, T, kind)                                                      \
  CUPORT_CHANNEL_FORMAT(T, 1, kind)                                                                \
  CUPORT_CHANNEL_FORMAT(name##1, 1, kind)                                                          \
  CUPORT_CHANNEL_FORMAT(name##2, 2, kind)                                                          \
  CUPORT_CHANNEL_FORMAT(name##4, 4, kind)
#if CHAR_MIN < 0
CUPORT_CHANNEL_FORMAT(char, 1, Signed)
#else
CUPORT_CHANNEL_FORMAT(char, 1, Unsigned)
#endif
CUPORT_CHANNEL_FORMATS(char, signed char, Signed)
CUPORT_CHANNEL_FORMATS(uchar, unsigned char, Unsigned)
CUPORT_CHANNEL_FORMATS(short, short, Signed)
CUPORT_CHANNEL_FORMATS(ushort, unsigned short, Unsigned)
CUPORT_CHANNEL_FORMATS(int, int, Signed)
CUPORT_CHANNEL_FORMATS(uint, unsigned int, Unsigned)
CUPORT_CHANNEL_FORMATS(float, float, Float)
#undef CUPORT_CHANNEL_FORMATS
#undef CUPORT_CHANNEL_FORMAT

#define CUPORT_HALF_FORMAT(suffix, channels)                                                       \
  inline cudaChannelFormatDesc cudaCreateChannelDescHalf##suffix() {                               \
    return __cuport::channelFormat(16, channels, cudaChannelFormatKindFloat);                      \
  }
CUPORT_HALF_FORMAT(, 1)
CUPORT_HALF_FORMAT(1, 1)
CUPORT_HALF_FORMAT(2, 2)
CUPORT_HALF_FORMAT(4, 4)
#undef CUPORT_HALF_FORMAT
}
#endif
