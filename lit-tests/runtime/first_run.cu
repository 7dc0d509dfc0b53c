// On a program's first run PoCL reads its library on another thread. The program may end meanwhile,
// and its random numbers stay its own.
// RUN: cuport-cc %s -o %t
// RUN: %each-device 'rm -rf %t.cache; CUPORT_CACHE=%t.cache %t | FileCheck %s'
// RUN: %each-device 'rm -rf %t.cache; CUPORT_CACHE=%t.cache %t launch | FileCheck %s'
// CHECK: cudaSuccess, same numbers: 1
#include <cstdio>
#include <cstdlib>

__global__ void set(int *value) { *value = 1; }

int main(int argc, char **) {
  srand(5);
  const int first = rand();
  srand(5);
  int *value;
  cudaMalloc(&value, sizeof *value);
  if (argc > 1) set<<<1, 1>>>(value);
  const cudaError_t error = cudaDeviceSynchronize();
  printf("%s, same numbers: %d\n", cudaGetErrorName(error), rand() == first);
}
