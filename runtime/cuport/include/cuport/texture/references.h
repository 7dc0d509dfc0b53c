// Texture and surface references, which CUDA 12 dropped. On the device a reference is a variable
// that holds an object; binding it sets that variable.
#pragma once
#pragma GCC system_header

#include "../../channel_descriptor.h"

// Programs get at `texture` and `surface` through older_names.h.
namespace __cuport {

template <class T, int Shape = cudaTextureType1D,
          cudaTextureReadMode Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {
#ifndef __CUDA_ARCH__
  texture(int isNormalized = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
          cudaTextureAddressMode address = cudaAddressModeClamp,
          cudaChannelFormatDesc format = cudaCreateChannelDesc<T>())
      : textureReference() {
    normalized = isNormalized;
    filterMode = filter;
    addressMode[0] = addressMode[1] = addressMode[2] = address;
    channelDesc = format;
  }
#else
  texture() = default;
  texture(int, cudaTextureFilterMode = cudaFilterModePoint,
          cudaTextureAddressMode = cudaAddressModeClamp) {}
#endif
};

template <class T, int Shape = cudaSurfaceType1D>
struct __attribute__((device_builtin_surface_type)) surface : surfaceReference {};

template <class Reference>
static __device__ inline unsigned long long objectOf(const Reference &reference) {
  return *reinterpret_cast<const unsigned long long *>(&reference);
}
} // namespace __cuport

inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference,
                                   const void *pointer, const cudaChannelFormatDesc &format,
                                   size_t bytes = UINT_MAX) {
  return ::cudaBindTexture(offset, &reference, pointer, &format, bytes);
}
inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference,
                                   const void *pointer, size_t bytes = UINT_MAX) {
  return ::cudaBindTexture(offset, &reference, pointer, &reference.channelDesc, bytes);
}
inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference,
                                     const void *pointer, const cudaChannelFormatDesc &format,
                                     size_t width, size_t height, size_t pitch) {
  return ::cudaBindTexture2D(offset, &reference, pointer, &format, width, height, pitch);
}
inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference,
                                     const void *pointer, size_t width, size_t height,
                                     size_t pitch) {
  return ::cudaBindTexture2D(offset, reference, pointer, reference.channelDesc, width, height,
                             pitch);
}
inline cudaError_t
cudaBindTextureToArray(const textureReference &reference, cudaArray_const_t array,
                       const cudaChannelFormatDesc &format = cudaChannelFormatDesc()) {
  return ::cudaBindTextureToArray(&reference, array, &format);
}
/// A texture may start at any texel, so a binding never needs an offset.
inline cudaError_t cudaGetTextureAlignmentOffset(size_t *offset, const textureReference &) {
  if (!offset) return cudaErrorInvalidValue;
  *offset = 0;
  return cudaSuccess;
}
inline cudaError_t cudaGetTextureReference(const textureReference **result,
                                           const textureReference *reference) {
  if (!result || !reference) return cudaErrorInvalidValue;
  *result = reference;
  return cudaSuccess;
}
inline cudaError_t cudaUnbindTexture(const textureReference &reference) {
  return ::cudaUnbindTexture(&reference);
}
inline cudaError_t
cudaBindSurfaceToArray(const surfaceReference &reference, cudaArray_const_t array,
                       const cudaChannelFormatDesc &format = cudaChannelFormatDesc()) {
  return ::cudaBindSurfaceToArray(&reference, array, &format);
}
