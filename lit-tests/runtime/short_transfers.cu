// Short copies and fills at every alignment, which kernels make on NVIDIA's driver, and managed
// variables, which share one mirror where the device cannot reach them.
// RUN: cuport-cc %s -lcuda -o %t
// RUN: %t | FileCheck %s
// RUN: CUPORT_MEMORY=offsets %t | FileCheck %s

#include <cstdio>
#include <cstring>
#include <cuda.h>
#include <vector>

constexpr size_t kHalf = 20000;

__managed__ char flag;
__managed__ double total = 0.5;
__managed__ int counts[300];

__global__ void tally(int *last) {
  atomicAdd(&counts[threadIdx.x], flag);
  if (threadIdx.x == 0) total *= 3, ++*last;
}

int main() {
  char *device = nullptr, *pinned = nullptr;
  cudaMalloc(&device, 2 * kHalf);
  cudaMallocHost(&pinned, kHalf);
  std::vector<char> expected(2 * kHalf), found(2 * kHalf);
  int wrong = 0;
  for (size_t offset : {0, 1, 2, 4, 16})
    for (size_t bytes : {1, 4, 15, 16, 17, 4100, 16400}) {
      for (size_t i = 0; i < 2 * kHalf; ++i) expected[i] = i * 7 + bytes;
      cudaMemcpy(device, expected.data(), 2 * kHalf, cudaMemcpyHostToDevice);
      auto copy = [&](size_t to, size_t from) {
        std::memmove(&expected[to], &expected[from], bytes);
      };
      cudaMemcpyAsync(device + kHalf + offset, device, bytes, cudaMemcpyDeviceToDevice);
      copy(kHalf + offset, 0);
      cudaMemcpyAsync(pinned + offset, device + 32, bytes, cudaMemcpyDeviceToHost);
      cudaMemcpyAsync(device + kHalf + 2000, pinned + offset, bytes, cudaMemcpyHostToDevice);
      copy(kHalf + 2000, 32);
      cudaMemsetAsync(device + offset, 0x1A5, bytes);
      std::memset(&expected[offset], 0xA5, bytes);
      cuMemsetD16Async((CUdeviceptr)(device + 64 + 2 * offset), 0x1234, bytes / 4, nullptr);
      for (size_t i = 0; i < bytes / 4; ++i)
        std::memcpy(&expected[64 + 2 * (offset + i)], "\x34\x12", 2);
      cudaMemcpy(found.data(), device, 2 * kHalf, cudaMemcpyDeviceToHost);
      wrong += found != expected;
    }
  // CHECK: 0 wrong
  std::printf("%d wrong\n", wrong);

  int *last = nullptr;
  cudaGetSymbolAddress((void **)&last, counts);
  for (flag = 1; flag < 4; ++flag) {
    tally<<<1, 200>>>(last + 299);
    cudaDeviceSynchronize();
  }
  // CHECK: 6 6 0 3 13.5
  std::printf("%d %d %d %d %g\n", counts[0], counts[199], counts[200], counts[299], total);
}
