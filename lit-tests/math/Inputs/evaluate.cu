#include "evaluate.h"

#include <cstdio>
#include <cstdlib>

// One kernel for each precision, as a kernel for each function would take minutes to build.
#define CALL(single, twice, arguments)                                                             \
  case __COUNTER__ - kFirst:                                                                       \
    if constexpr (sizeof(Real) == sizeof(float))                                                   \
      results[i] = single arguments;                                                               \
    else                                                                                           \
      results[i] = twice arguments;                                                                \
    break;
#define BOUNDED(name, arguments, ...) CALL(name##f, name, arguments)
#define LOOSER BOUNDED
#define FAST(name, arguments, ...)                                                                 \
  case __COUNTER__ - kFirst:                                                                       \
    if constexpr (sizeof(Real) == sizeof(float)) results[i] = name arguments;                      \
    break;
#define ROUNDED(single, twice, arguments, exact)                                                   \
  CALL(single##_rn, twice##_rn, arguments)                                                         \
  CALL(single##_rz, twice##_rz, arguments)                                                         \
  CALL(single##_ru, twice##_ru, arguments)                                                         \
  CALL(single##_rd, twice##_rd, arguments)

constexpr int kFirst = __COUNTER__ + 1;

template <class Real>
__global__ void apply(int row, const Arguments<Real> *arguments, Real *results, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const auto [x, y, z, w, n] = arguments[i];
  switch (row) {
#include "functions.def"
  }
}

static void check(cudaError_t status, const char *name) {
  if (status == cudaSuccess) return;
  printf("%s: %s\n", name, cudaGetErrorString(status));
  exit(1);
}

template <class Real>
std::vector<Real> evaluate(int row, const char *name, const std::vector<Arguments<Real>> &arguments) {
  const int count = arguments.size();
  std::vector<Real> results(count);
  Arguments<Real> *in;
  Real *out;
  check(cudaMalloc(&in, count * sizeof *in), name);
  check(cudaMalloc(&out, count * sizeof *out), name);
  check(cudaMemcpy(in, arguments.data(), count * sizeof *in, cudaMemcpyHostToDevice), name);
  apply<<<(count + 127) / 128, 128>>>(row, in, out, count);
  check(cudaGetLastError(), name);
  check(cudaMemcpy(results.data(), out, count * sizeof *out, cudaMemcpyDeviceToHost), name);
  check(cudaFree(in), name);
  check(cudaFree(out), name);
  return results;
}

template std::vector<float> evaluate(int, const char *, const std::vector<Arguments<float>> &);
template std::vector<double> evaluate(int, const char *, const std::vector<Arguments<double>> &);
