// Which calls report a kernel's failure.
#include "../Inputs/show.h"

#include <cassert>

__device__ int counter;
__global__ void failing(int mode) {
  assert(mode);
}

int main() {
  char *device, *pinned, host[8];
  void *pointer;
  int number;
  size_t size;
  float time;
  cudaStream_t stream, second;
  cudaEvent_t event, other;
  cudaGraph_t graph;
  cudaDeviceProp properties;
  cudaPointerAttributes attributes;
  cudaFuncAttributes function;
  cudaMalloc(&device, 8), cudaMallocHost(&pinned, 8);
  cudaStreamCreate(&stream), cudaEventCreate(&event), cudaEventRecord(event);
  failing<<<1, 1>>>(0);
  SHOW(cudaDeviceSynchronize());
  VALUE(cudaGetLastError());
  VALUE(cudaPeekAtLastError());
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetDeviceCount(&number));
  SHOW(cudaGetDevice(&number));
  SHOW(cudaSetDevice(0));
  SHOW(cudaSetDevice(99));
  SHOW(cudaGetDeviceProperties(&properties, 0));
  SHOW(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 0));
  SHOW(cudaDeviceGetLimit(&size, cudaLimitStackSize));
  SHOW(cudaMemGetInfo(&size, &size));
  SHOW(cudaMalloc(&pointer, 4));
  SHOW(cudaMallocHost(&pointer, 4));
  SHOW(cudaMemcpy(host, device, 8, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, device, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyFromSymbol(host, counter, 4));
  SHOW(cudaMemsetAsync(device, 0, 8, stream));
  SHOW(cudaPointerGetAttributes(&attributes, device));
  SHOW(cudaFuncGetAttributes(&function, failing));
  LAUNCH(failing<<<1, 1>>>(0));
  SHOW(cudaStreamCreate(&second));
  SHOW(cudaStreamQuery(stream));
  SHOW(cudaEventCreate(&other));
  SHOW(cudaEventQuery(event));
  SHOW(cudaEventElapsedTime(&time, event, event));
  SHOW(cudaGraphCreate(&graph, 0));
  SHOW(cudaEventDestroy(event));
  SHOW(cudaStreamDestroy(stream));
  SHOW(cudaFree(nullptr));
  SHOW(cudaFree(device));
  SHOW(cudaFreeHost(pinned));
  SHOW(cudaDeviceReset());
}
