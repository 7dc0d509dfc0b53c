// Times cuBLAS's common routines. The same file builds with nvcc and with cuport-cc:
//   cuport-cc -O3 -std=c++17 blas_speed.cu -lcublas -o blas_speed && ./blas_speed [SIDE]
// With -DWITH_DIRECT -lclblast -lOpenCL it also times CLBlast called without cuport's layer.
#include "timing.h"

#include <cublas_v2.h>
#include <vector>

template <class T> T *filled(size_t count, float value) {
  const std::vector<T> values(count, T(value));
  T *device;
  require(cudaMalloc(&device, count * sizeof(T)) == cudaSuccess, "cudaMalloc");
  cudaMemcpy(device, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  return device;
}

template <class T> float valueAt(const T *device) {
  T value;
  cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
  return float(value);
}

#if defined(WITH_DIRECT) && !defined(__CUDA_ARCH__)
#include "direct.h"

#include <clblast.h>

void timeClblast(cl_command_queue queue, size_t n) {
  using namespace clblast;
  cl_mem a = zeros(queue, n * n * 4), b = zeros(queue, n * n * 4), c = zeros(queue, n * n * 4);
  report("CLBlast Sgemm", [] {}, [&] {
    require(Gemm<float>(Layout::kColMajor, Transpose::kNo, Transpose::kNo, n, n, n, 1, a, 0, n, b, 0, n, 0, c, 0, n, &queue) == StatusCode::kSuccess, "Gemm");
    clFinish(queue);
  });
  report("CLBlast Ssymv", [] {}, [&] {
    require(Symv<float>(Layout::kColMajor, Triangle::kLower, n, 1, a, 0, n, b, 0, 1, 1, c, 0, 1, &queue) == StatusCode::kSuccess, "Symv");
    clFinish(queue);
  });
}
#endif

int main(int count, char **arguments) {
  const int n = count > 1 ? std::max(std::atoi(arguments[1]), 64) : 4096;
  const size_t square = size_t(n) * n;
  constexpr auto N = CUBLAS_OP_N, T = CUBLAS_OP_T;
  const float one = 1, zero = 0;
  const double wideOne = 1, wideZero = 0;
  float *a = filled<float>(square, 1), *b = filled<float>(square, 1), *c = filled<float>(square, 0), sum = 0;
  double *wide = filled<double>(2 * square, 1);
  __half *narrow = filled<__half>(square, 1);
  cublasHandle_t h;
  require(cublasCreate(&h) == CUBLAS_STATUS_SUCCESS, "cublasCreate");
  auto time = [&](const char *name, auto *result, float expected, auto call) {
    reportCuda(name, [&] { cudaMemset(result, 0, sizeof *result); }, [&] { require(call() == CUBLAS_STATUS_SUCCESS, name); });
    require(valueAt(result) == expected, name);
  };
  time("Sgemm", c, n, [&] { return cublasSgemm(h, N, N, n, n, n, &one, a, n, b, n, &zero, c, n); });
  time("Sgemm, side / 8", c, n / 8, [&] { return cublasSgemm(h, N, N, n / 8, n / 8, n / 8, &one, a, n, b, n, &zero, c, n); });
  time("Sgemm, batch of 32s", c, 32, [&] {
    return cublasSgemmStridedBatched(h, N, N, 32, 32, 32, &one, a, 32, 1024, b, 32, 1024, &zero, c, 32, 1024, square / 1024);
  });
  time("Dgemm", wide + square, n, [&] { return cublasDgemm(h, N, N, n, n, n, &wideOne, wide, n, wide, n, &wideZero, wide + square, n); });
  auto mixed = [&](const void *factor, cudaDataType type, cublasComputeType_t compute) {
    return cublasGemmEx(h, T, N, n, n, n, &one, factor, type, n, factor, type, n, &zero, c, CUDA_R_32F, n, compute, CUBLAS_GEMM_DEFAULT);
  };
  time("GemmEx, tf32", c, n, [&] { return mixed(a, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32); });
  time("GemmEx, half", c, n, [&] { return mixed(narrow, CUDA_R_16F, CUBLAS_COMPUTE_32F); });
  time("Sgemv", c, n, [&] { return cublasSgemv(h, N, n, n, &one, a, n, b, 1, &zero, c, 1); });
  time("Sgemv, transposed", c, n, [&] { return cublasSgemv(h, T, n, n, &one, a, n, b, 1, &zero, c, 1); });
  time("Saxpy", c, 1, [&] { return cublasSaxpy(h, square, &one, a, 1, c, 1); });
  time("Sdot", c, 0, [&] { return cublasSdot(h, square, a, 1, b, 1, &sum); });
  require(sum == square, "Sdot");
  time("Ssymv", c, n, [&] { return cublasSsymv(h, CUBLAS_FILL_MODE_LOWER, n, &one, a, n, b, 1, &one, c, 1); });
#if defined(WITH_DIRECT) && !defined(__CUDA_ARCH__)
  withQueue([&](cl_command_queue queue) { timeClblast(queue, n); });
#endif
}
