// Surface reads and writes, for objects and for the older references. x counts bytes.
#pragma once
#pragma GCC system_header

#include "addressing.h"
#include "references.h"

namespace __cuport {

/// Lets one function take an object or a reference.
struct SurfaceHandle {
  __device__ CUPORT_INLINE SurfaceHandle(cudaSurfaceObject_t object) : object(object) {}
  template <class T, int Shape>
  __device__ CUPORT_INLINE SurfaceHandle(const surface<T, Shape> &reference)
      : object(objectOf(reference)) {}

  cudaSurfaceObject_t object;
};

/// Calls `access` with the element, unless it is outside and the mode skips it.
template <class T, class Access>
CUPORT_DEVICE_FN void accessSurface(SurfaceHandle handle, int x, int y, int z,
                                    cudaSurfaceBoundaryMode mode, Access access) {
  const TextureDescriptor &surface = descriptorOf(handle.object);
  int column = x < 0 ? -1 : x / static_cast<int>(sizeof(T));
  int insideX = clampIndex(column, surface.size[0] * surface.texelBytes / sizeof(T));
  int insideY = clampIndex(y, surface.size[1]), insideZ = clampIndex(z, surface.size[2]);
  if (mode == cudaBoundaryModeClamp || (insideX == column && insideY == y && insideZ == z))
    access(reinterpret_cast<T *>(surface.texels + insideZ * surface.sliceBytes +
                                 insideY * surface.rowBytes)[insideX]);
  else if (mode == cudaBoundaryModeTrap)
    __builtin_trap();
}

} // namespace __cuport

#define CUPORT_UNWRAP(...) __VA_ARGS__
#define CUPORT_SURFACE(name, parameters, ...)                                                      \
  template <class T>                                                                               \
  CUPORT_DEVICE_FN void name##read(T *result, __cuport::SurfaceHandle handle,                      \
                                   CUPORT_UNWRAP parameters,                                       \
                                   cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {          \
    *result = T();                                                                                 \
    __cuport::accessSurface<T>(handle, __VA_ARGS__, mode, [&](T &element) { *result = element; }); \
  }                                                                                                \
  template <class T>                                                                               \
  CUPORT_DEVICE_FN T name##read(__cuport::SurfaceHandle handle, CUPORT_UNWRAP parameters,          \
                                cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {             \
    T result = T();                                                                                \
    __cuport::accessSurface<T>(handle, __VA_ARGS__, mode, [&](T &element) { result = element; });  \
    return result;                                                                                 \
  }                                                                                                \
  template <class T>                                                                               \
  CUPORT_DEVICE_FN void name##write(T value, __cuport::SurfaceHandle handle,                       \
                                    CUPORT_UNWRAP parameters,                                      \
                                    cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {         \
    __cuport::accessSurface<T>(handle, __VA_ARGS__, mode, [&](T &element) { element = value; });   \
  }

CUPORT_SURFACE(surf1D, (int x), x, 0, 0)
CUPORT_SURFACE(surf2D, (int x, int y), x, y, 0)
CUPORT_SURFACE(surf3D, (int x, int y, int z), x, y, z)
CUPORT_SURFACE(surf1DLayered, (int x, int layer), x, 0, layer)
CUPORT_SURFACE(surf2DLayered, (int x, int y, int layer), x, y, layer)
CUPORT_SURFACE(surfCubemap, (int x, int y, int face), x, y, face)
CUPORT_SURFACE(surfCubemapLayered, (int x, int y, int layerFace), x, y, layerFace)
#undef CUPORT_SURFACE
#undef CUPORT_UNWRAP
