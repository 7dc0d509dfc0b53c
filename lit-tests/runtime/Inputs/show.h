// Prints calls with their results, for comparison with what CUDA 13.0 printed on an NVIDIA GPU.
#pragma once

#include <cstdio>

#define SHOW(...) show(#__VA_ARGS__, __VA_ARGS__)
#define LAUNCH(...) (__VA_ARGS__, show(#__VA_ARGS__, cudaPeekAtLastError()))
#define VALUE(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))

static void show(const char *call, cudaError_t code) {
  printf("%s: %s", call, cudaGetErrorName(code));
  if (const cudaError_t last = cudaGetLastError(); last != code)
    printf(", but the last error is %s", cudaGetErrorName(last));
  puts("");
}
