// The mistakes that programs make most.
#include "../Inputs/show.h"

__device__ int table[4];
__global__ void __launch_bounds__(64) bounded() {}

static void memory() {
  char *device, *pinned, *managed, host[64] = {};
  void *none = host;
  size_t pitch;
  cudaMalloc(&device, 1024);
  cudaMallocHost(&pinned, 64);
  cudaMallocManaged(&managed, 64);
  SHOW(cudaMalloc(&none, 0));
  SHOW(cudaMallocHost(&none, 0));
  SHOW(cudaMallocManaged(&none, 0));
  SHOW(cudaMallocManaged(&none, 4, 0));
  SHOW(cudaMallocPitch(&none, &pitch, 100, 0));
  SHOW(cudaFree(device + 4));
  SHOW(cudaFree(host));
  SHOW(cudaFree(pinned));
  SHOW(cudaFreeHost(device));
  SHOW(cudaFreeHost(host));
  SHOW(cudaMemcpy(device + 1000, host, 64, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, device, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 8, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, host, 8, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(host, device, 8, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(device, device + 8, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, device + 8, 8, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, host, 8, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(host, host + 8, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, host + 8, 8, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(pinned, host, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, nullptr, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, host, 8, cudaMemcpyKind(7)));
  SHOW(cudaMemcpy2D(device, 4, host, 8, 8, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2D(device, 0, host, 0, 8, 1, cudaMemcpyHostToDevice));
  SHOW(cudaMemset(device, 0, 1025));
  SHOW(cudaMemset(host, 0, 4));
  SHOW(cudaMemset(pinned, 0, 4));
  SHOW(cudaMemset(nullptr, 0, 0));
  SHOW(cudaMemset2D(device, 4, 0, 8, 2));
  SHOW(cudaMemcpyToSymbol(table, host, 20));
  SHOW(cudaMemcpyToSymbol(host, host, 4));
  SHOW(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyToSymbol(table, device, 4));
  SHOW(cudaHostRegister(pinned, 64, 0));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostGetDevicePointer(&none, host, 0));
  SHOW(cudaMemPrefetchAsync(device, 4, {cudaMemLocationTypeDevice, 0}, 0));
  SHOW(cudaMemPrefetchAsync(managed, 64, {cudaMemLocationTypeDevice, 0}, 0));
  SHOW(cudaFreeAsync(device, 0));
}

static void execution() {
  cudaEvent_t event;
  cudaStream_t stream;
  cudaGraph_t graph;
  float time;
  int number;
  cudaEventCreate(&event);
  cudaStreamCreate(&stream);
  SHOW(cudaSetDevice(99));
  SHOW(cudaDeviceGetAttribute(&number, cudaDeviceAttr(0), 0));
  SHOW(cudaDeviceEnablePeerAccess(0, 0));
  SHOW(cudaEventElapsedTime(&time, event, event));
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaEventDestroy(nullptr));
  SHOW(cudaStreamDestroy(nullptr));
  SHOW(cudaStreamCreateWithFlags(&stream, 8));
  LAUNCH(bounded<<<0, 1>>>());
  LAUNCH(bounded<<<1, 65>>>());
  LAUNCH(bounded<<<1, 1, 49153>>>());
  SHOW(cudaLaunchKernel((void *)memory, 1, 1, nullptr));
  SHOW(cudaFuncSetAttribute(bounded, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  SHOW(cudaFuncSetAttribute(bounded, cudaFuncAttributeMaxDynamicSharedMemorySize, 16));
  LAUNCH(bounded<<<1, 1, 1024>>>());
  SHOW(cudaStreamEndCapture(stream, &graph));
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
  SHOW(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  LAUNCH(bounded<<<1, 1>>>());
  SHOW(cudaStreamEndCapture(stream, &graph));
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaStreamEndCapture(stream, &graph));
}

int main() {
  memory();
  execution();
}
