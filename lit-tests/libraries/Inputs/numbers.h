// Small whole numbers on the device, in complex double or with -DTYPE=S, D or C, and digests of results.
#include <cstdio>
#include <library_types.h>
#include <vector>

#ifndef TYPE
#define TYPE Z
#endif
#include "types.h"

#define SHOW(call) printf("%s: %d\n", #call, int(call))
#define OK(call) if (const int status = (call)) printf("%.40s: status %d\n", #call, status)

constexpr cudaDataType kType = BY_TYPE(CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F);

inline T stored(Number value) {
  const R parts[2] = {R(value.real()), R(value.imag())};
  T result;
  memcpy(&result, parts, sizeof result);
  return result;
}
inline Number loaded(double value) { return value; }
inline Number loaded(float2 value) { return {value.x, value.y}; }
inline Number loaded(double2 value) { return {value.x, value.y}; }

inline unsigned mixed(unsigned a, unsigned b) { return ((a * 2654435761u ^ b * 40503u) * 2246822519u + a) >> 12; }
/// Never zero.
inline Number number(unsigned a, unsigned b) { return {mixed(a, b) % 6 - 2.5 + (mixed(a, b) % 6 < 3 ? -0.5 : 0.5), kIsComplex ? mixed(b, a) % 3 - 1.0 : 0}; }

template <class E> E *upload(const std::vector<E> &values) {
  E *start;
  cudaMalloc(&start, (values.size() + 1) * sizeof(E));
  cudaMemcpy(start, values.data(), values.size() * sizeof(E), cudaMemcpyHostToDevice);
  cudaDeviceSynchronize();
  return start;
}
template <class E> E *zeros(size_t count) { return upload(std::vector<E>(count)); }
inline T *numbers(int count, int seed) {
  std::vector<T> values;
  for (int i = 0; i < count; i++) values.push_back(stored(number(i, seed)));
  return upload(values);
}

/// Prints a sum in which each place has its own weight. Inexact results get the first digits of their size.
template <class E> void digest(const char *name, const E *start, size_t count, bool isExact = true) {
  std::vector<E> values(count);
  OK(cudaDeviceSynchronize());
  cudaMemcpy(values.data(), start, count * sizeof(E), cudaMemcpyDefault);
  Number sum;
  for (size_t i = 0; i < count; i++) {
    const Number own = loaded(values[i]);
    sum += (mixed(i, 1) % 31 + 1.0) * (isExact ? own : std::abs(own + Number(0.25, 0.125)));
  }
  if (isExact) printf("%s: %.12g %.12g\n", name, sum.real() + 0, sum.imag() + 0);
  else printf("%s: %.*g\n", name, sizeof(R) == 8 ? 9 : 4, sum.real());
}
