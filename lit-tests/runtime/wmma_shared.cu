// A fragment is the same from shared memory, where NVIDIA's GPUs have an instruction for the load,
// as from global memory.
// RUN: cuport-cc %s -o %t
// RUN: %t | FileCheck %s

#include <cstdio>
#include <cstring>
#include <mma.h>

using namespace nvcuda::wmma;

constexpr int kStride = 48, kBytes = 8192;

template <class Use, int M, int N, int K, class Element, class Layout>
__device__ int differs(const char *global, const char *shared) {
  fragment<Use, M, N, K, Element, Layout> one, other;
  typedef typename decltype(one)::storage_element_type Stored;
  load_matrix_sync(one, (const Stored *)global, kStride);
  load_matrix_sync(other, (const Stored *)shared, kStride);
  unsigned left[sizeof one / 4], right[sizeof one / 4], difference = 0;
  memcpy(left, &one, sizeof one);
  memcpy(right, &other, sizeof one);
  for (int i = 0; i < sizeof one.x / 4; ++i) difference |= left[i] ^ right[i];
  return difference != 0;
}

template <class Use, class Layout> __device__ int countFor(const char *global, const char *shared) {
  return differs<Use, 16, 16, 16, half, Layout>(global, shared) +
         differs<Use, 32, 8, 16, half, Layout>(global, shared) +
         differs<Use, 32, 8, 16, signed char, Layout>(global, shared) +
         differs<Use, 16, 16, 16, unsigned char, Layout>(global, shared) +
         differs<Use, 16, 16, 8, precision::tf32, Layout>(global, shared);
}

__global__ void compare(char *global, int *wrong) {
  __shared__ __align__(32) char shared[kBytes];
  for (int i = threadIdx.x; i < kBytes; i += 32) global[i] = shared[i] = i * 2654435761U >> 24;
  __syncthreads();
  atomicAdd(wrong, countFor<matrix_a, row_major>(global, shared) +
                       countFor<matrix_a, col_major>(global + 32, shared + 32) +
                       countFor<matrix_b, row_major>(global + 64, shared + 64) +
                       countFor<matrix_b, col_major>(global, shared));
}

int main() {
  char *global = nullptr;
  int *wrong = nullptr;
  cudaMalloc(&global, kBytes);
  cudaMallocManaged(&wrong, sizeof *wrong);
  *wrong = 0;
  compare<<<1, 32>>>(global, wrong);
  const cudaError_t status = cudaDeviceSynchronize();
  // CHECK: status 0, 0 wrong
  std::printf("status %d, %d wrong\n", status, *wrong);
}
