// A device with OpenCL 1.2's bare necessities gives CUDA's results, or says what it lacks.
// REQUIRES: pocl3
// RUN: cuport-cc %s -o %t
// RUN: env LIMITS=no-double with-device limited %t > %t.out 2> %t.errors
// RUN: FileCheck %s < %t.out && FileCheck %s --check-prefix=MESSAGE < %t.errors
// RUN: env LIMITS=32-bit with-device limited not cuport-info 2>&1 | grep 'pointers have 32 bits'
// RUN: env LIMITS=no-denormals with-device limited cuport-info 2>&1 | grep 'no float denormals'
#include <cmath>
#include <cstdio>
#include <cstring>
#include <random>
#include <vector>

constexpr int kCount = 1 << 16, kSharedWords = 10 << 10, kLinks = 100;

__global__ void divide(float2 *pairs) {
  float2 &pair = pairs[blockIdx.x * blockDim.x + threadIdx.x];
  pair = {pair.x / pair.y, sqrtf(pair.x)};
}

__global__ void mirror(int *total) {
  __shared__ int words[kSharedWords];
  for (int i = threadIdx.x; i < kSharedWords; i += blockDim.x) words[i] = i;
  __syncthreads();
  atomicAdd(total, words[kSharedWords - 1 - threadIdx.x] / (threadIdx.x + 1));
}

__global__ void walk(void **link) {
  int length = 0;
  for (; link; link = (void **)*link) ++length;
  printf("%d links, %.1f\n", length, length / 8.0f);
}

__global__ void halve(double *value) { *value /= 3; }
__global__ void count(unsigned long long *value) { atomicAdd(value, 1); }

static bool isSame(float x, float y) { return x != x ? y != y : !memcmp(&x, &y, sizeof x); }

static void checkDivision(int blockSize) {
  std::vector<float2> given(kCount), found(kCount);
  std::mt19937 random;
  for (int i = 0; i < kCount; ++i) {
    // Short fractions give ties among the denormals, zeros and infinities.
    const unsigned kept = i % 2 ? ~0u : 0xFFC00000;
    const unsigned bits[] = {unsigned(random()) & (i % 4 ? ~0u : kept), unsigned(random()) & kept};
    memcpy(&given[i], bits, sizeof bits);
  }
  float2 *pairs;
  cudaMalloc(&pairs, kCount * sizeof *pairs);
  cudaMemcpy(pairs, given.data(), kCount * sizeof *pairs, cudaMemcpyHostToDevice);
  divide<<<kCount / blockSize, blockSize>>>(pairs);
  cudaMemcpy(found.data(), pairs, kCount * sizeof *pairs, cudaMemcpyDeviceToHost);
  int wrong = 0;
  for (int i = 0; i < kCount; ++i)
    wrong += !isSame(found[i].x, given[i].x / given[i].y) + !isSame(found[i].y, sqrtf(given[i].x));
  printf("%d quotients and roots are wrong\n", wrong);
}

int main() {
  // The larger block takes the block form.
  // CHECK-COUNT-2: {{^}}0 quotients and roots are wrong
  checkDivision(256);
  checkDivision(1024);

  int *total, expected = 0;
  cudaMallocManaged(&total, 8);
  mirror<<<1, 128>>>(total);
  cudaDeviceSynchronize();
  for (int i = 0; i < 128; ++i) expected += (kSharedWords - 1 - i) / (i + 1);
  // CHECK: 40 KiB of shared memory: right
  printf("40 KiB of shared memory: %s\n", *total == expected ? "right" : "wrong");

  // Together they are several times the largest buffer.
  void **first = nullptr, **link;
  for (int i = 0; i < kLinks; ++i, first = link) {
    cudaMalloc(&link, 1 << 20);
    cudaMemcpy(link, &first, sizeof first, cudaMemcpyHostToDevice);
  }
  // CHECK: 100 links, 12.5
  walk<<<1, 1>>>(first);
  cudaDeviceSynchronize();

  // CHECK: cudaErrorMemoryAllocation
  // MESSAGE: an allocation on small GPU must be smaller than 32 MiB
  puts(cudaGetErrorName(cudaMalloc(&link, 40 << 20)));
  // CHECK-COUNT-2: cudaErrorNoKernelImageForDevice
  // MESSAGE: kernel halve ({{.*}}small_gpu.cu:[[#]]) cannot run on small GPU
  // MESSAGE-NEXT: it uses double
  // MESSAGE: it uses 64-bit atomics
  cudaGetLastError();
  halve<<<1, 1>>>((double *)first);
  puts(cudaGetErrorName(cudaGetLastError()));
  count<<<1, 1>>>((unsigned long long *)first);
  puts(cudaGetErrorName(cudaGetLastError()));
}
