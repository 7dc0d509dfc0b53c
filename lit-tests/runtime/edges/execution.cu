// Devices, streams, events and launches at their edges, and which calls wait.
#include "../Inputs/show.h"

#include <atomic>
#include <thread>
#include <unistd.h>

__global__ void idle(int) {}
__global__ void allocating(void **out) { *out = malloc(4); }

static int number;
static unsigned flags;
static size_t size;
static float time_;
static cudaStream_t stream;
static cudaEvent_t event, other;
static void *arguments[] = {&number};

static void devices() {
  cudaDeviceProp properties;
  char text[16];
  SHOW(cudaGetDeviceCount(nullptr));
  SHOW(cudaGetDevice(nullptr));
  SHOW(cudaSetDevice(-1));
  SHOW(cudaInitDevice(99, 0, 0));
  SHOW(cudaInitDevice(0, 0, 2));
  SHOW(cudaRuntimeGetVersion(nullptr));
  SHOW(cudaDriverGetVersion(nullptr));
  SHOW(cudaGetDeviceProperties(nullptr, 0));
  SHOW(cudaGetDeviceProperties(&properties, -1));
  SHOW(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
  SHOW(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 99));
  SHOW(cudaChooseDevice(&number, nullptr));
  SHOW(cudaDeviceGetPCIBusId(text, 4, 0));
  SHOW(cudaDeviceGetPCIBusId(text, 16, 99));
  SHOW(cudaGetDeviceFlags(&flags));
  VALUE(flags);
  SHOW(cudaSetDeviceFlags(3));
  SHOW(cudaSetDeviceFlags(1 << 20));
  SHOW(cudaSetDeviceFlags(cudaDeviceScheduleYield));
  SHOW(cudaGetDeviceFlags(&flags));
  VALUE(flags);
  SHOW(cudaDeviceCanAccessPeer(&number, 0, 0));
  VALUE(number);
  SHOW(cudaDeviceCanAccessPeer(&number, 0, 99));
  SHOW(cudaDeviceEnablePeerAccess(99, 0));
  SHOW(cudaDeviceDisablePeerAccess(0));
  SHOW(cudaDeviceGetP2PAttribute(&number, cudaDevP2PAttrAccessSupported, 0, 0));
  SHOW(cudaDeviceSetCacheConfig(cudaFuncCache(7)));
  SHOW(cudaDeviceGetStreamPriorityRange(nullptr, nullptr));
  printf("%s, %s\n", cudaGetErrorName(cudaError_t(12345)), cudaGetErrorString(cudaError_t(12345)));
}

static void limits() {
  SHOW(cudaDeviceGetLimit(nullptr, cudaLimitStackSize));
  SHOW(cudaDeviceGetLimit(&size, cudaLimitStackSize));
  VALUE(size);
  SHOW(cudaDeviceSetLimit(cudaLimitStackSize, size_t{1} << 40));
  SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20));
  SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 2001));
  SHOW(cudaDeviceGetLimit(&size, cudaLimitStackSize));
  VALUE(size);
  SHOW(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 256));
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  void **out;
  cudaMalloc(&out, sizeof *out);
  LAUNCH(allocating<<<1, 1>>>(out));
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
}

static void lastError() {
  cudaSetDevice(99);
  cudaFree(nullptr);
  VALUE(cudaPeekAtLastError());
  cudaFree(&number);
  VALUE(cudaPeekAtLastError());
  std::thread([] { VALUE(cudaGetLastError()); }).join();
  VALUE(cudaDeviceSynchronize());
  VALUE(cudaGetLastError());
  VALUE(cudaGetLastError());
}

static void streams() {
  SHOW(cudaStreamCreate(nullptr));
  SHOW(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, 1000));
  SHOW(cudaStreamGetPriority(stream, &number));
  VALUE(number);
  SHOW(cudaStreamGetFlags(stream, nullptr));
  SHOW(cudaStreamGetFlags(cudaStreamPerThread, &flags));
  VALUE(flags);
  SHOW(cudaStreamDestroy(cudaStreamLegacy));
  SHOW(cudaStreamDestroy(cudaStreamPerThread));
  SHOW(cudaStreamWaitEvent(stream, nullptr));
  SHOW(cudaStreamAddCallback(stream, nullptr, nullptr, 0));
  SHOW(cudaStreamAddCallback(stream, [](cudaStream_t, cudaError_t, void *) {}, nullptr, 1));
  SHOW(cudaLaunchHostFunc(stream, nullptr, nullptr));
}

static void events() {
  SHOW(cudaEventCreate(nullptr));
  SHOW(cudaEventCreateWithFlags(&event, 8));
  SHOW(cudaEventCreateWithFlags(&event, cudaEventInterprocess));
  cudaEventCreate(&event);
  cudaEventCreateWithFlags(&other, cudaEventDisableTiming);
  SHOW(cudaEventQuery(event));
  SHOW(cudaEventSynchronize(event));
  SHOW(cudaStreamWaitEvent(stream, event));
  SHOW(cudaStreamWaitEvent(stream, event, 2));
  SHOW(cudaStreamWaitEvent(stream, event, cudaEventWaitExternal));
  SHOW(cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal));
  SHOW(cudaEventRecordWithFlags(event, stream, 2));
  SHOW(cudaEventQuery(nullptr));
  SHOW(cudaEventSynchronize(nullptr));
  cudaEventRecord(event), cudaEventRecord(other), cudaDeviceSynchronize();
  SHOW(cudaEventElapsedTime(nullptr, event, event));
  SHOW(cudaEventElapsedTime(&time_, event, nullptr));
  SHOW(cudaEventElapsedTime(&time_, event, other));
  SHOW(cudaEventElapsedTime(&time_, event, event));
  VALUE(time_ == 0);
}

// A host function holds a stream up, to show which calls wait for it and which streams do.
static void order() {
  static std::atomic<bool> isOpen;
  cudaStream_t held, blocking;
  char *device, *pinned, host[8] = {};
  cudaStreamCreate(&held), cudaStreamCreate(&blocking);
  cudaMalloc(&device, 16), cudaMallocHost(&pinned, 8);
  idle<<<1, 1>>>(0), cudaMemsetAsync(device, 0, 8), cudaDeviceSynchronize();
  cudaLaunchHostFunc(held, [](void *) { for (int i = 0; i < 30000 && !isOpen; ++i) usleep(1000); if (!isOpen) puts("a call waited"); }, nullptr);
  SHOW(cudaStreamQuery(held));
  SHOW(cudaStreamQuery(blocking));
  SHOW(cudaStreamQuery(0));
  SHOW(cudaStreamQuery(cudaStreamPerThread));
  SHOW(cudaEventRecord(event, held));
  SHOW(cudaEventQuery(event));
  SHOW(cudaEventElapsedTime(&time_, event, event));
  SHOW(cudaMemcpyAsync(device, pinned, 8, cudaMemcpyHostToDevice, held));
  SHOW(cudaMemcpyAsync(device, host, 8, cudaMemcpyHostToDevice, held));
  SHOW(cudaMemcpyAsync(pinned, device, 8, cudaMemcpyDeviceToHost, held));
  SHOW(cudaMemsetAsync(device, 0, 8));
  SHOW(cudaStreamSynchronize(stream));
  LAUNCH(idle<<<1, 1, 0, blocking>>>(0));
  SHOW(cudaStreamQuery(blocking));
  SHOW(cudaEventDestroy(event));
  SHOW(cudaStreamDestroy(held));
  isOpen = true;
  SHOW(cudaStreamSynchronize(blocking));
}

static void launches() {
  cudaFuncAttributes attributes;
  LAUNCH(idle<<<1, 0>>>(0));
  LAUNCH(idle<<<1, 1025>>>(0));
  LAUNCH(idle<<<1, dim3(1, 1, 65)>>>(0));
  LAUNCH(idle<<<1, dim3(32, 32, 2)>>>(0));
  LAUNCH(idle<<<dim3(1, 65536), 1>>>(0));
  LAUNCH(idle<<<1u << 31, 1>>>(0));
  LAUNCH(idle<<<1, 1, 49152>>>(0));
  SHOW(cudaLaunchKernel((void *)nullptr, 1, 1, arguments));
  SHOW(cudaLaunchKernel((void *)idle, 1, 1, nullptr));
  SHOW(cudaLaunchCooperativeKernel((void *)idle, 0, 1, arguments));
  SHOW(cudaFuncGetAttributes(nullptr, idle));
  SHOW(cudaFuncGetAttributes(&attributes, (void *)nullptr));
  SHOW(cudaFuncGetAttributes(&attributes, (void *)launches));
  SHOW(cudaFuncGetAttributes(&attributes, idle));
  VALUE(attributes.maxDynamicSharedSizeBytes);
  VALUE(attributes.preferredShmemCarveout);
  SHOW(cudaFuncSetAttribute(idle, cudaFuncAttribute(0), 0));
  SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, -1));
  SHOW(cudaFuncSetAttribute(idle, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
  SHOW(cudaFuncSetCacheConfig(idle, cudaFuncCache(7)));
  SHOW(cudaFuncSetCacheConfig((void *)nullptr, cudaFuncCachePreferL1));
  SHOW(cudaFuncGetParamInfo((void *)idle, 1, &size, &size));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(nullptr, idle, 32, 0));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, idle, 0, 0));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, idle, 2048, 0));
  VALUE(number);
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, idle, 32, 1 << 20));
  VALUE(number);
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&number, idle, 32, 0, 2));
}

static void reset() {
  void *device, *pinned;
  cudaFuncAttributes attributes;
  cudaMalloc(&device, 4), cudaMallocHost(&pinned, 4);
  cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 16);
  cudaSetDevice(99);
  SHOW(cudaDeviceReset());
  SHOW(cudaDeviceReset());
  SHOW(cudaFree(device));
  SHOW(cudaFreeHost(pinned));
  SHOW(cudaGetDeviceFlags(&flags));
  VALUE(flags);
  SHOW(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize));
  VALUE(size);
  SHOW(cudaFuncGetAttributes(&attributes, idle));
  VALUE(attributes.maxDynamicSharedSizeBytes);
}

int main() {
  devices();
  limits();
  lastError();
  streams();
  events();
  launches();
  reset();
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaEventCreate(&event);
  order();
}
