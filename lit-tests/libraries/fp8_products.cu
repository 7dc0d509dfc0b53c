// cuBLASLt's products of 8-bit floats against the output of NVIDIA's on an H100.
// REQUIRES: cublas
// RUN: cuport-cc -std=c++17 %s -lcublasLt -o %t && %t | diff -u %S/Inputs/fp8_products.expected -
#include "Inputs/numbers.h"

#include <cublasLt.h>
#include <cuda_fp8.h>

constexpr int kM = 32, kN = 16, kK = 48;
cublasLtHandle_t handle;

template <class E> E *filled(int count, int seed) {
  std::vector<E> values;
  for (int i = 0; i < count; i++) values.emplace_back(float(number(i, seed).real()));
  return upload(values);
}

template <class B, class C, class D> void product(const char *name, cudaDataType typeB, cudaDataType typeC, cudaDataType typeD, cublasLtEpilogue_t epilogue, float scaleOfD) {
  cublasLtMatmulDesc_t descr;
  cublasLtMatmulDescCreate(&descr, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  auto set = [&](cublasLtMatmulDescAttributes_t attribute, auto value) { OK(cublasLtMatmulDescSetAttribute(descr, attribute, &value, sizeof value)); };
  auto layout = [](cudaDataType type, int rows, int columns) {
    cublasLtMatrixLayout_t made;
    cublasLtMatrixLayoutCreate(&made, type, rows, columns, rows);
    return made;
  };
  float *largest = upload<float>({1000}), alpha = 2, beta = -1;
  set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T), set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
  set(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, upload<float>({0.5})), set(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, upload<float>({3}));
  if (scaleOfD) set(CUBLASLT_MATMUL_DESC_D_SCALE_POINTER, upload<float>({scaleOfD})), set(CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, largest);
  if (scaleOfD > 3) set(CUBLASLT_MATMUL_DESC_C_SCALE_POINTER, upload<float>({4}));
  if (epilogue & CUBLASLT_EPILOGUE_BIAS) set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, typeC == CUDA_R_16F ? (void *)filled<__half>(kM, 4) : filled<__nv_bfloat16>(kM, 4));
  D *d = zeros<D>(kM * kN);
  const int status = cublasLtMatmul(handle, descr, &alpha, filled<__nv_fp8_e4m3>(kK * kM, 1), layout(CUDA_R_8F_E4M3, kK, kM), filled<B>(kK * kN, 2), layout(typeB, kK, kN), &beta,
                                    filled<C>(kM * kN, 3), layout(typeC, kM, kN), d, layout(typeD, kM, kN), nullptr, zeros<char>(1 << 22), 1 << 22, nullptr);
  printf("%s: status %d\n", name, status);
  digest(" bytes", (unsigned char *)d, kM * kN * sizeof(D)), digest(" largest", largest, 1);
}

int main() {
  using E4 = __nv_fp8_e4m3;
  using E5 = __nv_fp8_e5m2;
  using Brain = __nv_bfloat16;
  cublasLtCreate(&handle);
  product<E4, float, float>("to floats", CUDA_R_8F_E4M3, CUDA_R_32F, CUDA_R_32F, CUBLASLT_EPILOGUE_DEFAULT, 0);
  product<E4, float, float>("with a bias", CUDA_R_8F_E4M3, CUDA_R_32F, CUDA_R_32F, CUBLASLT_EPILOGUE_BIAS, 0);
  product<E5, __half, __half>("to halves", CUDA_R_8F_E5M2, CUDA_R_16F, CUDA_R_16F, CUBLASLT_EPILOGUE_RELU_BIAS, 0);
  product<E4, Brain, E4>("saturated", CUDA_R_8F_E4M3, CUDA_R_16BF, CUDA_R_8F_E4M3, CUBLASLT_EPILOGUE_DEFAULT, 3);
  product<E5, __half, E5>("to E5M2", CUDA_R_8F_E5M2, CUDA_R_16F, CUDA_R_8F_E5M2, CUBLASLT_EPILOGUE_RELU_BIAS, 0.25);
  product<E4, Brain, E4>("a scale for wide C", CUDA_R_8F_E4M3, CUDA_R_16BF, CUDA_R_8F_E4M3, CUBLASLT_EPILOGUE_BIAS, 4);
  product<E4, Brain, Brain>("a scale for wide D", CUDA_R_8F_E4M3, CUDA_R_16BF, CUDA_R_16BF, CUBLASLT_EPILOGUE_DEFAULT, 2);
}
