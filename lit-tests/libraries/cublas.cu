// cuBLAS against the sums that define its routines, in complex float or with -DTYPE=S, D or Z.
// CLBlast takes seconds to build each routine on a CPU, so most run only when given an argument.
// REQUIRES: cublas
// RUN: cuport-cc -std=c++17 %s -lcublas -lcublasLt -o %t && %t | FileCheck %s
// CHECK-NOT: wrong
// CHECK: {{^}}0 of {{[1-9][0-9]+}} checks failed
#include <complex>
#include <cstdio>
#include <cublasLt.h>
#include <cublas_v2.h>
#include <functional>
#include <vector>

#ifndef TYPE
#define TYPE C
#endif
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define FOR_S(s, d, c, z) s
#define FOR_D(s, d, c, z) d
#define FOR_C(s, d, c, z) c
#define FOR_Z(s, d, c, z) z
#define BY_TYPE JOIN(FOR_, TYPE)
#define TYPED(name) JOIN(JOIN(cublas, TYPE), name)
#define EITHER(real, complex) BY_TYPE(cublasS##real, cublasD##real, cublasC##complex, cublasZ##complex)

using T = BY_TYPE(float, double, cuComplex, cuDoubleComplex);
using R = BY_TYPE(float, double, float, double);
using Number = std::complex<double>;
using Elements = std::function<Number(int, int)>;
constexpr bool kIsComplex = sizeof(T) > sizeof(R);
constexpr int kN = 7, kLead = 9, kCount = 2 * kLead * kLead;
constexpr auto kUpper = CUBLAS_FILL_MODE_UPPER, kLower = CUBLAS_FILL_MODE_LOWER;
constexpr auto kAdjoint = kIsComplex ? CUBLAS_OP_C : CUBLAS_OP_T;
int checks, failures;

Number make(double real, double imaginary) { return {real, kIsComplex ? imaginary : 0}; }
T stored(Number value) {
  const R parts[2] = {R(value.real()), R(value.imag())};
  return *(const T *)parts;
}
Number loaded(const T &value) { return make(((const R *)&value)[0], ((const R *)&value)[kIsComplex]); }

// A matrix or vector that starts inside an allocation, with the values that it had at first.
struct Array {
  explicit Array(int seed, double diagonal = 0) {
    std::vector<T> values;
    for (int i = 0; i < kCount; i++) {
      first.push_back(seed < 0 ? make(NAN, NAN) : make((i * i + seed) % 7 - 3 + (i % (kLead + 1) ? 0 : diagonal), (i * seed + 1) % 5 - 2));
      values.push_back(stored(first.back()));
    }
    cudaMalloc(&start, (kCount + 3) * sizeof(T));
    cudaMemcpy(start += 3, values.data(), kCount * sizeof(T), cudaMemcpyHostToDevice);
  }
  Number operator()(int i, int j = 0) const { return first[i + j * kLead]; }
  operator T *() const { return start; }
  Elements now() const {
    std::vector<T> values(kCount);
    cudaMemcpy(values.data(), start, kCount * sizeof(T), cudaMemcpyDeviceToHost);
    return [values](int i, int j) { return loaded(values[i + j * kLead]); };
  }
  std::vector<Number> first;
  T *start;
};

void expect(const char *name, cublasStatus_t status, bool isRight) {
  checks++;
  if (status == CUBLAS_STATUS_SUCCESS && isRight) return;
  printf("%s is wrong (status %d)\n", name, status);
  failures++;
}

bool agree(int rows, int columns, const Elements &found, const Elements &expected) {
  for (int j = 0; j < columns; j++)
    for (int i = 0; i < rows; i++)
      if (!(std::abs(found(i, j) - expected(i, j)) < 2e-3)) return false;
  return true;
}

Elements times(Elements a, Elements b, int inner = kN) {
  return [=](int i, int j) {
    Number sum;
    for (int k = 0; k < inner; k++) sum += a(i, k) * b(k, j);
    return sum;
  };
}
Elements adjoint(Elements a) { return [=](int i, int j) { return conj(a(j, i)); }; }
Elements transposed(Elements a) { return [=](int i, int j) { return a(j, i); }; }
Elements mix(Number alpha, Elements a, Number beta, Elements b) {
  return [=](int i, int j) { return alpha * a(i, j) + beta * b(i, j); };
}
Elements band(Elements a, int below, int above) { return [=](int i, int j) { return i - j <= below && j - i <= above ? a(i, j) : 0.0; }; }
Elements selfAdjoint(Elements upper) {
  return [=](int i, int j) { return i == j ? upper(i, i).real() : i < j ? upper(i, j) : conj(upper(j, i)); };
}
Elements unpacked(Elements a) { return [=](int i, int j) { return a(i + j * (j + 1) / 2, 0); }; }
Elements unbanded(Elements a, int above) { return [=](int i, int j) { return a(above + i - j, j); }; }
Elements backwards(Elements x, int step) { return [=](int i, int) { return x((kN - 1 - i) * step, 0); }; }

// `call` updates `out`, a new array made from `seed`; `found` and `expected` may name it.
#define CHECK_UPDATE(seed, columns, call, found, expected) \
  do { \
    const Array out(seed); \
    const cublasStatus_t status = call; \
    expect(#call, status, agree(kN, columns, found, expected)); \
  } while (0)
#define CHECK_VECTOR(call, expected) CHECK_UPDATE(4, 1, call, out.now(), expected)
#define CHECK_MATRIX(call, expected) CHECK_UPDATE(4, kN, call, out.now(), expected)
#define CHECK_UPPER(call, expected) CHECK_UPDATE(4, kN, call, band(out.now(), 0, kN), band(expected, 0, kN))

cublasHandle_t h;
const Number kAlpha = make(2, -1), kBeta = make(-0.5, 3);
const T alpha = stored(kAlpha), beta = stored(kBeta), zero = stored(0);
const R realAlpha = 3, realBeta = 0.5;

void vectors(const Array &x, const Array &y) {
  CHECK_VECTOR(TYPED(axpy)(h, kN, &alpha, x, -2, out, 1), mix(kAlpha, backwards(x, 2), 1, out));
  CHECK_UPDATE(4, 1, TYPED(copy)(h, kN, x, 1, out, -3), backwards(out.now(), 3), x);
  CHECK_VECTOR(TYPED(scal)(h, kN, &alpha, out, 1), mix(kAlpha, out, 0, out));
  CHECK_VECTOR(TYPED(swap)(h, kN, Array(1), 1, out, 1), x);
  CHECK_VECTOR(BY_TYPE(cublasSrot, cublasDrot, cublasCsrot, cublasZdrot)(h, kN, out, 1, Array(2), 1, &realAlpha, &realBeta), mix(3, out, 0.5, y));
  T dot;
  cublasStatus_t status = EITHER(dot, dotc)(h, kN, x, 1, y, -1, &dot);
  expect("dot", status, loaded(dot) == times(adjoint(x), backwards(y, 1))(0, 0));
  R norm, sum;
  status = BY_TYPE(cublasSnrm2, cublasDnrm2, cublasScnrm2, cublasDznrm2)(h, kN, x, 1, &norm);
  expect("nrm2", status, std::abs(double(norm * norm) - times(adjoint(x), x)(0, 0)) < 1e-3);
  int largest, expected = 0;
  auto size = [&](int i) { return std::abs(x(i).real()) + std::abs(x(i).imag()); };
  double total = 0;
  for (int i = 0; i < kCount; i++) total += size(i), expected = size(i) > size(expected) ? i : expected;
  status = BY_TYPE(cublasSasum, cublasDasum, cublasScasum, cublasDzasum)(h, kCount, x, 1, &sum);
  expect("asum", status, sum == total);
  status = BY_TYPE(cublasIsamax, cublasIdamax, cublasIcamax, cublasIzamax)(h, kCount, x, 1, &largest);
  expect("iamax", status, largest == expected + 1);
}

void matricesAndVectors(const Array &a, const Array &x, const Array &y) {
  auto product = [&](Elements matrix, Elements old) { return mix(kAlpha, times(matrix, x), kBeta, old); };
  CHECK_VECTOR(TYPED(gemv)(h, kAdjoint, kN, kN, &alpha, a, kLead, x, 1, &beta, out, 1), product(adjoint(a), out));
  CHECK_UPDATE(-1, 1, TYPED(gemv)(h, CUBLAS_OP_N, kN, 5, &alpha, a, kLead, x, 1, &zero, out, -1), backwards(out.now(), 1), mix(kAlpha, times(a, x, 5), 0, x));
  CHECK_VECTOR(TYPED(gbmv)(h, CUBLAS_OP_N, kN, kN, 1, 2, &alpha, a, kLead, x, 1, &beta, out, 1), product(band(unbanded(a, 2), 1, 2), out));
  CHECK_VECTOR(EITHER(symv, hemv)(h, kUpper, kN, &alpha, a, kLead, x, 1, &beta, out, 1), product(selfAdjoint(a), out));
  CHECK_VECTOR(EITHER(sbmv, hbmv)(h, kUpper, kN, 2, &alpha, a, kLead, x, 1, &beta, out, 1), product(band(selfAdjoint(unbanded(a, 2)), 2, 2), out));
  CHECK_VECTOR(EITHER(spmv, hpmv)(h, kUpper, kN, &alpha, a, x, 1, &beta, out, 1), product(selfAdjoint(unpacked(a)), out));
  constexpr auto kPlain = CUBLAS_DIAG_NON_UNIT;
  CHECK_VECTOR(TYPED(trmv)(h, kLower, CUBLAS_OP_N, kPlain, kN, a, kLead, out, 1), times(band(a, kN, 0), out));
  CHECK_VECTOR(TYPED(tbmv)(h, kUpper, CUBLAS_OP_N, kPlain, kN, 2, a, kLead, out, 1), times(band(unbanded(a, 2), 0, 2), out));
  CHECK_VECTOR(TYPED(tpmv)(h, kUpper, CUBLAS_OP_N, kPlain, kN, a, out, 1), times(band(unpacked(a), 0, kN), out));
  CHECK_UPDATE(4, 1, TYPED(trsv)(h, kLower, CUBLAS_OP_N, kPlain, kN, a, kLead, out, 1), times(band(a, kN, 0), out.now()), out);
  CHECK_MATRIX(EITHER(ger, gerc)(h, kN, kN, &alpha, x, 1, y, 1, out, kLead), mix(kAlpha, times(x, adjoint(y), 1), 1, out));
  const Elements square = times(x, adjoint(x), 1), both = mix(kAlpha, times(x, adjoint(y), 1), conj(kAlpha), times(y, adjoint(x), 1));
  CHECK_UPPER(EITHER(syr, her)(h, kUpper, kN, &realAlpha, x, 1, out, kLead), mix(3, square, 1, selfAdjoint(out)));
  CHECK_UPPER(EITHER(syr2, her2)(h, kUpper, kN, &alpha, x, 1, y, 1, out, kLead), mix(1, both, 1, selfAdjoint(out)));
  CHECK_UPDATE(4, kN, EITHER(spr, hpr)(h, kUpper, kN, &realAlpha, x, 1, out), band(unpacked(out.now()), 0, kN), band(mix(3, square, 1, selfAdjoint(unpacked(out))), 0, kN));
  CHECK_UPDATE(4, kN, EITHER(spr2, hpr2)(h, kUpper, kN, &alpha, x, 1, y, 1, out), band(unpacked(out.now()), 0, kN), band(mix(1, both, 1, selfAdjoint(unpacked(out))), 0, kN));
}

void matrices(const Array &a, const Array &b) {
  constexpr auto kAsIs = CUBLAS_OP_N;
  CHECK_MATRIX(TYPED(gemm)(h, kAdjoint, kAsIs, kN, kN, 5, &alpha, a, kLead, b, kLead, &beta, out, kLead), mix(kAlpha, times(adjoint(a), b, 5), kBeta, out));
  CHECK_UPDATE(-1, kN, TYPED(gemm)(h, kAsIs, kAsIs, kN, kN, kN, &alpha, a, kLead, b, kLead, &zero, out, kLead), out.now(), mix(kAlpha, times(a, b), 0, a));
  CHECK_MATRIX(TYPED(gemm)(h, kAsIs, kAsIs, kN, kN, 0, &alpha, a, kLead, b, kLead, &beta, out, kLead), mix(0, a, kBeta, out));
  auto second = [](Elements all) { return [=](int i, int j) { return all(i, j + kLead); }; };
  CHECK_UPDATE(4, kN, TYPED(gemmStridedBatched)(h, kAsIs, kAsIs, kN, kN, kN, &alpha, a, kLead, 0, b, kLead, kLead * kLead, &beta, out, kLead, kLead * kLead, 2),
               second(out.now()), mix(kAlpha, times(a, second(b)), kBeta, second(out)));
  CHECK_MATRIX(TYPED(geam)(h, kAdjoint, kAsIs, kN, kN, &alpha, a, kLead, &beta, b, kLead, out, kLead), mix(kAlpha, adjoint(a), kBeta, b));
  CHECK_MATRIX(EITHER(symm, hemm)(h, CUBLAS_SIDE_RIGHT, kUpper, kN, kN, &alpha, a, kLead, b, kLead, &beta, out, kLead), mix(kAlpha, times(b, selfAdjoint(a)), kBeta, out));
  CHECK_UPPER(TYPED(syrk)(h, kUpper, kAsIs, kN, 5, &alpha, a, kLead, &beta, out, kLead), mix(kAlpha, times(a, transposed(a), 5), kBeta, out));
  CHECK_UPPER(EITHER(syrk, herk)(h, kUpper, kAdjoint, kN, 5, &realAlpha, a, kLead, &realBeta, out, kLead), mix(3, times(adjoint(a), a, 5), 0.5, selfAdjoint(out)));
  CHECK_UPPER(EITHER(syr2k, her2k)(h, kUpper, kAsIs, kN, 5, &alpha, a, kLead, b, kLead, &realBeta, out, kLead),
              mix(1, mix(kAlpha, times(a, adjoint(b), 5), conj(kAlpha), times(b, adjoint(a), 5)), 0.5, selfAdjoint(out)));
  CHECK_MATRIX(TYPED(trmm)(h, CUBLAS_SIDE_LEFT, kLower, kAsIs, CUBLAS_DIAG_NON_UNIT, kN, kN, &alpha, a, kLead, b, kLead, out, kLead), mix(kAlpha, times(band(a, kN, 0), b), 0, b));
  CHECK_UPDATE(4, kN, TYPED(trsm)(h, CUBLAS_SIDE_LEFT, kUpper, kAsIs, CUBLAS_DIAG_NON_UNIT, kN, kN, &alpha, a, kLead, out, kLead), times(band(a, 0, kN), out.now()), mix(kAlpha, out, 0, out));
}

// Factors on the device, in a graph that runs twice.
void captured(const Array &x, const Array &factors) {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  const Array out(4);
  cudaStreamCreate(&stream);
  cublasSetStream(h, stream);
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  const cublasStatus_t status = TYPED(axpy)(h, kN, factors + 1, x, 1, out, 1);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&runnable, graph, 0);
  for (int i = 0; i < 2; i++) cudaGraphLaunch(runnable, stream);
  expect("captured axpy", status, agree(kN, 1, out.now(), mix(2.0 * factors(1), x, 1, out)));
}

// relu([1 2; 3 4] * [1 0 2; 0 -1 1] + bias), from halves in managed memory; the first is stored by rows.
void layer() {
  __half *a, *b;
  float *bias, *d;
  for (void **each : {(void **)&a, (void **)&b, (void **)&bias, (void **)&d}) cudaMallocManaged(each, 32);
  const float givenB[] = {1, 0, 0, -1, 2, 1}, expected[] = {4, 2, 1, 0, 7, 9}, one = 1, none = 0;
  for (int i = 0; i < 6; i++) a[i] = float(i + 1), b[i] = givenB[i];
  bias[0] = 3, bias[1] = -1;
  cublasLtHandle_t light;
  cublasLtMatmulDesc_t product;
  cublasLtMatrixLayout_t layoutA, layoutB, layoutD;
  const cublasLtOrder_t order = CUBLASLT_ORDER_ROW;
  const cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_RELU_BIAS;
  cublasLtCreate(&light);
  cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue);
  cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias, sizeof bias);
  cublasLtMatrixLayoutCreate(&layoutA, CUDA_R_16F, 2, 2, 2);
  cublasLtMatrixLayoutSetAttribute(layoutA, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order);
  cublasLtMatrixLayoutCreate(&layoutB, CUDA_R_16F, 2, 3, 2);
  cublasLtMatrixLayoutCreate(&layoutD, CUDA_R_32F, 2, 3, 2);
  const cublasStatus_t status = cublasLtMatmul(light, product, &one, a, layoutA, b, layoutB, &none, d, layoutD, d, layoutD, nullptr, nullptr, 0, 0);
  cudaDeviceSynchronize();
  expect("layer", status, std::equal(d, d + 6, expected));
}

int main(int count, char **) {
  expect("create", cublasCreate(&h), true);
  const Array a(3, 20), x(1), y(2);
  vectors(x, y);
  if (count > 1) {
    matricesAndVectors(a, x, y);
    matrices(a, y);
    layer();
  }
  expect("short lead", CUBLAS_STATUS_SUCCESS, TYPED(gemv)(h, CUBLAS_OP_N, kN, kN, &alpha, a, kN - 1, x, 1, &beta, y, 1) == CUBLAS_STATUS_INVALID_VALUE);
  captured(x, y);
  printf("%d of %d checks failed\n", failures, checks);
}
