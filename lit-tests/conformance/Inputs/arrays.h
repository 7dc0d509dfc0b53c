// Device arrays for a program to fill and print; a failed call ends it with the line.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call) check((call), __LINE__)
inline void check(cudaError_t status, int line) {
  if (status == cudaSuccess) return;
  printf("line %d: %s\n", line, cudaGetErrorName(status));
  exit(1);
}

template <class T, class F> T *deviceArray(int n, F element) {
  std::vector<T> host(n);
  for (int i = 0; i < n; i++) host[i] = element(i);
  T *device;
  CHECK(cudaMalloc(&device, n * sizeof(T)));
  CHECK(cudaMemcpy(device, host.data(), n * sizeof(T), cudaMemcpyHostToDevice));
  return device;
}

template <class T> T *deviceZeros(int n) {
  T *device;
  CHECK(cudaMalloc(&device, n * sizeof(T)));
  CHECK(cudaMemset(device, 0, n * sizeof(T)));
  return device;
}

template <class T> std::vector<T> download(const T *device, int n) {
  std::vector<T> host(n);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(host.data(), device, n * sizeof(T), cudaMemcpyDeviceToHost));
  return host;
}

inline unsigned fnv(const void *data, size_t bytes) {
  unsigned hash = 2166136261u;
  for (size_t i = 0; i < bytes; i++) hash = (hash ^ ((const unsigned char *)data)[i]) * 16777619u;
  return hash;
}

template <class T> void printValues(const char *label, const T *device, int n) {
  printf("%s:", label);
  for (T value : download(device, n)) printf(" %.20Lg", (long double)value);
  printf("\n");
}

template <class T> void printHash(const char *label, const T *device, int n) {
  printf("%s: %08x\n", label,
         fnv(download((const unsigned char *)device, n * sizeof(T)).data(), n * sizeof(T)));
}
