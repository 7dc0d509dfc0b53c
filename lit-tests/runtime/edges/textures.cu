// Arrays and texture objects at their edges.
#include "../Inputs/show.h"

static const cudaChannelFormatDesc kFloat = {32, 0, 0, 0, cudaChannelFormatKindFloat};
static cudaArray_t array;
static char *device, host[1024];

static cudaError_t make(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0) {
  return cudaMalloc3DArray(&array, &format, extent, flags);
}

static void arrays() {
  SHOW(cudaMallocArray(nullptr, &kFloat, 4));
  SHOW(cudaMallocArray(&array, nullptr, 4));
  SHOW(cudaMallocArray(&array, &kFloat, 0));
  SHOW(cudaMallocArray(&array, &kFloat, 4, 4, cudaArrayLayered));
  SHOW(make({32, 32, 32, 0, cudaChannelFormatKindFloat}, {4, 0, 0}));
  SHOW(make({8, 0, 0, 0, cudaChannelFormatKindFloat}, {4, 0, 0}));
  SHOW(make({64, 0, 0, 0, cudaChannelFormatKindSigned}, {4, 0, 0}));
  SHOW(make({8, 16, 0, 0, cudaChannelFormatKindSigned}, {4, 0, 0}));
  SHOW(make({8, 0, 0, 0, cudaChannelFormatKindNone}, {4, 0, 0}));
  SHOW(make(kFloat, {0, 0, 0}));
  SHOW(make(kFloat, {4, 0, 4}));
  SHOW(make(kFloat, {4, 0, 4}, cudaArrayLayered));
  SHOW(make(kFloat, {4, 4, 5}, cudaArrayCubemap));
  SHOW(make(kFloat, {4, 4, 4}, cudaArrayTextureGather));
  SHOW(make(kFloat, {1 << 20, 0, 0}));
  SHOW(make(kFloat, {4, 4, 0}, 1 << 20));
  SHOW(cudaFreeArray(nullptr));
  SHOW(cudaArrayGetInfo(nullptr, nullptr, nullptr, nullptr));
  SHOW(cudaGetChannelDesc(nullptr, nullptr));
  SHOW(make(kFloat, {4, 4, 0}));
  SHOW(cudaArrayGetInfo(nullptr, nullptr, nullptr, array));
  SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 16, 20, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 8, 16, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 0, 16, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DToArray(array, 0, 3, host, 16, 16, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DToArray(array, 1, 0, host, 16, 4, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 16, 3, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 16, 16, 1, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy2DToArray(array, 0, 0, host, 16, 16, 1, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy2DToArray(nullptr, 0, 0, host, 16, 16, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DToArray(nullptr, 0, 0, host, 16, 0, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DFromArray(host, 16, array, 0, 0, 16, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DFromArray(host, 8, array, 0, 0, 16, 2, cudaMemcpyDeviceToHost));

  cudaMipmappedArray_t mipmap;
  cudaArray_t level;
  SHOW(cudaMallocMipmappedArray(&mipmap, &kFloat, {8, 8, 0}, 99));
  SHOW(cudaGetMipmappedArrayLevel(&level, mipmap, 3));
  SHOW(cudaGetMipmappedArrayLevel(&level, mipmap, 4));
  SHOW(cudaFreeMipmappedArray(mipmap));
  SHOW(cudaFreeMipmappedArray(nullptr));
}

static cudaTextureObject_t texture;
static cudaError_t linear(void *start, size_t bytes, cudaTextureDesc sampling = {}) {
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {start, kFloat, bytes};
  return cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
}
static cudaError_t pitched(void *start, size_t width, size_t height, size_t pitch) {
  cudaResourceDesc resource = {cudaResourceTypePitch2D};
  cudaTextureDesc sampling = {};
  resource.res.pitch2D = {start, kFloat, width, height, pitch};
  return cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
}

static void objects() {
  cudaResourceDesc resource = {cudaResourceTypeArray};
  cudaTextureDesc sampling = {};
  cudaSurfaceObject_t surface;
  SHOW(cudaCreateTextureObject(&texture, nullptr, &sampling, nullptr));
  SHOW(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  resource.res.array.array = array;
  SHOW(cudaCreateTextureObject(nullptr, &resource, &sampling, nullptr));
  SHOW(cudaCreateSurfaceObject(&surface, &resource));
  SHOW(linear(nullptr, 16));
  SHOW(linear(host, 16));
  SHOW(linear(device, 0));
  SHOW(linear(device, 1 << 24));
  SHOW(linear(device + 2, 16));
  SHOW((sampling.readMode = cudaReadModeNormalizedFloat, linear(device, 16, sampling)));
  SHOW(pitched(device, 0, 0, 32));
  SHOW(pitched(device, 16, 2, 32));
  SHOW(pitched(device, 8, 2, 32));
  SHOW(cudaDestroyTextureObject(texture));
  SHOW(cudaDestroyTextureObject(0));
  SHOW(cudaDestroySurfaceObject(0));
  SHOW(cudaGetTextureObjectResourceDesc(&resource, 0));
  SHOW(cudaDestroyTextureObject(texture));
}

int main() {
  cudaMalloc(&device, 4096);
  arrays();
  objects();
}
