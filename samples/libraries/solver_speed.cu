// Times cuSOLVER's factorisations of doubles. The same file builds with nvcc:
//   cuport-cc -O3 -std=c++17 solver_speed.cu -lcusolver -o solver_speed && ./solver_speed [SIDE]
#include "timing.h"

#include <cusolverDn.h>
#include <vector>

int main(int count, char **arguments) {
  const int n = count > 1 ? std::max(std::atoi(arguments[1]), 1) : 1024;
  std::vector<double> host(size_t{1} * n * n);
  for (size_t i = 0; i < host.size(); ++i) host[i] = i % (n + 1) ? (i / n) * (i % n) % 7 / 7.0 : n;
  cusolverDnHandle_t handle;
  require(cusolverDnCreate(&handle) == CUSOLVER_STATUS_SUCCESS, "cusolverDnCreate");
  double *a, *tau, *work;
  int *pivots, sizes[3];
  cudaMalloc(&a, host.size() * sizeof(double)), cudaMalloc(&tau, n * sizeof(double)), cudaMalloc(&pivots, (n + 1) * sizeof(int));
  cusolverDnDpotrf_bufferSize(handle, CUBLAS_FILL_MODE_LOWER, n, a, n, sizes);
  cusolverDnDgetrf_bufferSize(handle, n, n, a, n, sizes + 1);
  cusolverDnDgeqrf_bufferSize(handle, n, n, a, n, sizes + 2);
  const int size = *std::max_element(sizes, sizes + 3);
  cudaMalloc(&work, size * sizeof(double));
  auto time = [&](const char *name, auto factor) {
    reportCuda(name, [&] { cudaMemcpy(a, host.data(), host.size() * sizeof(double), cudaMemcpyHostToDevice); }, [&] { require(factor() == CUSOLVER_STATUS_SUCCESS, name); });
  };
  time("potrf", [&] { return cusolverDnDpotrf(handle, CUBLAS_FILL_MODE_LOWER, n, a, n, work, size, pivots + n); });
  time("getrf", [&] { return cusolverDnDgetrf(handle, n, n, a, n, work, pivots, pivots + n); });
  time("geqrf", [&] { return cusolverDnDgeqrf(handle, n, n, a, n, tau, work, size, pivots + n); });
}
