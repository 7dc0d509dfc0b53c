// Texture filtering in software, so that it needs no OpenCL images and gives the results of
// NVIDIA's hardware on every device. The rounding steps were fitted to that hardware's output,
// which lit-tests/runtime/texture_fetches.cu holds.
#pragma once
#pragma GCC system_header

#include "addressing.h"

namespace __cuport {

/// A fetch's result before it is given a type.
template <int Channels> struct Texel {
  unsigned bits[Channels];
};

CUPORT_DEVICE_FN int widenHalf(int half) {
  int exponent = half & 0x7C00;
  int normal = ((half & 0x7FFF) << 13) + ((exponent == 0x7C00 ? 224 : 112) << 23);
  int small = bitCast<int>(static_cast<float>(half & 0x3FF) / (1 << 24));
  return (exponent ? normal : small) | (half & 0x8000) << 16;
}

CUPORT_DEVICE_FN bool isHalf(const TextureDescriptor &texture) {
  return ifAnyHas(kHalves, texture.isHalf);
}
CUPORT_DEVICE_FN int unitOf(const TextureDescriptor &texture) {
  return ifAnyHas(kNormalizedValues, texture.unit);
}

/// Whether a filter adds whole numbers, and not floats.
CUPORT_DEVICE_FN bool blendsUnits(const TextureDescriptor &texture) {
  return !ifAnyHas(kFloatFiltering, !unitOf(texture));
}

/// A whole number, or the bits of a float. A channel that the texture lacks is zero.
CUPORT_DEVICE_FN int loadChannel(const TextureDescriptor &texture, const char *texel, int channel) {
  if (channel > 0 && channel >= texture.channels) return 0;
  if (!ifAnyHas(kNarrowChannels, texture.channelBytes != 4))
    return reinterpret_cast<const int *>(texel)[channel];
  // The word that holds the channel serves both narrow sizes.
  const char *address = texel + channel * texture.channelBytes;
  int offset = reinterpret_cast<unsigned long long>(address) & 3;
  int spare = 32 - 8 * texture.channelBytes;
  unsigned top = *reinterpret_cast<const unsigned *>(address - offset) << (spare - 8 * offset);
  int extended = static_cast<int>(top) >> spare, plain = top >> spare;
  if (isHalf(texture)) return widenHalf(plain);
  return texture.isSigned ? extended : plain;
}

CUPORT_DEVICE_FN unsigned quotientBits(int value, int unit) {
  return bitCast<unsigned>(__builtin_fmaxf(static_cast<float>(value) / unit, -1));
}

/// What an unfiltered fetch returns for a channel.
template <bool IsFloat>
CUPORT_DEVICE_FN unsigned readChannel(const TextureDescriptor &texture, const char *texel,
                                      int channel) {
  int value = loadChannel(texture, texel, channel);
  return IsFloat && unitOf(texture) ? quotientBits(value, texture.unit) : value;
}

template <int Channels, bool IsFloat>
CUPORT_DEVICE_FN Texel<Channels> readTexel(const TextureDescriptor &texture, const char *texel) {
  Texel<Channels> result;
  // Whole words are one vector access.
  if (Channels > 1 && texture.channels == Channels &&
      !ifAnyHas(kNarrowChannels, texture.channelBytes != 4)) {
    __builtin_memcpy(&result, __builtin_assume_aligned(texel, sizeof result), sizeof result);
    return result;
  }
#pragma unroll
  for (int channel = 0; channel < Channels; ++channel)
    result.bits[channel] = readChannel<IsFloat>(texture, texel, channel);
  return result;
}

CUPORT_DEVICE_FN unsigned notANumberOf(const TextureDescriptor &texture) {
  return isHalf(texture) ? 0x7FFFE000 : 0x7FFFFFFF;
}

/// A weighted sum of one channel. Floats are cut to four bits more than they have, counted from the
/// largest one's exponent, and then added exactly.
class Blend {
public:
  __device__ CUPORT_INLINE void add(const TextureDescriptor &texture, const int (&values)[4],
                                    const int (&weights)[4]) {
    if (blendsUnits(texture)) {
#pragma unroll
      for (int corner = 0; corner < 4; ++corner) sum += weights[corner] * values[corner];
      return;
    }
    int top = exponent;
#pragma unroll
    for (int corner = 0; corner < 4; ++corner) {
      int used = values[corner] & -(weights[corner] != 0);
      top = __builtin_elementwise_max(top, used >> 23 & 0xFF);
      signs &= values[corner] | -(weights[corner] == 0);
      // Zero unless the value is infinite or not a number.
      int special = used & -((used >> 23 & 0xFF) == 0xFF);
      unbounded += bitCast<float>(special);
    }
    sum >>= __builtin_elementwise_min(top - exponent, 63);
    exponent = top;
    int dropped = isHalf(texture) ? kHalfShortfall : 0;
#pragma unroll
    for (int corner = 0; corner < 4; ++corner) {
      int own = values[corner] >> 23 & 0xFF, sign = values[corner] >> 31;
      int digits = ((values[corner] & 0x7FFFFF) | 0x800000) << kGuardBits & -(own != 0);
      digits = digits >> clampIndex(top - own + dropped, 32) << dropped;
      sum += static_cast<long long>(weights[corner]) * ((digits ^ sign) - sign);
    }
  }

  __device__ CUPORT_INLINE unsigned result(const TextureDescriptor &texture) const {
    if (blendsUnits(texture)) return normalized(texture);
    long long magnitude = sum < 0 ? -sum : sum;
    // The last place of `sum` is worth two to this power.
    int scale = exponent - 127 - 23 - kGuardBits - kWeightBits;
    int excess = 64 - __builtin_clzll(magnitude | 1) - 24;
    if (isHalf(texture)) excess = __builtin_elementwise_max(excess + kHalfShortfall, -24 - scale);
    excess = clampIndex(excess, 40);
    int rounded = (magnitude + (1LL << excess >> 1)) >> excess;
    int bits = bitCast<int>(static_cast<float>(rounded));
    bool isNormal = rounded != 0 && (bits >> 23) + scale + excess > 0;
    unsigned finite = (bits + (scale + excess) * (1 << 23)) & -isNormal;
    finite |= static_cast<unsigned>((sum < 0) | (signs < 0)) << 31;
    unsigned other = unbounded == unbounded ? bitCast<unsigned>(unbounded) : notANumberOf(texture);
    return exponent == 0xFF ? other : finite;
  }

private:
  enum { kGuardBits = 4, kHalfShortfall = 24 - 11 };

  /// Whole numbers are filtered to 16 bits.
  __device__ CUPORT_INLINE unsigned normalized(const TextureDescriptor &texture) const {
    int total = static_cast<int>(sum);
    int ofWords = (total + kFullWeight / 2) >> kWeightBits;
    int ofBytes = (total * 257 + kFullWeight / 2) >> kWeightBits;
    int ofSignedBytes = total + (((total >> 4) * 257 + 1024) >> 11);
    if (texture.isSigned) ofBytes = ofSignedBytes;
    return quotientBits(texture.channelBytes == 1 ? ofBytes : ofWords, 0xFFFF >> texture.isSigned);
  }

  long long sum = 0;
  int exponent = 0;
  int signs = -1; ///< Negative while all values are, which gives a zero its sign.
  float unbounded = 0;
};

/// The share of `total` that a weight gives, with ties going up.
CUPORT_DEVICE_FN int shareOf(int total, int weight) {
  return (total * weight + kFullWeight / 2) >> kWeightBits;
}

/// Adds the four texels around a point of one slice, whose weights add up to `total`.
template <int Channels>
CUPORT_DEVICE_FN void blendSlice(Blend (&blends)[Channels], const TextureDescriptor &texture,
                                 Span x, Span y, int z, int total) {
  int right = shareOf(total, x.weight), left = total - right;
  int firstLeft = shareOf(left, kFullWeight - y.weight), secondRight = shareOf(right, y.weight);
  const int weights[4] = {firstLeft, right - secondRight, left - firstLeft, secondRight};
  Texel<Channels> corners[4];
#pragma unroll
  for (int corner = 0; corner < 4; ++corner)
    corners[corner] =
        readTexel<Channels, false>(texture, texelAt(texture, corner & 1 ? x.second : x.first,
                                                    corner & 2 ? y.second : y.first, z));
#pragma unroll
  for (int channel = 0; channel < Channels; ++channel) {
    int values[4];
#pragma unroll
    for (int corner = 0; corner < 4; ++corner) values[corner] = corners[corner].bits[channel];
    blends[channel].add(texture, values, weights);
  }
}

/// What a filter makes of floats that have all the weight: no denormals, and one kind of NaN.
template <int Channels>
CUPORT_DEVICE_FN Texel<Channels> filteredAlone(const TextureDescriptor &texture,
                                               Texel<Channels> texel) {
#pragma unroll
  for (int channel = 0; channel < Channels; ++channel) {
    const unsigned bits = texel.bits[channel], sign = bits & 0x80000000, size = bits - sign;
    const unsigned flushed = size < 0x800000 ? sign : bits, notANumber = notANumberOf(texture);
    texel.bits[channel] = size > 0x7F800000 ? notANumber : flushed;
  }
  return texel;
}

/// Samples `levels[0]` and, if `nextWeight` is not zero, `levels[1]`. A line is a plane of one row.
template <int Channels, int Axes, bool IsFloat, bool HasLevels>
CUPORT_DEVICE_FN Texel<Channels> sample(const TextureDescriptor *levels, TexturePoint point,
                                        int nextWeight) {
  bool isFiltered = IsFloat && ifAnyHas(kFiltering, levels->isFiltered);
  int layer = point.layer ? clampIndex(point.layer, levels->size[2]) : 0;
  Blend blends[Channels];
#pragma nounroll
  for (int level = 0;; ++level) {
    const TextureDescriptor &texture = levels[level];
    Span x = weightedSpanAt(texture, 0, point.x, isFiltered);
    Span y = weightedSpanAt(texture, 1, point.y, isFiltered);
    Span z = {layer, layer, 0};
    if (Axes == 3) z = weightedSpanAt(texture, 2, point.z, isFiltered);
    const char *nearest = texelAt(texture, x.first, y.first, z.first);
    // Stencils sample the middle of a texel, where there is nothing to blend.
    bool blendsLevels = HasLevels && nextWeight;
    bool blendsTexels = isFiltered & (HasLevels | blendsUnits(texture));
    if (!IsFloat || !(blendsLevels | blendsTexels | x.weight | y.weight | z.weight)) {
      Texel<Channels> texel = readTexel<Channels, IsFloat>(texture, nearest);
      return isFiltered ? filteredAlone(texture, texel) : texel;
    }

    int total = level ? nextWeight : kFullWeight - nextWeight, far = shareOf(total, z.weight);
#pragma nounroll
    for (int slice = 0;; ++slice) {
      blendSlice(blends, texture, x, y, slice ? z.second : z.first, slice ? far : total - far);
      if (Axes < 3 || slice) break;
    }
    if (!HasLevels || level || !nextWeight) break;
  }
  Texel<Channels> result;
#pragma unroll
  for (int channel = 0; channel < Channels; ++channel)
    result.bits[channel] = blends[channel].result(*levels);
  return result;
}

template <int Channels, int Axes, bool IsFloat>
CUPORT_DEVICE_FN Texel<Channels> sampleLevel(const TextureDescriptor &texture, TexturePoint point,
                                             float level) {
  level = __builtin_fminf(__builtin_fmaxf(level + texture.levelBias, texture.lowestLevel),
                          texture.highestLevel);
  int steps = static_cast<int>(__builtin_fminf(level, texture.levelCount - 1) * kFullWeight);
  if (!texture.filtersLevels) steps = (steps + kFullWeight / 2) & -kFullWeight;
  return sample<Channels, Axes, IsFloat, true>(&texture + (steps >> kWeightBits), point,
                                               steps & (kFullWeight - 1));
}

/// One channel of the four texels that a filter would blend, anticlockwise from the upper left.
template <bool IsFloat>
CUPORT_DEVICE_FN Texel<4> gather(const TextureDescriptor &texture, float x, float y, int channel) {
  Span across = spanAt(texture, 0, x, true), down = spanAt(texture, 1, y, true);
  Texel<4> result;
#pragma unroll
  for (int corner = 0; corner < 4; ++corner) {
    int column = corner == 1 || corner == 2 ? across.second : across.first;
    int row = corner < 2 ? down.second : down.first;
    result.bits[corner] = readChannel<IsFloat>(texture, texelAt(texture, column, row, 0), channel);
  }
  return result;
}

} // namespace __cuport
