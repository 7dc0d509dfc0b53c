// Runs a launch on a zeroed array `out`, and prints a hash of that array. With SHOW_ALL set in the
// environment, it prints the array's words too.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

template <class T> T *zeroed(size_t count) {
  T *array;
  cudaMalloc(&array, count * sizeof(T));
  cudaMemset(array, 0, count * sizeof(T));
  return array;
}

inline void showArray(const char *launch, const void *array, size_t bytes) {
  std::vector<unsigned> words((bytes + 3) / 4);
  cudaMemcpy(words.data(), array, bytes, cudaMemcpyDeviceToHost);
  unsigned long long hash = 0;
  for (unsigned word : words) hash = ((hash << 7 | hash >> 57) ^ word) * 0x9E3779B97F4A7C15u;
  const int nameLength = strstr(launch, "<<<") - launch;
  printf("%.*s: %08x %s\n", nameLength, launch, unsigned(hash >> 32), cudaGetErrorName(cudaGetLastError()));
  for (size_t i = 0; getenv("SHOW_ALL") && i < words.size(); i++)
    printf("  %.*s[%zu] = %x\n", nameLength, launch, i, words[i]);
}

#define SHOW(T, count, ...)                                                                        \
  do {                                                                                             \
    T *out = zeroed<T>(count);                                                                     \
    __VA_ARGS__;                                                                                   \
    showArray(#__VA_ARGS__, out, (count) * sizeof(T));                                             \
  } while (false)
