// The driver API finds a module's static variable by its plain name, and the kernel sees its value.
// RUN: cuport-cc -fatbin %s -o %t.fatbin
// RUN: cuport-cc %s -lcuda -o %t
// RUN: %t %t.fatbin | FileCheck %s
#include <cstdio>
#include <cuda.h>

static __constant__ int factor = 1;
static __device__ int table[2];

extern "C" __global__ void show() { printf("%d %d\n", factor, table[1]); }

int main(int, char **arguments) {
  CUmodule module;
  CUfunction function;
  CUdeviceptr variable;
  cuModuleLoad(&module, arguments[1]);
  for (const char *name : {"factor", "table"}) {
    size_t bytes = 0;
    if (CUresult error = cuModuleGetGlobal(&variable, &bytes, module, name)) return error;
    cuMemsetD32(variable, bytes, bytes / 4);
  }
  cuModuleGetFunction(&function, module, "show");
  // CHECK: 4 8
  cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr);
  return cuCtxSynchronize();
}
