// Texture filtering and addressing in software, so that they need no OpenCL images and give the
// same results on every device.
#pragma once
#pragma GCC system_header

#include "../../driver_types.h"
#include "../device/common.h"
#include "descriptor.h"

namespace __cuport {

/// A fetch's result before it is given a type.
template <int Channels> struct Texel {
  unsigned bits[Channels];
};

/// Positions between texels, and the weights of texels, are multiples of one over this.
enum { kTexelSteps = 256 };

CUPORT_DEVICE_FN const TextureDescriptor &descriptorOf(unsigned long long object) {
  return *reinterpret_cast<const TextureDescriptor *>(object);
}

CUPORT_DEVICE_FN int clampIndex(int index, int count) {
  return index < 0 ? 0 : index < count ? index : count - 1;
}

CUPORT_DEVICE_FN unsigned widenHalf(unsigned half) {
  unsigned magnitude = (half & 0x7FFF) << 13;
  unsigned widened = (half & 0x7C00) == 0x7C00 ? magnitude | 0x7F800000
                     : half & 0x7C00
                         ? magnitude + (112U << 23)
                         : bitCast<unsigned>(static_cast<float>(half & 0x3FF) / 16777216);
  return widened | (half & 0x8000) << 16;
}

CUPORT_DEVICE_FN unsigned loadChannel(const TextureDescriptor &texture, const char *texel,
                                      int channel) {
  if (texture.coding == kTexel32) return reinterpret_cast<const unsigned *>(texel)[channel];
  bool isByte = texture.coding <= kTexelSigned8;
  int value = isByte ? reinterpret_cast<const unsigned char *>(texel)[channel]
                     : reinterpret_cast<const unsigned short *>(texel)[channel];
  if (texture.coding == kTexelHalf) return widenHalf(value);
  int largest = isByte ? 0xFF : 0xFFFF;
  if (texture.coding == kTexelSigned8 || texture.coding == kTexelSigned16) {
    largest /= 2;
    if (value > largest) value -= 2 * (largest + 1);
  }
  if (!texture.readsNormalized) return value;
  return bitCast<unsigned>(__builtin_fmaxf(static_cast<float>(value) / largest, -1.0f));
}

template <int Channels>
CUPORT_DEVICE_FN Texel<Channels> loadTexel(const TextureDescriptor &texture, const char *texel) {
  Texel<Channels> result;
#pragma unroll
  for (int channel = 0; channel < Channels; ++channel)
    result.bits[channel] =
        channel == 0 || channel < texture.channels ? loadChannel(texture, texel, channel) : 0;
  return result;
}

/// Indices of -1 are on the border.
template <int Channels>
CUPORT_DEVICE_FN Texel<Channels> texelAt(const TextureDescriptor &texture, int x, int y, int z) {
  if ((x | y | z) >= 0)
    return loadTexel<Channels>(texture, texture.texels + z * texture.sliceBytes +
                                            y * texture.rowBytes +
                                            static_cast<long long>(x) * texture.texelBytes);
  Texel<Channels> border;
#pragma unroll
  for (int channel = 0; channel < Channels; ++channel)
    border.bits[channel] = texture.border[channel];
  return border;
}

/// The two texels around a position on one axis, and the weight of the second.
struct Span {
  int first, second;
  int weight;
};

CUPORT_DEVICE_FN Span spanOfLayer(int layer) {
  Span span = {layer, layer, 0};
  return span;
}

/// `index` is at most one period outside.
CUPORT_DEVICE_FN int applyAddressMode(int index, int count, int mode) {
  if (mode == cudaAddressModeBorder) return index < count && index >= 0 ? index : -1;
  if (mode == cudaAddressModeWrap)
    return index < 0 ? index + count : index < count ? index : index - count;
  if (mode == cudaAddressModeMirror && index >= count) index = 2 * count - 1 - index;
  return clampIndex(index, count);
}

CUPORT_DEVICE_FN Span spanAt(const TextureDescriptor &texture, int axis, float position,
                             bool isFiltered) {
  int count = texture.size[axis], mode = texture.addressMode[axis];
  if (position != position) position = 0;
  if (texture.hasNormalizedCoordinates) {
    if (mode == cudaAddressModeWrap) position -= __builtin_floorf(position);
    if (mode == cudaAddressModeMirror) position -= 2 * __builtin_floorf(position / 2);
    position *= count;
  }
  position = __builtin_fminf(__builtin_fmaxf(position, -2.0f), 2.0f * count);
  float whole = __builtin_floorf(position);
  int index = static_cast<int>(whole), weight = 0;
  if (isFiltered) {
    int steps = static_cast<int>((position - whole) * kTexelSteps + 0.5f) + kTexelSteps / 2;
    index += steps / kTexelSteps - 1;
    weight = steps % kTexelSteps;
  }
  Span span = {applyAddressMode(index, count, mode), applyAddressMode(index + 1, count, mode),
               weight};
  return span;
}

/// The part of `total` that goes to one side of a span.
CUPORT_DEVICE_FN int shareOf(int total, const Span &span, bool isSecond) {
  int second = (total * span.weight + kTexelSteps / 2) / kTexelSteps;
  return isSecond ? second : total - second;
}

template <int Channels, int Axes>
CUPORT_DEVICE_FN Texel<Channels> blend(const TextureDescriptor &texture, Span x, Span y, Span z,
                                       bool isFiltered) {
  Texel<Channels> result = {};
  // One loop serves both filters, which keeps kernels small.
  int corners = isFiltered ? 1 << Axes : 1;
#pragma nounroll
  for (int corner = 0; corner < corners; ++corner) {
    Texel<Channels> texel =
        texelAt<Channels>(texture, corner & 1 ? x.second : x.first, corner & 2 ? y.second : y.first,
                          corner & 4 ? z.second : z.first);
    int weight =
        shareOf(shareOf(shareOf(kTexelSteps, z, corner & 4), y, corner & 2), x, corner & 1);
#pragma unroll
    for (int channel = 0; channel < Channels; ++channel) {
      unsigned &sum = result.bits[channel];
      if (weight == kTexelSteps)
        sum = texel.bits[channel];
      else if (weight)
        sum = bitCast<unsigned>(__builtin_fmaf(bitCast<float>(texel.bits[channel]),
                                               static_cast<float>(weight) / kTexelSteps,
                                               bitCast<float>(sum)));
    }
  }
  return result;
}

/// Where to sample. `layer` stands in for the last axis if the texture has fewer than three.
struct TexturePoint {
  float x, y, z;
  int layer;
};

template <int Channels, int Axes, bool CanFilter>
CUPORT_DEVICE_FN Texel<Channels> sample(const TextureDescriptor &texture, TexturePoint point) {
  bool isFiltered = CanFilter && texture.isFiltered;
  return blend<Channels, Axes>(texture, spanAt(texture, 0, point.x, isFiltered),
                               Axes > 1 ? spanAt(texture, 1, point.y, isFiltered) : spanOfLayer(0),
                               Axes > 2 ? spanAt(texture, 2, point.z, isFiltered)
                                        : spanOfLayer(clampIndex(point.layer, texture.size[2])),
                               isFiltered);
}

template <int Channels, int Axes, bool CanFilter>
CUPORT_DEVICE_FN Texel<Channels> sampleLevel(const TextureDescriptor &texture, TexturePoint point,
                                             float level) {
  level = __builtin_fminf(__builtin_fmaxf(level + texture.levelBias, texture.lowestLevel),
                          texture.highestLevel);
  int steps = static_cast<int>(level * kTexelSteps);
  if (!texture.filtersLevels) steps = (steps + kTexelSteps / 2) / kTexelSteps * kTexelSteps;
  int weight = steps % kTexelSteps;
  Texel<Channels> result = {};
#pragma nounroll
  for (int upper = 0; upper <= (weight != 0); ++upper) {
    Texel<Channels> texel = sample<Channels, Axes, CanFilter>(
        (&texture)[clampIndex(steps / kTexelSteps + upper, texture.levelCount)], point);
    float share = static_cast<float>(upper ? weight : kTexelSteps - weight) / kTexelSteps;
#pragma unroll
    for (int channel = 0; channel < Channels; ++channel)
      result.bits[channel] =
          weight ? bitCast<unsigned>(__builtin_fmaf(bitCast<float>(texel.bits[channel]), share,
                                                    bitCast<float>(result.bits[channel])))
                 : texel.bits[channel];
  }
  return result;
}

/// The face that a direction points at, and the place on it, as the programming guide defines them.
CUPORT_DEVICE_FN TexturePoint pointOnCube(const TextureDescriptor &texture, float x, float y,
                                          float z, int layer) {
  float alongX = __builtin_fabsf(x), alongY = __builtin_fabsf(y), alongZ = __builtin_fabsf(z);
  float major = alongZ, s = z < 0 ? -x : x, t = -y;
  int face = 4 + (z < 0);
  if (alongY > alongZ && alongY >= alongX) {
    major = alongY, s = x, t = y < 0 ? -z : z, face = 2 + (y < 0);
  } else if (alongX > alongZ) {
    major = alongX, s = x < 0 ? z : -z, face = x < 0;
  }
  TexturePoint point = {(s / major + 1) / 2, (t / major + 1) / 2, 0,
                        6 * clampIndex(layer, texture.size[2] / 6) + face};
  return point;
}

/// One channel of the four texels that a filter would blend, anticlockwise from the upper left.
CUPORT_DEVICE_FN Texel<4> gather(const TextureDescriptor &texture, float x, float y, int channel) {
  Span across = spanAt(texture, 0, x, true), down = spanAt(texture, 1, y, true);
  Texel<4> result;
#pragma unroll
  for (int corner = 0; corner < 4; ++corner) {
    int column = corner == 1 || corner == 2 ? across.second : across.first;
    int row = corner < 2 ? down.second : down.first;
    const char *texel = texture.texels + row * texture.rowBytes + column * texture.texelBytes;
    result.bits[corner] = (column | row) < 0           ? texture.border[channel]
                          : channel < texture.channels ? loadChannel(texture, texel, channel)
                                                       : 0;
  }
  return result;
}

} // namespace __cuport
