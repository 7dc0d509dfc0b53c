// Kept text guards what a driver could get wrong, and leaves the rest plain.
// RUN: cuport-translate -q %s | FileCheck %s --check-prefix=KEPT
// RUN: cuport-cc --kept-source %s -o %t
// RUN: %each-device 'env CUPORT_FORM=thread %t | FileCheck %s'

// CHECK: 6 -1 -2147483648 -1 | -1 0 0 0 | 1e+12 | 3
#include <climits>
#include <cstdio>

// KEPT-LABEL: __kernel void divide(
// KEPT: out[i % width] = cuport_quotient_int(sums[i], counts[i]);
// KEPT: out[width + i] = cuport_modulo_int(12, i);
__global__ void divide(const int *sums, const int *counts, int *out, int width) {
  int i = threadIdx.x;
  out[i % width] = sums[i] / counts[i];
  out[width + i] = 12 % i;
}

__device__ __noinline__ float large() { return 1e12f; }
__global__ void roundLarge(float *out) { *out = rintf(large()); }

// KEPT-LABEL: __kernel void repeat(
// KEPT: if (get_local_id(0) > 0) return;
__global__ void repeat(int *total) { *total += 3; }

// KEPT-LABEL: __kernel void eliminate(
// KEPT: zero = cuport_hidden_zero(1);
// KEPT: row[k + zero] = fma(-row[j], column[j], row[k + zero]);
__global__ void eliminate(float *row, const float *column, int k) {
  for (int j = 0; j < k; j++) row[k] -= row[j] * column[j];
}

// KEPT: cuport_not_widened __kernel void ragged(
__global__ void ragged(const int *counts, int *out, int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < counts[threadIdx.x]; j++) out[threadIdx.x * n + j] = i;
}

__managed__ int sums[] = {12, 5, INT_MIN, 0}, counts[] = {2, 0, -1, 0}, out[9];
__managed__ float real;

int main() {
  divide<<<1, 4>>>(sums, counts, out, 4);
  roundLarge<<<1, 1>>>(&real);
  repeat<<<1, 32>>>(out + 8);
  cudaDeviceSynchronize();
  printf("%d %d %d %d | %d %d %d %d | %g | %d\n", out[0], out[1], out[2], out[3], out[4], out[5],
         out[6], out[7], real, out[8]);
}
