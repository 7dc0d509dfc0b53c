// What a texture or surface object points to. The runtime writes it and kernels read it, so a
// change needs a new kernel image version.
#pragma once

namespace __cuport {

/// How a stored channel becomes the 32 bits that a fetch returns.
enum TexelCoding {
  kTexel32,
  kTexelUnsigned8,
  kTexelSigned8,
  kTexelUnsigned16,
  kTexelSigned16,
  kTexelHalf
};

/// A mipmap has one for each level, one after the other.
struct TextureDescriptor {
  char *texels;
  unsigned long long rowBytes;
  unsigned long long sliceBytes;
  int size[3]; ///< Layers and faces count as the last axis.
  int texelBytes;
  int channels;
  int coding;          ///< A TexelCoding.
  int readsNormalized; ///< Whole numbers become floats from 0 or -1 to 1.
  int hasNormalizedCoordinates;
  int isFiltered;
  int addressMode[3]; ///< Each a cudaTextureAddressMode.
  unsigned border[4]; ///< As a fetch returns it.
  int levelCount;
  int filtersLevels;
  float levelBias, lowestLevel, highestLevel;
};

} // namespace __cuport
