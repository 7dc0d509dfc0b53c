// The registers that describe the machine.
// RUN: cuport-cc %s -o %t && with-device pocl3 %t | FileCheck %s
// CHECK: 64 blocks know their processor; the halves agree: 1; waited: 1
#include <chrono>
#include <cstdio>

__global__ void processors(int *out, unsigned count) {
  unsigned own, limit;
  asm volatile("mov.u32 %0, %%smid; mov.u32 %1, %%nsmid;" : "=r"(own), "=r"(limit));
  atomicAdd(out, own < count && count <= limit);
}

__global__ void wait(int *out, unsigned nanoseconds) {
  unsigned long long start, now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  while (now - start < nanoseconds);
  unsigned high;
  asm volatile("mov.u32 %0, %%globaltimer_hi;" : "=r"(high));
  *out = high - unsigned(now >> 32) <= 1;
}

int main() {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  int *out;
  cudaMallocManaged(&out, 2 * sizeof(int));
  out[0] = out[1] = 0;
  processors<<<64, 1>>>(out, device.multiProcessorCount);
  wait<<<1, 1>>>(out + 1, 0);
  cudaDeviceSynchronize();
  const auto start = std::chrono::system_clock::now();
  wait<<<1, 1>>>(out + 1, 20000000);
  cudaDeviceSynchronize();
  printf("%d blocks know their processor; the halves agree: %d; waited: %d\n", out[0], out[1],
         std::chrono::system_clock::now() - start > std::chrono::milliseconds(19));
}
