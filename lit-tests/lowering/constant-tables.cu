// A constant array is not copied for each thread, and a short loop over it takes literals.
// RUN: cuport-translate --emit=llvm %s -o - | cuport-opt --passes=lower-module | FileCheck %s
// RUN: cuport-cc %s -o %t && with-device pocl3 %t | FileCheck %s --check-prefix=OUTPUT
// OUTPUT: 49 7 103 no error

#include <cstdio>

// CHECK-LABEL: define {{.*}}polynomial
// CHECK-NOT: {{alloca|phi}}
// CHECK: ret void
__global__ void polynomial(int *x) {
  const int terms[4] = {1, 2, 3, 4};
  int sum = 0;
  for (int i = 3; i >= 2; --i) sum = sum * *x + terms[i];
  for (int i = 1; i >= 0; --i) sum = sum * *x + terms[i];
  for (int i = 0; i < 2; ++i)
    for (int j = 0; j < 2; ++j) sum += terms[2 * i + j];
  for (int i = 0; i < 4; ++i) sum -= terms[i];
  *x = sum;
}

// CHECK-LABEL: define {{.*}}lookUp
// CHECK-NOT: alloca
// CHECK: ret void
__global__ void lookUp(int *x) {
  int primes[5] = {2, 3, 5, 7, 11};
  *x = primes[*x];
}

// CHECK-LABEL: define {{.*}}changed
// CHECK: alloca
__global__ void changed(int *x) {
  int primes[5] = {2, 3, 5, 7, 11};
  primes[*x] += 100;
  *x = primes[2 - *x];
}

// Programs name this in device code that only runs with -rdc.
__device__ void report(cudaError_t error) { printf("%s\n", cudaGetErrorString(error)); }

// In a template, the block's initialiser has no type.
template <class Number> void launch(void (*kernel)(int *), int *x, Number threads) {
  dim3 block(threads, 1);
  kernel<<<1, block>>>(x);
}

int main() {
  int *x;
  cudaMallocManaged(&x, 3 * sizeof *x);
  x[0] = 2, x[1] = 3, x[2] = 1;
  launch(polynomial, x, 1);
  launch(lookUp, x + 1, 1);
  launch(changed, x + 2, 1);
  const cudaError_t error = cudaDeviceSynchronize();
  printf("%d %d %d %s\n", x[0], x[1], x[2], cudaGetErrorString(error));
}
