// The texture fetch functions, for objects and for the older references.
#pragma once
#pragma GCC system_header

#include "references.h"
#include "sampling.h"
#include "texel_types.h"

namespace __cuport {

template <class Channel> CUPORT_DEVICE_FN Channel channelOf(unsigned bits, Channel *) {
  return static_cast<Channel>(bits);
}
CUPORT_DEVICE_FN float channelOf(unsigned bits, float *) { return bitCast<float>(bits); }

/// Fetches that return a T. Only floats are ever filtered, so other types leave that code out.
template <class T> struct Fetch {
  typedef typename TexelTraits<T>::Channel Channel;
  enum { kChannels = TexelTraits<T>::kChannels, kIsFloat = __is_same(Channel, float) };

  CUPORT_DEVICE_FN T typed(Texel<kChannels> texel) {
    T result;
    Channel *channels = reinterpret_cast<Channel *>(&result);
#pragma unroll
    for (int channel = 0; channel < kChannels; ++channel)
      channels[channel] = channelOf(texel.bits[channel], channels);
    return result;
  }

  CUPORT_DEVICE_FN T element(cudaTextureObject_t object, int x) {
    const TextureDescriptor &texture = descriptorOf(object);
    Texel<kChannels> texel = {};
    if (static_cast<unsigned>(x) < static_cast<unsigned>(texture.size[0]))
      texel = readTexel<kChannels, kIsFloat>(texture, texture.texels + static_cast<long long>(x) *
                                                                           texture.texelBytes);
    return typed(texel);
  }

  template <int Axes>
  CUPORT_DEVICE_FN T at(cudaTextureObject_t object, float x, float y, float z, int layer) {
    TexturePoint point = {x, y, z, layer};
    return typed(sample<kChannels, Axes, kIsFloat, false>(&descriptorOf(object), point, 0));
  }

  template <int Axes>
  CUPORT_DEVICE_FN T at(cudaTextureObject_t object, float x, float y, float z, int layer,
                        float level) {
    TexturePoint point = {x, y, z, layer};
    return typed(sampleLevel<kChannels, Axes, kIsFloat>(descriptorOf(object), point, level));
  }

  template <class... Level>
  CUPORT_DEVICE_FN T onCube(cudaTextureObject_t object, float x, float y, float z, int layer,
                            Level... level) {
    TexturePoint point = pointOnCube(descriptorOf(object), x, y, z, layer);
    return at<2>(object, point.x, point.y, 0, point.layer, level...);
  }

  CUPORT_DEVICE_FN T byGradients() {
    __cuport_refuse("texture fetches with gradients are not supported",
                    "compute the level of detail, and use the Lod form of the fetch");
    return T();
  }
};

/// What a texture reference's fetches return.
template <class T, cudaTextureReadMode Mode> struct Fetched {
  typedef T Type;
};
template <class T> struct Fetched<T, cudaReadModeNormalizedFloat> {
  typedef typename TexelTraits<T>::Normalized Type;
};

} // namespace __cuport

#define CUPORT_UNWRAP(...) __VA_ARGS__
/// Defines a fetch that returns its result, one that stores it, and one for a reference.
#define CUPORT_FETCH(name, parameters, ...)                                                        \
  template <class T>                                                                               \
  CUPORT_DEVICE_FN T name(cudaTextureObject_t object, CUPORT_UNWRAP parameters) {                  \
    return __cuport::Fetch<T>::__VA_ARGS__;                                                        \
  }                                                                                                \
  template <class T>                                                                               \
  CUPORT_DEVICE_FN void name(T *result, cudaTextureObject_t object, CUPORT_UNWRAP parameters) {    \
    *result = __cuport::Fetch<T>::__VA_ARGS__;                                                     \
  }                                                                                                \
  template <class T, int Shape, cudaTextureReadMode Mode>                                          \
  CUPORT_DEVICE_FN typename __cuport::Fetched<T, Mode>::Type name(                                 \
      const __cuport::texture<T, Shape, Mode> &reference, CUPORT_UNWRAP parameters) {              \
    cudaTextureObject_t object = __cuport::objectOf(reference);                                    \
    return __cuport::Fetch<typename __cuport::Fetched<T, Mode>::Type>::__VA_ARGS__;                \
  }
#define CUPORT_FETCHES(name, Gradient, parameters, function, ...)                                  \
  CUPORT_FETCH(name, parameters, function(object, __VA_ARGS__))                                    \
  CUPORT_FETCH(name##Lod, (CUPORT_UNWRAP2 parameters, float level),                                \
               function(object, __VA_ARGS__, level))                                               \
  CUPORT_FETCH(name##Grad, (CUPORT_UNWRAP2 parameters, Gradient, Gradient), byGradients())
// A macro cannot expand within itself.
#define CUPORT_UNWRAP2(...) __VA_ARGS__

CUPORT_FETCH(tex1Dfetch, (int x), element(object, x))
CUPORT_FETCHES(tex1D, float, (float x), template at<1>, x, 0, 0, 0)
CUPORT_FETCHES(tex2D, float2, (float x, float y), template at<2>, x, y, 0, 0)
CUPORT_FETCHES(tex3D, float4, (float x, float y, float z), template at<3>, x, y, z, 0)
CUPORT_FETCHES(tex1DLayered, float, (float x, int layer), template at<1>, x, 0, 0, layer)
CUPORT_FETCHES(tex2DLayered, float2, (float x, float y, int layer), template at<2>, x, y, 0, layer)
CUPORT_FETCHES(texCubemap, float4, (float x, float y, float z), onCube, x, y, z, 0)
CUPORT_FETCHES(texCubemapLayered, float4, (float x, float y, float z, int layer), onCube, x, y, z,
               layer)
#undef CUPORT_FETCHES
#undef CUPORT_FETCH
#undef CUPORT_UNWRAP2
#undef CUPORT_UNWRAP

template <class T>
CUPORT_DEVICE_FN T tex2Dgather(cudaTextureObject_t object, float x, float y, int channel = 0) {
  return __cuport::Fetch<T>::typed(__cuport::gather<__cuport::Fetch<T>::kIsFloat>(
      __cuport::descriptorOf(object), x, y, channel));
}
template <class T>
CUPORT_DEVICE_FN void tex2Dgather(T *result, cudaTextureObject_t object, float x, float y,
                                  int channel = 0) {
  *result = tex2Dgather<T>(object, x, y, channel);
}
template <class T, cudaTextureReadMode Mode,
          class Result =
              typename __cuport::TexelTraits<typename __cuport::Fetched<T, Mode>::Type>::Gathered>
CUPORT_DEVICE_FN Result tex2Dgather(const __cuport::texture<T, cudaTextureType2D, Mode> &reference,
                                    float x, float y, int channel = 0) {
  return tex2Dgather<Result>(__cuport::objectOf(reference), x, y, channel);
}
