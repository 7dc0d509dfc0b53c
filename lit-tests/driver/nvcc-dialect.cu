// Code that nvcc compiles, and that Clang by itself rejects.
// RUN: cuport-cc -w %s -o %t
// RUN: %t | FileCheck %s
// CHECK: 3 12 30 7 5 1 9 2 4 1

#include <cstdio>

struct Counter {
  __device__ int next();
  int twice();
  __host__ __device__ int thrice();
  friend int peek(const Counter &);
  int value;
};
int Counter::next() { return value + 1; }
__device__ int Counter::twice() { return value * 2; }
int Counter::thrice() { return value * 3; }
__host__ __device__ int peek(const Counter &counter) { return counter.value; }

int seven();
__host__ __device__ int seven() { return 7; }

template <class T> __device__ int rank(T) { return 0; }
template <> int rank<char>(char) { return 5; }

int hostOnly() { return 1; }
__host__ __device__ int neverOnDevice() { return hostOnly(); }

struct Point {
  __device__ Point() : x(-1) {}
  int x;
};

template <class T> __global__ void run(int *out, double wide) {
  __shared__ T points[4];
  __shared__ alignas(64) char aligned[64];
  __device__ __shared__ int both;
  unsigned lane;
  asm volatile("mov.u32 %0, %laneid;" : "=r"(lane));
  if (lane == 1) points[1].x = 9, both = 2;
  __syncthreads();
  if (lane != 3) return;
  register Counter counter{wide};
#pragma unroll
  out[0] = lane;
  out[1] = counter.next() + peek(counter) + 1;
  out[2] = (counter.twice() + counter.thrice()) * 6 / 5;
  out[3] = seven();
  out[4] = rank('a');
  out[5] = size_t(aligned) % 64 == 0;
  out[6] = points[1].x;
  switch (both) {
  case 2:
    int copy = both;
    out[7] = copy;
    break;
  default: out[7] = -1;
  }
#pragma unroll
#pragma unroll 2
  for (int i = 0; i < 4; ++i) out[8] = i + 1;
}

int main() {
  int *out;
  cudaMallocManaged(&out, 9 * sizeof(int));
  run<Point> << <1, 4 >> > (out, 5.0);
  cudaDeviceSynchronize();
  for (int i = 0; i < 9; ++i) printf("%d ", out[i]);
  printf("%d\n", neverOnDevice());
}
