// From texture coordinates to texels, with the fixed-point steps of NVIDIA's hardware.
#pragma once
#pragma GCC system_header

#include "../../driver_types.h"
#include "../device/common.h"
#include "descriptor.h"

CUPORT_HELPER int __cuport_textures_lack();

namespace __cuport {

enum {
  /// Positions between texels, and the weights of texels, have this many bits.
  kWeightBits = 8,
  kFullWeight = 1 << kWeightBits
};

CUPORT_DEVICE_FN const TextureDescriptor &descriptorOf(unsigned long long object) {
  return *reinterpret_cast<const TextureDescriptor *>(object);
}

/// `value`, or zero if no texture has the feature.
CUPORT_DEVICE_FN int ifAnyHas(TextureFeature feature, int value) {
  return __cuport_textures_lack() & feature ? 0 : value;
}

CUPORT_DEVICE_FN int clampIndex(int index, int count) {
  return __builtin_elementwise_min(__builtin_elementwise_max(index, 0), count - 1);
}

/// The two texels around a position on one axis, and the weight of the second. -1 is the border.
struct Span {
  int first, second;
  int weight;
};

/// `index` is at most one period outside.
CUPORT_DEVICE_FN int applyAddressMode(int index, int count, int mode) {
  int inside = clampIndex(index, count);
  int wrapped = index + (count & -(index < 0)) - (count & -(index >= count));
  int mirrored = clampIndex(__builtin_elementwise_min(index, 2 * count - 1 - index), count);
  int bordered = index | -(index != inside);
  int result = ifAnyHas(kRepetition, mode == cudaAddressModeWrap) ? wrapped : inside;
  result = ifAnyHas(kRepetition, mode == cudaAddressModeMirror) ? mirrored : result;
  return ifAnyHas(kBorder, mode == cudaAddressModeBorder) ? bordered : result;
}

/// The position in texels, in units of half the smallest weight, rounded down.
CUPORT_DEVICE_FN int fixedPosition(const TextureDescriptor &texture, int axis, float position) {
  const int kBits = kWeightBits + 1;
  int count = texture.size[axis], mode = texture.addressMode[axis];
  position = position == position ? position : 0;
  if (!ifAnyHas(kNormalizedCoordinates, texture.hasNormalizedCoordinates))
    return static_cast<int>(
        __builtin_floorf(__builtin_fminf(__builtin_fmaxf(position, -2), count + 2) * (1 << kBits)));
  // A normalized coordinate is cut before it is scaled, as if the axis had at least 8,192 texels.
  int precision = 32 - __builtin_clz((count - 1) | 8191) + kWeightBits;
  int period = mode == cudaAddressModeWrap ? 1 << precision : 0;
  period = mode == cudaAddressModeMirror ? 2 << precision : period;
  period = ifAnyHas(kRepetition, period);
  if (period) position -= 2 * __builtin_truncf(position / 2);
  int fixed = static_cast<int>(
      __builtin_floorf(__builtin_fminf(__builtin_fmaxf(position, -2), 2) * (1 << precision)));
  return static_cast<long long>(fixed & (period - 1)) * count >> (precision - kBits);
}

/// A filter rounds, and measures from the middle of a texel.
CUPORT_DEVICE_FN int stepsOf(int fixed, bool isFiltered) {
  return (fixed - (isFiltered ? kFullWeight - 1 : 0)) >> 1 & (isFiltered ? -1 : -kFullWeight);
}

CUPORT_DEVICE_FN Span spanAt(const TextureDescriptor &texture, int axis, float position,
                             bool isFiltered) {
  int steps = stepsOf(fixedPosition(texture, axis, position), isFiltered);
  int count = texture.size[axis], mode = texture.addressMode[axis];
  int index = steps >> kWeightBits;
  Span span = {applyAddressMode(index, count, mode), applyAddressMode(index + 1, count, mode),
               steps & (kFullWeight - 1)};
  if (mode == cudaAddressModeClamp && span.first == span.second) span.weight = 0;
  return span;
}

/// The same, but a second texel that has no weight may be any.
CUPORT_DEVICE_FN Span weightedSpanAt(const TextureDescriptor &texture, int axis, float position,
                                     bool isFiltered) {
  if (ifAnyHas(kNormalizedCoordinates, true) | ifAnyHas(kBorder, true))
    return spanAt(texture, axis, position, isFiltered);
  // Such coordinates clamp, so nothing changes beyond the middles of the outer texels.
  float inside = __builtin_fminf(position > 0.5f ? position : 0.5f, texture.size[axis] - 0.5f);
  int steps = stepsOf(static_cast<int>(inside * (2 * kFullWeight)), isFiltered);
  Span span = {steps >> kWeightBits, (steps + kFullWeight - 1) >> kWeightBits,
               steps & (kFullWeight - 1)};
  return span;
}

CUPORT_DEVICE_FN const char *texelAt(const TextureDescriptor &texture, int x, int y, int z) {
  const char *inside = texture.texels + z * texture.sliceBytes + y * texture.rowBytes +
                       1ULL * static_cast<unsigned>(x) * static_cast<unsigned>(texture.texelBytes);
  const char *border = texture.border;
  return ifAnyHas(kBorder, (x | y | z) < 0) ? border : inside;
}

/// Where to sample. `layer` stands in for the last axis if the texture has fewer than three.
struct TexturePoint {
  float x, y, z;
  int layer;
};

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

} // namespace __cuport
