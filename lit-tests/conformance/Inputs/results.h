// Buffers for a program's results, and short ways to print them.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  printf("%s\n", cudaGetErrorName(status));
  exit(1);
}

template <class T> T *upload(const std::vector<T> &host) {
  T *device;
  check(cudaMalloc(&device, host.size() * sizeof(T)));
  check(cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
  return device;
}

template <class T> T *deviceZeros(int count) { return upload(std::vector<T>(count)); }

template <class T> std::vector<T> download(const T *device, int count) {
  std::vector<T> host(count);
  check(cudaGetLastError());
  check(cudaMemcpy(host.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost));
  return host;
}

template <class T> unsigned hashOf(const T *values, int count) {
  unsigned hash = 2166136261u;
  for (size_t i = 0; i < count * sizeof(T); i++)
    hash = (hash ^ ((const unsigned char *)values)[i]) * 16777619u;
  return hash;
}

/// A fixed, well-mixed function of `i`.
inline __host__ __device__ unsigned scramble(unsigned i) {
  i = (i + 1) * 2654435761u;
  i = (i ^ i >> 15) * 2246822519u;
  return i ^ i >> 13;
}

// A program lists its checks as `#define CHECKS(X) X(expression) ...`. Each check fills one row of
// `out`, in which every thread of the launch has a column.
#define STORE_RESULT(...) *out = (__VA_ARGS__), out += gridDim.x * blockDim.x;
#define NAME_RESULT(...) #__VA_ARGS__,

template <class T>
void printRows(const char *title, const std::vector<const char *> &names, const T *out, int columns) {
  const std::vector<T> rows = download(out, names.size() * columns);
  for (size_t row = 0; row < names.size(); row++)
    printf("%s %s: %08x\n", title, names[row], hashOf(&rows[row * columns], columns));
}
