// A forked child gets CUDA's error, and a program may end while its first kernel is being compiled.
// RUN: cuport-cc %s -o %t
// RUN: rm -rf %t.cache && env CUPORT_CACHE_MB=0 POCL_CACHE_DIR=%t.cache %t | FileCheck %s
#include <cstdio>
#include <sys/wait.h>
#include <unistd.h>

__global__ void count(int *counter) { printf("%d\n", atomicAdd(counter, 1)); }

int main() {
  int *counter;
  cudaMalloc(&counter, sizeof(int));
  if (fork() == 0) {
    count<<<1, 1>>>(counter);
    // CHECK: child: cudaErrorInitializationError
    printf("child: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
  }
  int status = -1;
  wait(&status);
  // CHECK: parent: 0 cudaSuccess
  printf("parent: %d %s\n", status, cudaGetErrorName(cudaMemset(counter, 0, sizeof(int))));
  count<<<1, 2>>>(counter);
}
