// A fixed place in an array that the loop also walks along is hidden from the driver.
// RUN: rm -rf %t.dump && mkdir %t.dump && cuport-cc %s -o %t
// RUN: env CUPORT_FORM=thread CUPORT_DUMP=%t.dump %t | FileCheck %s
// RUN: cat %t.dump/shift*.cl | FileCheck %s --check-prefix=TEXT
// CHECK: {{^}}0 wrong
// TEXT: = cuport_hidden_zero(
#include <cstdio>

__host__ __device__ void shiftRow(unsigned *rows, int number, int length) {
  const int start = number * 48;
  unsigned *fixed = rows + (start + 2);
  for (int k = 0; k < length; k++) {
    rows[start + k + 1] = rows[start + k + 2] * 5;
    if (rows[32 * 48 + k] % 3) *fixed += k;
  }
}

__global__ void shift(unsigned *rows, int length) { shiftRow(rows, int(threadIdx.x), length); }

int main() {
  unsigned *rows, expected[33 * 48];
  cudaMallocManaged(&rows, sizeof expected);
  for (int i = 0; i < 33 * 48; i++) rows[i] = expected[i] = i;
  shift<<<1, 32>>>(rows, 41);
  cudaDeviceSynchronize();
  for (int number = 0; number < 32; number++) shiftRow(expected, number, 41);
  int wrong = 0;
  for (int i = 0; i < 33 * 48; i++) wrong += rows[i] != expected[i];
  printf("%d wrong\n", wrong);
}
