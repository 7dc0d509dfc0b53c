// Managed arrays for tests that compare a kernel with the same code on the host.
#pragma once

#include <cstdio>

inline unsigned mixed(unsigned i) {
  i = (i ^ i >> 15) * 0x2C1B3C6DU + 12345;
  return (i ^ i >> 13) * 0x297A2D39U >> 7;
}

template <class T, class Make> T *arrayOf(int count, Make make) {
  T *array;
  cudaMallocManaged(&array, count * sizeof(T));
  for (int i = 0; i < count; i++) array[i] = make(i);
  return array;
}

template <class T> T *zeros(int count) {
  return arrayOf<T>(count, [](int) { return T(); });
}

template <class T, class Expected>
void compare(const char *name, const T *array, int count, Expected expected) {
  int wrong = cudaDeviceSynchronize() != cudaSuccess;
  for (int i = 0; i < count; i++) wrong += !(array[i] == expected(i));
  printf("%s: %d wrong\n", name, wrong);
}
