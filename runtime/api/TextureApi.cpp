// Texture and surface objects, and the older references.
#include "runtime/api/Call.h"
#include "runtime/api/Handles.h"
#include "runtime/texture/References.h"

using namespace cuport::runtime;

namespace {

Levels levelsOf(const cudaResourceDesc &resource) {
  if (resource.resType == cudaResourceTypeArray) return {arrays().at(resource.res.array.array)};
  Levels levels;
  if (resource.resType == cudaResourceTypeMipmappedArray) {
    const std::shared_ptr<Mipmap> mipmap = mipmaps().at(resource.res.mipmap.mipmap);
    for (cudaArray_t level : *mipmap) levels.push_back(arrays().at(level));
  }
  return levels;
}

uint64_t createObject(const cudaResourceDesc &resource, const cudaTextureDesc &sampling) {
  auto object = std::make_shared<TextureObject>(currentDevice().memory, resource,
                                                levelsOf(resource), sampling);
  const uint64_t handle = object->handle();
  textureObjects().insert(handle, std::move(object));
  return handle;
}

cudaResourceDesc resourceOf(cudaArray_const_t array) {
  return {cudaResourceTypeArray, {.array = {const_cast<cudaArray_t>(array)}}};
}

} // namespace

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture, const cudaResourceDesc *resource,
                                    const cudaTextureDesc *sampling,
                                    const cudaResourceViewDesc *view) {
  if (view) return refuseCall("a resource view", "make the texture from the resource as it is");
  return apiCall(__func__, [&] {
    deref(texture) = 0;
    *texture = createObject(deref(resource), deref(sampling));
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return apiCall(__func__, [&] {
    // CUDA takes any number here, and programs destroy an object twice.
    if (!findAllocation(reinterpret_cast<void *>(texture))) return;
    deviceAt(textureObjects().at(texture)->descriptors->owner->context.ordinal).quiesce();
    textureObjects().remove(texture);
  });
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc *resource,
                                             cudaTextureObject_t texture) {
  return apiCall(__func__, [&] { deref(resource) = textureObjects().at(texture)->resource; });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc *sampling,
                                            cudaTextureObject_t texture) {
  return apiCall(__func__, [&] { deref(sampling) = textureObjects().at(texture)->sampling; });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface,
                                    const cudaResourceDesc *resource) {
  return apiCall(__func__, [&] {
    require(surface && deref(resource).resType == cudaResourceTypeArray,
            "a surface needs an array");
    *surface = createObject(*resource, {});
  });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return cudaDestroyTextureObject(surface);
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc *resource,
                                             cudaSurfaceObject_t surface) {
  return cudaGetTextureObjectResourceDesc(resource, surface);
}

cudaError_t cudaBindTexture(size_t *offset, const textureReference *reference, const void *pointer,
                            const cudaChannelFormatDesc *format, size_t bytes) {
  return apiCall(__func__, [&] {
    if (offset) *offset = 0;
    bindTexture(
        currentDevice(), reference,
        {cudaResourceTypeLinear, {.linear = {const_cast<void *>(pointer), deref(format), bytes}}},
        {});
  });
}

cudaError_t cudaBindTexture2D(size_t *offset, const textureReference *reference,
                              const void *pointer, const cudaChannelFormatDesc *format,
                              size_t width, size_t height, size_t pitch) {
  return apiCall(__func__, [&] {
    if (offset) *offset = 0;
    bindTexture(currentDevice(), reference,
                {cudaResourceTypePitch2D,
                 {.pitch2D = {const_cast<void *>(pointer), deref(format), width, height, pitch}}},
                {});
  });
}

cudaError_t cudaBindTextureToArray(const textureReference *reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc * /*the array's own*/) {
  return apiCall(__func__, [&] {
    bindTexture(currentDevice(), reference, resourceOf(array), {arrays().at(array)});
  });
}

cudaError_t cudaUnbindTexture(const textureReference *reference) {
  return apiCall(__func__, [&] { unbindTexture(currentDevice(), reference); });
}

cudaError_t cudaBindSurfaceToArray(const surfaceReference *reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc * /*the array's own*/) {
  return apiCall(__func__, [&] {
    bindSurface(currentDevice(), reference, resourceOf(array), {arrays().at(array)});
  });
}
