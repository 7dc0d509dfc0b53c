// Kernels in static constructors and destructors, and in a library that is loaded and unloaded.
// RUN: cuport-cc -DLIBRARY -shared -Xcompiler -fPIC %s -o %t.so
// RUN: cuport-cc --default-stream per-thread %s -ldl -o %t
// RUN: %t %t.so | FileCheck %s
#include <cstdio>
#include <dlfcn.h>

static __device__ int counter = 10;
static __global__ void add(int amount) { counter += amount; }

static int count(int amount) {
  add<<<1, 1>>>(amount);
  int value = -1;
  cudaMemcpyFromSymbol(&value, counter, sizeof value);
  return value;
}

#ifdef LIBRARY
extern "C" int countInLibrary() { return count(100); }
#else
static struct Early {
  Early() { printf("constructor %d\n", count(1)); }
  ~Early() { printf("destructor %d\n", count(2)); }
} early;

// CHECK: constructor 11
// CHECK-COUNT-2: library 110 210
// CHECK: stream 0 captures: cudaSuccess
// CHECK: destructor 13
int main(int, char **arguments) {
  for (int round = 0; round < 2; ++round) {
    void *library = dlopen(arguments[1], RTLD_NOW);
    auto *function = (int (*)())dlsym(library, "countInLibrary");
    int first = function();
    printf("library %d %d\n", first, function());
    dlclose(library);
  }
  cudaGraph_t graph;
  cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal);
  add<<<1, 1>>>(1000);
  printf("stream 0 captures: %s\n", cudaGetErrorName(cudaStreamEndCapture(0, &graph)));
}
#endif
