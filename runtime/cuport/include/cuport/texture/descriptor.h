// What a texture or surface object points to. The runtime writes it and kernels read it, so a
// change needs a new kernel image version.
#pragma once

namespace __cuport {

/// A mipmap has one for each level, one after the other.
struct TextureDescriptor {
  char *texels;
  unsigned long long rowBytes;
  unsigned long long sliceBytes;
  char border[16]; ///< A texel, stored like the others.
  int size[3];     ///< Layers and faces count as the last axis.
  int texelBytes;
  int channels;
  int channelBytes;
  int isSigned;
  int isHalf;
  /// If whole numbers are read as floats, the one that stands for 1; otherwise zero.
  int unit;
  int hasNormalizedCoordinates;
  int isFiltered;
  int addressMode[3]; ///< Each a cudaTextureAddressMode.
  int levelCount;
  int filtersLevels;
  float levelBias, lowestLevel, highestLevel;
};

/// What makes a fetch costly. The runtime builds kernels with CUPORT_TEXTURES_LACK set to those
/// that none of the program's textures has had, and the driver drops the code for them.
enum TextureFeature {
  kFiltering = 1,
  kNormalizedCoordinates = 2,
  kRepetition = 4, ///< Wrapping and mirroring.
  kBorder = 8,
  kNarrowChannels = 16,
  kHalves = 32,
  kNormalizedValues = 64,
  kFloatFiltering = 128
};

} // namespace __cuport
