// cuBLAS's first interface, and cuBLASXt on host memory.
// REQUIRES: cublas
// RUN: cuport-cc %s -lcublas -o %t && %t | FileCheck %s
#include <cstdio>
#include <cublas.h>
#include <cublasXt.h>

int main() {
  const float a[] = {1, 2, 3, 4}, one = 1;
  float *matrix, *product, c[4];
  cublasInit();
  cublasAlloc(4, sizeof(float), (void **)&matrix);
  cublasAlloc(4, sizeof(float), (void **)&product);
  cublasSetVector(4, sizeof(float), a, 1, matrix, 1);
  cublasSgemm('T', 'n', 2, 2, 2, 2, matrix, 2, matrix, 2, 0, product, 2);
  cublasGetVector(4, sizeof(float), product, 1, c, 1);
  // CHECK: 10 22 22 50, sum 104, status 0
  printf("%g %g %g %g, sum %g", c[0], c[1], c[2], c[3], cublasSasum(4, product, 1));
  printf(", status %d\n", cublasGetError());
  cublasSgemm('x', 'n', 2, 2, 2, 1, matrix, 2, matrix, 2, 0, product, 2);
  // CHECK: unknown letter: 7
  printf("unknown letter: %d\n", cublasGetError());

  cublasXtHandle_t handle;
  int device = 0;
  cublasXtCreate(&handle);
  cublasXtDeviceSelect(handle, 1, &device);
  const int status = cublasXtSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, a, 2, a, 2, &one, c, 2);
  // CHECK: 17 32 37 72, status 0
  printf("%g %g %g %g, status %d\n", c[0], c[1], c[2], c[3], status);
  return cublasXtDestroy(handle) | cublasShutdown();
}
