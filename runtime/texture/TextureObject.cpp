#include "runtime/texture/TextureObject.h"

#include "runtime/device/Properties.h"
#include "runtime/kernel/Mirrors.h"
#include "runtime/kernel/TextureFeatures.h"
#include "runtime/support/Arithmetic.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <cuport/texture/descriptor.h>

namespace cuport::runtime {
namespace {

using namespace __cuport;

/// The border colour as the texture would store it.
uint32_t encodeBorder(const TextureDescriptor &texture, float color) {
  if (texture.isHalf) return std::bit_cast<uint16_t>(static_cast<_Float16>(color));
  if (!texture.unit) return std::bit_cast<uint32_t>(color);
  const float bounded = std::fmin(std::fmax(color, texture.isSigned ? -1.0F : 0.0F), 1.0F);
  return static_cast<uint32_t>(std::lrint(bounded * static_cast<float>(texture.unit)));
}

void describeSampling(TextureDescriptor &texture, const cudaChannelFormatDesc &format,
                      const cudaTextureDesc &sampling) {
  if (sampling.sRGB || sampling.seamlessCubemap)
    failAndExplain(cudaErrorNotSupported, "sRGB textures and seamless cube maps are not supported");
  const bool isFloat = format.f == cudaChannelFormatKindFloat;
  if (sampling.readMode == cudaReadModeNormalizedFloat) {
    require(!isFloat && format.x < 32, "only 8- and 16-bit whole numbers can be normalized",
            cudaErrorInvalidNormSetting);
    texture.unit = (1 << (format.x - texture.isSigned)) - 1;
  }
  const bool readsFloats = isFloat || texture.unit;
  texture.isFiltered = sampling.filterMode == cudaFilterModeLinear;
  require(readsFloats || !texture.isFiltered, "only floats can be filtered",
          cudaErrorInvalidFilterSetting);
  texture.hasNormalizedCoordinates = sampling.normalizedCoords;
  for (int axis = 0; axis < 3; ++axis) {
    const cudaTextureAddressMode mode = sampling.addressMode[axis];
    require(static_cast<unsigned>(mode) <= cudaAddressModeBorder, "no such address mode");
    // Only normalized coordinates wrap and mirror.
    texture.addressMode[axis] =
        sampling.normalizedCoords || mode == cudaAddressModeBorder ? mode : cudaAddressModeClamp;
  }
  for (int channel = 0; channel < texture.channels; ++channel) {
    const uint32_t bits = encodeBorder(texture, sampling.borderColor[channel]);
    std::memcpy(&texture.border[channel * texture.channelBytes], &bits, texture.channelBytes);
  }
  texture.filtersLevels = readsFloats && sampling.mipmapFilterMode == cudaFilterModeLinear;
  texture.levelBias = sampling.mipmapLevelBias;
  texture.lowestLevel = std::max(sampling.minMipmapLevelClamp, 0.0F);
  texture.highestLevel = std::clamp(sampling.maxMipmapLevelClamp, 0.0F, 32.0F);
}

TextureDescriptor describe(const Region &region, std::array<size_t, 3> size,
                           const cudaChannelFormatDesc &format, const cudaTextureDesc &sampling) {
  TextureDescriptor texture{reinterpret_cast<char *>(region.start), region.pitch,
                            region.slicePitch};
  for (int axis = 0; axis < 3; ++axis) {
    require(size[axis] <= INT_MAX, "the texture is too large");
    texture.size[axis] = static_cast<int>(size[axis]);
  }
  texture.texelBytes = static_cast<int>(texelBytesOf(format));
  texture.channels = 8 * texture.texelBytes / format.x;
  texture.channelBytes = format.x / 8;
  texture.isSigned = format.f == cudaChannelFormatKindSigned;
  texture.isHalf = format.f == cudaChannelFormatKindFloat && format.x == 16;
  texture.levelCount = 1;
  describeSampling(texture, format, sampling);
  return texture;
}

TextureDescriptor describeArray(const Array &array, const cudaTextureDesc &sampling) {
  TextureDescriptor texture =
      describe(array.regionAt({}, {}), {array.extent.width, array.height(), array.depth()},
               array.format, sampling);
  if (array.flags & cudaArrayCubemap) {
    texture.hasNormalizedCoordinates = true;
    if (!sampling.normalizedCoords) std::fill_n(texture.addressMode, 3, cudaAddressModeClamp);
  }
  return texture;
}

void requireReachable(const Memory &memory, const void *start, size_t bytes, size_t texelBytes) {
  const Allocation allocation = findAllocation(start);
  const auto address = reinterpret_cast<uintptr_t>(start);
  require(allocation && address % texelBytes == 0 &&
              bytes <=
                  roundUp(allocation.bytes, kTextureAlignment) - (address - allocation.address),
          "the texture's memory is not aligned, or not in one allocation");
  if (needsMirror(allocation, memory))
    failAndExplain(cudaErrorNotSupported,
                   "this device cannot use host or managed memory as a texture; use cudaMalloc");
}

TextureDescriptor describeLinear(const Memory &memory, const cudaResourceDesc &resource,
                                 cudaTextureDesc sampling) {
  if (resource.resType == cudaResourceTypeLinear) {
    const auto &line = resource.res.linear;
    const size_t texelBytes = texelBytesOf(line.desc);
    // CUDA takes a size that passes the allocation, and cudaBindTexture has one by default.
    size_t bytes = line.sizeInBytes;
    if (const Allocation allocation = findAllocation(line.devPtr))
      bytes = std::min<size_t>(bytes, allocation.start() + allocation.bytes -
                                          static_cast<std::byte *>(line.devPtr));
    requireReachable(memory, line.devPtr, bytes, texelBytes);
    sampling.filterMode = cudaFilterModePoint;
    return describe(line.devPtr, {bytes / texelBytes, 1, 1}, line.desc, sampling);
  }
  require(resource.resType == cudaResourceTypePitch2D, "no such kind of resource");
  const auto &rows = resource.res.pitch2D;
  const size_t texelBytes = texelBytesOf(rows.desc);
  const size_t width = std::max<size_t>(rows.width, 1), height = std::max<size_t>(rows.height, 1);
  require(std::max(width, height) <= kLongestAxis && rows.pitchInBytes % texelBytes == 0,
          "the texture is too large, or its pitch splits a texel");
  requireReachable(
      memory, rows.devPtr,
      saturatingAdd(saturatingMultiply(rows.pitchInBytes, height - 1), width * texelBytes),
      texelBytes);
  return describe({rows.devPtr, rows.pitchInBytes}, {width, height, 1}, rows.desc, sampling);
}

unsigned featuresOf(const TextureDescriptor &texture) {
  const auto hasMode = [&](int mode) { return std::ranges::count(texture.addressMode, mode) != 0; };
  const auto bitIf = [](bool condition, unsigned feature) { return condition ? feature : 0; };
  const bool blends = texture.isFiltered || texture.filtersLevels;
  return bitIf(texture.isFiltered, kFiltering) |
         bitIf(texture.hasNormalizedCoordinates, kNormalizedCoordinates) |
         bitIf(hasMode(cudaAddressModeWrap) || hasMode(cudaAddressModeMirror), kRepetition) |
         bitIf(hasMode(cudaAddressModeBorder), kBorder) |
         bitIf(texture.channelBytes != 4, kNarrowChannels) | bitIf(texture.isHalf, kHalves) |
         bitIf(texture.unit, kNormalizedValues) | bitIf(blends && !texture.unit, kFloatFiltering);
}

} // namespace

TextureObject::TextureObject(Memory &memory, const cudaResourceDesc &resource, Levels arrays,
                             const cudaTextureDesc &sampling)
    : resource(resource), levels(std::move(arrays)), sampling(sampling) {
  std::vector<TextureDescriptor> all;
  for (const std::shared_ptr<Array> &level : levels) all.push_back(describeArray(*level, sampling));
  if (all.empty()) all.push_back(describeLinear(memory, resource, sampling));
  TextureFeatures::note(featuresOf(all.front()));
  all.front().levelCount = static_cast<int>(all.size());
  const size_t bytes = all.size() * sizeof(TextureDescriptor);
  descriptors = OwnedAllocation(memory.allocate(bytes, AllocationKind::Array));
  copyNow(descriptors->start(), all.data(), bytes);
}

} // namespace cuport::runtime
