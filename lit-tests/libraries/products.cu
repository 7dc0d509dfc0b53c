// Matrix products of several shapes, in small integers, whose sums are exact.
// An argument adds the other types, and larger sizes.
// REQUIRES: cublas
// RUN: cuport-cc -std=c++17 -O2 %s -lcublas -lcublasLt -o %t
// RUN: %t | FileCheck %s
// CHECK-NOT: wrong
// CHECK: {{^}}0 of {{[1-9][0-9]+}} checks failed
#include <cmath>
#include <complex>
#include <cstdio>
#include <cublasLt.h>
#include <cublas_v2.h>
#include <vector>

using Number = std::complex<double>;
cublasHandle_t handle;
int checks, failures;

void expect(const char *name, int status, bool isRight, int m = 0, int n = 0, int k = 0) {
  checks++;
  if (status == 0 && isRight) return;
  printf("%s is wrong (status %d) for %d, %d, %d\n", name, status, m, n, k);
  failures++;
}

template <class T> Number loaded(T value) { return float(value); }
template <class R> Number loaded(std::complex<R> value) { return value; }
template <class T> void store(T &to, Number value) { to = T(float(value.real())); }
template <class R> void store(std::complex<R> &to, Number value) { to = value; }

// Numbers from -2 to 2, which start inside an allocation.
template <class T> struct Array {
  Array(size_t count, unsigned seed) : values(count) {
    for (T &value : values) seed = seed * 1664525 + 1013904223, store(value, Number(int(seed >> 8) % 5 - 2, int(seed >> 20) % 3 - 1));
    cudaMalloc(&whole, (count + 16) * sizeof(T));
    cudaMemcpy(start = whole + 16, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  }
  ~Array() { cudaFree(whole); }
  Number operator[](size_t i) const { return loaded(values[i]); }
  std::vector<T> now() const {
    std::vector<T> found(values.size());
    cudaMemcpy(found.data(), start, found.size() * sizeof(T), cudaMemcpyDeviceToHost);
    return found;
  }
  std::vector<T> values;
  T *whole, *start;
};

struct Shape {
  int m, n, k, count;
  cublasOperation_t transa, transb;
};

template <class In, class Out, class Factor = Out>
void product(const char *name, Shape shape, cudaDataType in, cudaDataType out, cublasComputeType_t compute) {
  const auto [m, n, k, count, transa, transb] = shape;
  auto padded = [](int rows) { return (rows + 3) / 4 * 4; };
  const int lda = padded(transa ? k : m), ldb = padded(transb ? n : k), ldc = padded(m);
  const size_t strideA = size_t(lda) * (transa ? m : k), strideB = size_t(ldb) * (transb ? k : n), strideC = size_t(ldc) * n;
  const Array<In> a(strideA * count, 1), b(strideB * count, 2);
  const Array<Out> c(strideC * count, 3);
  const Factor alpha(1), beta(1);
  const int status = cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, &alpha, a.start, in, lda, strideA, b.start, in, ldb, strideB, &beta,
                                                c.start, out, ldc, strideC, count, compute, CUBLAS_GEMM_DEFAULT);
  auto element = [](const Array<In> &matrix, size_t first, cublasOperation_t trans, size_t lead, size_t i, size_t j) {
    const Number value = matrix[first + (trans ? j + i * lead : i + j * lead)];
    return trans == CUBLAS_OP_C ? conj(value) : value;
  };
  const std::vector<Out> found = c.now();
  bool isRight = true;
  // A large result is sampled.
  for (size_t place = 0; place < found.size(); place += found.size() * k / 3000000 * 2 + 1) {
    const size_t batch = place / strideC, i = place % ldc, j = place % strideC / ldc;
    Number sum = c[place];
    for (int l = 0; i < m && l < k; l++) sum += element(a, batch * strideA, transa, lda, i, l) * element(b, batch * strideB, transb, ldb, l, j);
    Out expected;
    store(expected, sum);
    isRight &= loaded(found[place]) == loaded(expected);
  }
  expect(name, status, isRight, m, n, k);
}

// Its size is no multiple of a tile's side.
void rankUpdate(int n, int k) {
  const Array<float> a(n * k, 4), c(n * n, 5);
  const float one = 1;
  const int status = cublasSsyrk(handle, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, n, k, &one, a.start, n, &one, c.start, n);
  std::vector<float> expected = c.values;
  for (int j = 0; j < n; j++)
    for (int i = j; i < n; i++)
      for (int l = 0; l < k; l++) expected[i + j * n] += a.values[i + l * n] * a.values[j + l * n];
  expect("syrk", status, c.now() == expected, n, n, k);
}

// d = epilogue(a * b), where a is stored by rows.
template <class T> void layer(cudaDataType type, cublasLtEpilogue_t epilogue) {
  constexpr int kM = 16, kN = 24, kK = 8;
  constexpr int64_t kLead = kM;
  const Array<T> a(kM * kK, 1), b(kK * kN, 2), d(kM * kN, 3), bias(kN, 4), inputs(kM * kN, 5);
  const cublasOperation_t transposed = CUBLAS_OP_T;
  const bool sumsB = epilogue == CUBLASLT_EPILOGUE_BGRADB;
  const float alpha = 0.25f, beta = 0;
  cublasLtHandle_t light;
  cublasLtMatmulDesc_t product;
  cublasLtMatrixLayout_t layoutA, layoutB, layoutD;
  cublasLtCreate(&light);
  cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  auto set = [&](cublasLtMatmulDescAttributes_t name, auto value) { cublasLtMatmulDescSetAttribute(product, name, &value, sizeof value); };
  set(sumsB ? CUBLASLT_MATMUL_DESC_TRANSB : CUBLASLT_MATMUL_DESC_TRANSA, transposed);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
  set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.start);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, inputs.start);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, kLead);
  cublasLtMatrixLayoutCreate(&layoutA, type, sumsB ? kM : kK, sumsB ? kK : kM, sumsB ? kM : kK);
  cublasLtMatrixLayoutCreate(&layoutB, type, sumsB ? kN : kK, sumsB ? kK : kN, sumsB ? kN : kK);
  cublasLtMatrixLayoutCreate(&layoutD, type, kM, kN, kM);
  const int status = cublasLtMatmul(light, product, &alpha, a.start, layoutA, b.start, layoutB, &beta, d.start, layoutD, d.start, layoutD, nullptr, nullptr, 0, 0);
  auto gelu = [](double x) { return x / 2 * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))); };
  const std::vector<T> found = d.now(), kept = inputs.now(), sums = bias.now();
  bool isRight = true;
  for (int place = 0; place < kM * kN; place++) {
    const int i = place % kM, j = place / kM;
    double sum = 0, sumOfB = 0;
    for (int l = 0; l < kK; l++) sum += alpha * (sumsB ? a[i + l * kM] * b[j + l * kN] : a[l + i * kK] * b[l + j * kK]).real(), sumOfB += b[j + l * kN].real();
    const double biased = sum + bias[i].real(), x = inputs[place].real();
    const double expected = sumsB                                     ? sum
                            : epilogue == CUBLASLT_EPILOGUE_RELU_BIAS ? std::max(biased, 0.0)
                            : epilogue == CUBLASLT_EPILOGUE_DGELU     ? sum * (gelu(x + 1e-6) - gelu(x - 1e-6)) / 2e-6
                                                                      : gelu(biased);
    isRight &= std::abs(float(found[place]) - expected) < (sizeof(T) == 2 ? 0.04 : 1e-3);
    if (epilogue == CUBLASLT_EPILOGUE_GELU_AUX_BIAS) isRight &= float(kept[place]) == biased;
    if (sumsB) isRight &= float(sums[j]) == sumOfB;
  }
  expect("layer", status, isRight, type, epilogue);
}

void narrowDot(int n) {
  const Array<__half> x(n, 1), y(n, 2);
  Number expected;
  for (int i = 0; i < n; i++) expected += x[i] * y[i];
  __half sum;
  const int status = cublasDotEx(handle, n, x.start, CUDA_R_16F, 1, y.start, CUDA_R_16F, 1, &sum, CUDA_R_16F, CUDA_R_32F);
  expect("dot", status, loaded(sum) == expected, n);
}

int main(int count, char **) {
  const bool isThorough = count > 1;
  constexpr auto N = CUBLAS_OP_N, T = CUBLAS_OP_T, C = CUBLAS_OP_C;
  cublasCreate(&handle);
  std::vector<Shape> shapes = {{5, 7, 3, 40, N, T},   {301, 1, 700, 2, N, N}, {301, 2, 700, 1, T, N}, {1, 90, 100, 3, N, N},
                               {70, 50, 2500, 1, C, N}, {290, 200, 150, 2, N, C}, {20, 20, 0, 1, N, N}, {96, 96, 96, 3, N, T}};
  if (isThorough) shapes.insert(shapes.end(), {{2100, 1500, 99, 1, T, T}, {8, 8, 8, 70000, N, N}, {100, 100, 40, 300, N, N}, {40, 40, 300000, 1, N, T}, {1024, 1024, 1024, 2, N, T}});
  for (const Shape &shape : shapes) {
    product<float, float>("float", shape, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
    product<__half, float>("half", shape, CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
    product<signed char, int>("integer", shape, CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
    if (!isThorough) continue;
    product<double, double>("double", shape, CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F);
    product<std::complex<float>, std::complex<float>>("complex", shape, CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F);
    product<Number, Number>("double complex", shape, CUDA_C_64F, CUDA_C_64F, CUBLAS_COMPUTE_64F);
    product<__nv_bfloat16, __nv_bfloat16, float>("bfloat16", shape, CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F);
  }
  if (isThorough) rankUpdate(131, 70);
  for (const auto epilogue : {CUBLASLT_EPILOGUE_RELU_BIAS, CUBLASLT_EPILOGUE_GELU_AUX_BIAS, CUBLASLT_EPILOGUE_DGELU, CUBLASLT_EPILOGUE_BGRADB}) {
    layer<__half>(CUDA_R_16F, epilogue);
    if (isThorough) layer<float>(CUDA_R_32F, epilogue);
  }
  if (isThorough) narrowDot(5000);
  printf("%d of %d checks failed\n", failures, checks);
}
