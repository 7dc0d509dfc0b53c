// Arrays, copies of boxes and textures, which the driver API describes with structs of its own.
#include "runtime/api/Handles.h"
#include "runtime/api/TransferCall.h"
#include "runtime/driver/DriverCall.h"
#include "runtime/support/Arithmetic.h"

using namespace cuport::runtime;

namespace {

cudaArray_t arrayOf(CUarray array) { return reinterpret_cast<cudaArray_t>(array); }

/// What is no format gives a description that the runtime API turns down.
cudaChannelFormatDesc formatOf(CUarray_format format, unsigned channels) {
  const auto describe = [&](int bits, cudaChannelFormatKind kind) -> cudaChannelFormatDesc {
    return {channels - 1 < 4 ? bits : 0, channels > 1 ? bits : 0, channels > 2 ? bits : 0,
            channels > 3 ? bits : 0, kind};
  };
  switch (format) {
  case CU_AD_FORMAT_UNSIGNED_INT8: return describe(8, cudaChannelFormatKindUnsigned);
  case CU_AD_FORMAT_UNSIGNED_INT16: return describe(16, cudaChannelFormatKindUnsigned);
  case CU_AD_FORMAT_UNSIGNED_INT32: return describe(32, cudaChannelFormatKindUnsigned);
  case CU_AD_FORMAT_SIGNED_INT8: return describe(8, cudaChannelFormatKindSigned);
  case CU_AD_FORMAT_SIGNED_INT16: return describe(16, cudaChannelFormatKindSigned);
  case CU_AD_FORMAT_SIGNED_INT32: return describe(32, cudaChannelFormatKindSigned);
  case CU_AD_FORMAT_HALF: return describe(16, cudaChannelFormatKindFloat);
  case CU_AD_FORMAT_FLOAT: return describe(32, cudaChannelFormatKindFloat);
  }
  return describe(0, cudaChannelFormatKindNone);
}

/// One side of a copy.
struct Side {
  Region regionOf(const Extent &box) const {
    if (type == CU_MEMORYTYPE_ARRAY) return arrays().at(arrayOf(array))->regionAt(position, box);
    const size_t rowBytes = pitch || box.height > 1 ? pitch : position.x + box.width;
    return pitchedRegion(
        {type == CU_MEMORYTYPE_HOST ? const_cast<void *>(host) : reinterpret_cast<void *>(device),
         rowBytes, 0, height},
        position, box);
  }

  CUmemorytype type;
  const void *host;
  CUdeviceptr device;
  CUarray array;
  cudaPos position;
  size_t pitch, height;
};

Copy copyBetween(const Side &to, const Side &from, const Extent &box) {
  return {to.regionOf(box), from.regionOf(box), box};
}

Copy boxCopyOf(const CUDA_MEMCPY2D &copy) {
  return copyBetween({copy.dstMemoryType,
                      copy.dstHost,
                      copy.dstDevice,
                      copy.dstArray,
                      {copy.dstXInBytes, copy.dstY},
                      copy.dstPitch},
                     {copy.srcMemoryType,
                      copy.srcHost,
                      copy.srcDevice,
                      copy.srcArray,
                      {copy.srcXInBytes, copy.srcY},
                      copy.srcPitch},
                     {copy.WidthInBytes, copy.Height});
}

Copy boxCopyOf(const CUDA_MEMCPY3D &copy) {
  return copyBetween({copy.dstMemoryType,
                      copy.dstHost,
                      copy.dstDevice,
                      copy.dstArray,
                      {copy.dstXInBytes, copy.dstY, copy.dstZ},
                      copy.dstPitch,
                      copy.dstHeight},
                     {copy.srcMemoryType,
                      copy.srcHost,
                      copy.srcDevice,
                      copy.srcArray,
                      {copy.srcXInBytes, copy.srcY, copy.srcZ},
                      copy.srcPitch,
                      copy.srcHeight},
                     {copy.WidthInBytes, copy.Height, copy.Depth});
}

struct Resource {
  cudaResourceDesc description;
  cudaChannelFormatDesc format;
};

Resource resourceOf(const CUDA_RESOURCE_DESC &resource) {
  if (resource.resType == CU_RESOURCE_TYPE_ARRAY) {
    cudaArray_t array = arrayOf(resource.res.array.hArray);
    return {{cudaResourceTypeArray, {.array = {array}}}, arrays().at(array)->format};
  }
  // The two kinds of linear memory start alike.
  const auto &rows = resource.res.pitch2D;
  auto *start = reinterpret_cast<void *>(rows.devPtr);
  const cudaChannelFormatDesc format = formatOf(rows.format, rows.numChannels);
  if (resource.resType == CU_RESOURCE_TYPE_LINEAR)
    return {{cudaResourceTypeLinear, {.linear = {start, format, resource.res.linear.sizeInBytes}}},
            format};
  require(resource.resType == CU_RESOURCE_TYPE_PITCH2D, "no such kind of resource");
  return {{cudaResourceTypePitch2D,
           {.pitch2D = {start, format, rows.width, rows.height, rows.pitchInBytes}}},
          format};
}

cudaTextureDesc samplingOf(const CUDA_TEXTURE_DESC &given, const cudaChannelFormatDesc &format) {
  cudaTextureDesc sampling{};
  for (int axis = 0; axis < 3; ++axis)
    sampling.addressMode[axis] = static_cast<cudaTextureAddressMode>(given.addressMode[axis]);
  sampling.filterMode = static_cast<cudaTextureFilterMode>(given.filterMode);
  // Unlike in the runtime API, narrow integers are read as floats unless a flag says otherwise.
  if (!(given.flags & CU_TRSF_READ_AS_INTEGER) && format.f != cudaChannelFormatKindFloat &&
      format.x < 32)
    sampling.readMode = cudaReadModeNormalizedFloat;
  sampling.normalizedCoords = (given.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0;
  sampling.sRGB = (given.flags & CU_TRSF_SRGB) != 0;
  sampling.seamlessCubemap = (given.flags & CU_TRSF_SEAMLESS_CUBEMAP) != 0;
  std::copy_n(given.borderColor, 4, sampling.borderColor);
  return sampling;
}

} // namespace

CUresult cuArray3DCreate(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *description) {
  return driverCall(__func__, [&] {
    const CUDA_ARRAY3D_DESCRIPTOR &shape = deref(description);
    const cudaChannelFormatDesc format = formatOf(shape.Format, shape.NumChannels);
    const cudaError_t code =
        cudaMalloc3DArray(reinterpret_cast<cudaArray_t *>(array), &format,
                          {shape.Width, shape.Height, shape.Depth}, shape.Flags);
    return code == cudaErrorInvalidChannelDescriptor ? cudaErrorInvalidValue : code;
  });
}

CUresult cuArrayCreate(CUarray *array, const CUDA_ARRAY_DESCRIPTOR *description) {
  if (!description) return CUDA_ERROR_INVALID_VALUE;
  const CUDA_ARRAY3D_DESCRIPTOR shape{description->Width, description->Height, 0,
                                      description->Format, description->NumChannels};
  return cuArray3DCreate(array, &shape);
}

CUresult cuArrayDestroy(CUarray array) {
  return viaRuntime([&] { return cudaFreeArray(arrayOf(array)); });
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D *copy) {
  return viaRuntime(
      [&] { return blockingCall("cuMemcpy2D", [&] { return boxCopyOf(deref(copy)); }); });
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *copy, CUstream stream) {
  return viaRuntime([&] {
    return streamCall("cuMemcpy2DAsync", stream, [&] { return boxCopyOf(deref(copy)); });
  });
}

CUresult cuMemcpy3D(const CUDA_MEMCPY3D *copy) {
  return viaRuntime(
      [&] { return blockingCall("cuMemcpy3D", [&] { return boxCopyOf(deref(copy)); }); });
}

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D *copy, CUstream stream) {
  return viaRuntime([&] {
    return streamCall("cuMemcpy3DAsync", stream, [&] { return boxCopyOf(deref(copy)); });
  });
}

CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D *copy) { return cuMemcpy2D(copy); }

CUresult cuTexObjectCreate(CUtexObject *texture, const CUDA_RESOURCE_DESC *resource,
                           const CUDA_TEXTURE_DESC *sampling, const CUDA_RESOURCE_VIEW_DESC *view) {
  return driverCall(__func__, [&] {
    const Resource texels = resourceOf(deref(resource));
    const cudaTextureDesc modes = samplingOf(deref(sampling), texels.format);
    return cudaCreateTextureObject(texture, &texels.description, &modes,
                                   reinterpret_cast<const cudaResourceViewDesc *>(view));
  });
}

CUresult cuTexObjectDestroy(CUtexObject texture) {
  return viaRuntime([&] { return cudaDestroyTextureObject(texture); });
}

CUresult cuSurfObjectCreate(CUsurfObject *surface, const CUDA_RESOURCE_DESC *resource) {
  return driverCall(__func__, [&] {
    const Resource texels = resourceOf(deref(resource));
    return cudaCreateSurfaceObject(surface, &texels.description);
  });
}

CUresult cuSurfObjectDestroy(CUsurfObject surface) { return cuTexObjectDestroy(surface); }
