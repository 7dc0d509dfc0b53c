// Code that nvcc compiles, and that Clang reads only after it is reworded.
// RUN: cuport-cc -w %s -o %t
// RUN: %t | FileCheck %s
// CHECK: 4 15 1 1 22 2 7 9 30 0 12

// An error that no rewording cures is reported at its own line.
// RUN: not cuport-cc -w -DBROKEN -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=BROKEN

#include <cstdio>

struct Adder {
  template <int N> __device__ static int add(int x) { return x + N; }
};
template <class T> struct Scaler {
  template <int N> __device__ static int scale(int x) { return x * N; }
  template <int N> __device__ static int scale(int x, int y) { return x * y * N; }
};
template <class T> __device__ int callAdd() { return T::add<3>(1); }
template <class T, int N> __device__ int callScale() { return Scaler<T>::scale<N>(3); }

template <class T> __device__ T twice(T x) { return 2 * x; }
template int twice<int>(int);

#define ADVANCED(pointer, bytes) ((pointer) + (bytes))

__global__ void run(int *out, int rounds) {
  extern __shared__ int dynamic[1];
  out[0] = callAdd<Adder>();
  out[1] = callScale<int, 5>();
  out[2] = (int)(out + 1) - (int)out == 4;
  out[3] = out > 0;
  void *base = out, *moved = base;
  moved += 20;
  *(int *)ADVANCED(base, 8 + 8) = 22;
  *(int *)moved = ADVANCED(out, 2) - (int *)(moved - 12 - 8);
  out[6] = 7 + (int)(moved = base + 4) - (int)(out + 1);
  dynamic[threadIdx.x + 7] = 9;
  extern __shared__ int own[8];
  own[threadIdx.x + 7] = 20;
  struct Local {
    int less(int x) { return x - 20; }
  };
  out[7] = Local().less(dynamic[7] + own[7]);
  out[8] = 0;
#pragma unroll -1
  for (int i = 0; i < rounds; ++i) {
    out[8] += twice(5);
#pragma unroll
  }
}

int main(int count, char **) {
  int *out;
  cudaMallocManaged(&out, 9 * sizeof(int));
  run<<<{1, 1}, {1}, 32>>>(out, 3);
  cudaDeviceSynchronize();
  for (int i = 0; i < 9; ++i) printf("%d ", out[i]);
  int zeros[count + 2] = {0};
  printf("%d %zu\n", zeros[0] | zeros[2], sizeof zeros);
#ifdef BROKEN
  // BROKEN: mended-source.cu:[[@LINE+1]]:{{.*}}undeclared identifier 'missing'
  return missing;
#endif
}
