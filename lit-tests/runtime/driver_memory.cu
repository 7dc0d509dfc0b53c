// The driver API's virtual memory and textures. The program passes under CUDA too.
// RUN: cuport-cc %s -lcuda -o %t
// RUN: %each-device '%t'
#include <cassert>
#include <cuda.h>

#define OK(...) assert(int(__VA_ARGS__) == 0)

__global__ void mark(int *words, size_t stride) { words[threadIdx.x * stride] += threadIdx.x + 1; }

static int wordAt(CUdeviceptr address) {
  int word;
  OK(cuMemcpyDtoH(&word, address, sizeof word));
  return word;
}

static void virtualMemory() {
  CUmemAllocationProp properties = {CU_MEM_ALLOCATION_TYPE_PINNED};
  properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
  const CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  size_t page;
  CUdeviceptr start;
  CUmemGenericAllocationHandle handles[2];
  OK(cuMemGetAllocationGranularity(&page, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  OK(cuMemAddressReserve(&start, 2 * page, 0, 0, 0));
  assert(start % page == 0);
  for (int index : {0, 1}) {
    OK(cuMemCreate(&handles[index], page, &properties, 0));
    OK(cuMemMap(start + index * page, page, 0, handles[index], 0));
  }
  OK(cuMemSetAccess(start, 2 * page, &access, 1));
  OK(cuMemsetD32(start, 40, 2 * page / 4));
  mark<<<1, 2>>>(reinterpret_cast<int *>(start), page / 4);
  OK(cudaDeviceSynchronize());

  // The contents go with the handle.
  OK(cuMemUnmap(start, 2 * page));
  for (int index : {0, 1}) {
    OK(cuMemMap(start + index * page, page, 0, handles[1 - index], 0));
    OK(cuMemRelease(handles[1 - index]));
  }
  OK(cuMemSetAccess(start, 2 * page, &access, 1));
  assert(wordAt(start) == 42 && wordAt(start + page) == 41 && wordAt(start + 4) == 40);
  OK(cuMemUnmap(start, 2 * page));
  OK(cuMemAddressFree(start, 2 * page));
}

__global__ void fetch(cudaTextureObject_t texture, float *out) {
  *out = tex2D<float>(texture, 1.5f, 0.5f);
}

static void textures() {
  const unsigned char texels[2][3] = {{0, 0, 0}, {0, 7, 255}};
  const CUDA_ARRAY_DESCRIPTOR shape = {2, 2, CU_AD_FORMAT_UNSIGNED_INT8, 1};
  CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_ARRAY};
  OK(cuArrayCreate(&resource.res.array.hArray, &shape));
  CUDA_MEMCPY2D copy = {1, 1, CU_MEMORYTYPE_HOST, texels};
  copy.srcPitch = sizeof texels[0];
  copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
  copy.dstArray = resource.res.array.hArray;
  copy.WidthInBytes = 2;
  copy.Height = 1;
  OK(cuMemcpy2D(&copy));
  const CUDA_TEXTURE_DESC sampling = {};
  CUtexObject texture;
  OK(cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
  float *out, value;
  OK(cudaMalloc(&out, sizeof value));
  fetch<<<1, 1>>>(texture, out);
  OK(cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost));
  assert(value == 1);
  OK(cuTexObjectDestroy(texture));
  OK(cuArrayDestroy(copy.dstArray));
}

int main() {
  OK(cudaSetDevice(0));
  virtualMemory();
  textures();
}
