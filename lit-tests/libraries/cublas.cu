// cuBLAS against the sums that define its routines, in complex float or with -DTYPE=S, D or Z.
// A CPU driver takes seconds to build each of CLBlast's routines, so most run only when given an argument.
// REQUIRES: cublas
// RUN: cuport-cc -std=c++17 %s -lcublas -o %t && %t | FileCheck %s
// CHECK-NOT: wrong
// CHECK: {{^}}0 of {{[1-9][0-9]+}} checks failed
#include <cstdio>
#include <cublas_v2.h>
#include <functional>
#include <vector>

#ifndef TYPE
#define TYPE C
#endif
#include "Inputs/types.h"

#define TYPED(name) JOIN(JOIN(cublas, TYPE), name)
#define EITHER(real, complex) BY_TYPE(cublasS##real, cublasD##real, cublasC##complex, cublasZ##complex)

using Elements = std::function<Number(int, int)>;
constexpr int kN = 7, kLead = 9, kCount = 2 * kLead * kLead;
constexpr auto kUpper = CUBLAS_FILL_MODE_UPPER, kLower = CUBLAS_FILL_MODE_LOWER;
constexpr auto kAdjoint = kIsComplex ? CUBLAS_OP_C : CUBLAS_OP_T;
constexpr auto kAsIs = CUBLAS_OP_N;
constexpr auto kPlain = CUBLAS_DIAG_NON_UNIT;
int checks, failures;

Number make(double real, double imaginary) { return {real, kIsComplex ? imaginary : 0}; }
T stored(Number value) {
  const R parts[2] = {R(value.real()), R(value.imag())};
  return *(const T *)parts;
}
Number loaded(const T &value) { return make(((const R *)&value)[0], ((const R *)&value)[kIsComplex]); }

// A matrix or vector that starts inside an allocation, with the values that it had at first.
struct Array {
  explicit Array(int seed, double diagonal = 0, int shift = 0) {
    std::vector<T> values;
    for (int i = 0; i < kCount; i++) {
      first.push_back(seed < 0 ? make(NAN, NAN) : make((i * i + seed) % 7 - 3 + ((i + shift) % (kLead + 1) ? 0 : diagonal), (i * seed + 1) % 5 - 2));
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

// A batch of the two matrices in an array.
T **listOf(const Array &array) {
  T *both[] = {array.start, array.start + kLead * kLead}, **list;
  cudaMalloc(&list, sizeof both);
  cudaMemcpy(list, both, sizeof both, cudaMemcpyHostToDevice);
  return list;
}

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

void specialMatrices(const Array &a, const Array &x, const Array &y) {
  auto product = [&](Elements matrix, Elements old) { return mix(kAlpha, times(matrix, x), kBeta, old); };
  CHECK_VECTOR(TYPED(gbmv)(h, CUBLAS_OP_N, kN, kN, 1, 2, &alpha, a, kLead, x, 1, &beta, out, 1), product(band(unbanded(a, 2), 1, 2), out));
  CHECK_VECTOR(EITHER(symv, hemv)(h, kUpper, kN, &alpha, a, kLead, x, 1, &beta, out, 1), product(selfAdjoint(a), out));
  CHECK_VECTOR(EITHER(sbmv, hbmv)(h, kUpper, kN, 2, &alpha, a, kLead, x, 1, &beta, out, 1), product(band(selfAdjoint(unbanded(a, 2)), 2, 2), out));
  CHECK_VECTOR(EITHER(spmv, hpmv)(h, kUpper, kN, &alpha, a, x, 1, &beta, out, 1), product(selfAdjoint(unpacked(a)), out));
  CHECK_VECTOR(TYPED(trmv)(h, kLower, CUBLAS_OP_N, kPlain, kN, a, kLead, out, 1), times(band(a, kN, 0), out));
  CHECK_UPDATE(4, 1, TYPED(trmv)(h, kUpper, kAsIs, kPlain, kN, a, kLead, out, -2), backwards(out.now(), 2), times(band(a, 0, kN), backwards(out, 2)));
  CHECK_VECTOR(TYPED(tbmv)(h, kUpper, CUBLAS_OP_N, kPlain, kN, 2, a, kLead, out, 1), times(band(unbanded(a, 2), 0, 2), out));
  CHECK_VECTOR(TYPED(tpmv)(h, kUpper, CUBLAS_OP_N, kPlain, kN, a, out, 1), times(band(unpacked(a), 0, kN), out));
  CHECK_MATRIX(EITHER(ger, gerc)(h, kN, kN, &alpha, x, 1, y, 1, out, kLead), mix(kAlpha, times(x, adjoint(y), 1), 1, out));
  const Elements square = times(x, adjoint(x), 1), both = mix(kAlpha, times(x, adjoint(y), 1), conj(kAlpha), times(y, adjoint(x), 1));
  CHECK_UPPER(EITHER(syr, her)(h, kUpper, kN, &realAlpha, x, 1, out, kLead), mix(3, square, 1, selfAdjoint(out)));
  CHECK_UPPER(EITHER(syr2, her2)(h, kUpper, kN, &alpha, x, 1, y, 1, out, kLead), mix(1, both, 1, selfAdjoint(out)));
  CHECK_UPDATE(4, kN, EITHER(spr, hpr)(h, kUpper, kN, &realAlpha, x, 1, out), band(unpacked(out.now()), 0, kN), band(mix(3, square, 1, selfAdjoint(unpacked(out))), 0, kN));
  CHECK_UPDATE(4, kN, EITHER(spr2, hpr2)(h, kUpper, kN, &alpha, x, 1, y, 1, out), band(unpacked(out.now()), 0, kN), band(mix(1, both, 1, selfAdjoint(unpacked(out))), 0, kN));
  const Array &b = y;
  CHECK_UPDATE(4, 1, TYPED(trsv)(h, kLower, CUBLAS_OP_N, kPlain, kN, a, kLead, out, 1), times(band(a, kN, 0), out.now()), out);
  CHECK_UPDATE(4, kN, TYPED(trsm)(h, CUBLAS_SIDE_LEFT, kUpper, kAsIs, CUBLAS_DIAG_NON_UNIT, kN, kN, &alpha, a, kLead, out, kLead), times(band(a, 0, kN), out.now()), mix(kAlpha, out, 0, out));
  CHECK_UPPER(EITHER(syrkx, herkx)(h, kUpper, kAsIs, kN, 5, &alpha, a, kLead, a, kLead, &realBeta, out, kLead),
              selfAdjoint(mix(kAlpha, times(a, adjoint(a), 5), 0.5, out)));
  CHECK_VECTOR(TYPED(gemvStridedBatched)(h, kAdjoint, kN, kN, &alpha, a, kLead, 0, x, 1, 1, &beta, out, 1, kLead, 2), product(adjoint(a), out));
  CHECK_MATRIX(EITHER(symm, hemm)(h, CUBLAS_SIDE_RIGHT, kUpper, kN, kN, &alpha, a, kLead, b, kLead, &beta, out, kLead), mix(kAlpha, times(b, selfAdjoint(a)), kBeta, out));
  CHECK_MATRIX(TYPED(trmm)(h, CUBLAS_SIDE_LEFT, kLower, kAsIs, CUBLAS_DIAG_NON_UNIT, kN, kN, &alpha, a, kLead, b, kLead, out, kLead), mix(kAlpha, times(band(a, kN, 0), b), 0, b));
#if BY_TYPE(0, 0, 1, 1)
  CHECK_VECTOR(TYPED(symv)(h, kUpper, kN, &alpha, a, kLead, x, 1, &beta, out, 1), product(mix(1, band(a, 0, kN), 1, transposed(band(a, -1, kN))), out));
#endif
}

void matrices(const Array &a, const Array &x, const Array &b) {
  auto product = [&](Elements matrix, Elements old) { return mix(kAlpha, times(matrix, x), kBeta, old); };
  CHECK_VECTOR(TYPED(gemv)(h, kAdjoint, kN, kN, &alpha, a, kLead, x, 1, &beta, out, 1), product(adjoint(a), out));
  CHECK_UPDATE(-1, 1, TYPED(gemv)(h, CUBLAS_OP_N, kN, 5, &alpha, a, kLead, x, 1, &zero, out, -1), backwards(out.now(), 1), mix(kAlpha, times(a, x, 5), 0, x));
  CHECK_MATRIX(TYPED(dgmm)(h, CUBLAS_SIDE_RIGHT, kN, kN, a, kLead, x, 1, out, kLead), [&](int i, int j) { return a(i, j) * x(j); });
  CHECK_MATRIX(TYPED(gemmBatched)(h, kAdjoint, kAsIs, kN, kN, kN, &alpha, listOf(a), kLead, listOf(b), kLead, &beta, listOf(out), kLead, 2),
               mix(kAlpha, times(adjoint(a), b), kBeta, out));
#if BY_TYPE(0, 0, 1, 1)
  CHECK_UPPER(TYPED(syr)(h, kUpper, kN, &alpha, x, -1, out, kLead), mix(kAlpha, times(backwards(x, 1), transposed(backwards(x, 1)), 1), 1, out));
#endif
  CHECK_MATRIX(TYPED(gemm)(h, kAdjoint, kAsIs, kN, kN, 5, &alpha, a, kLead, b, kLead, &beta, out, kLead), mix(kAlpha, times(adjoint(a), b, 5), kBeta, out));
  CHECK_UPDATE(-1, kN, TYPED(gemm)(h, kAsIs, kAsIs, kN, kN, kN, &alpha, a, kLead, b, kLead, &zero, out, kLead), out.now(), mix(kAlpha, times(a, b), 0, a));
  CHECK_MATRIX(TYPED(gemm)(h, kAsIs, kAsIs, kN, kN, 0, &alpha, a, kLead, b, kLead, &beta, out, kLead), mix(0, a, kBeta, out));
  auto second = [](Elements all) { return [=](int i, int j) { return all(i, j + kLead); }; };
  CHECK_UPDATE(4, kN, TYPED(gemmStridedBatched)(h, kAsIs, kAsIs, kN, kN, kN, &alpha, a, kLead, 0, b, kLead, kLead * kLead, &beta, out, kLead, kLead * kLead, 2),
               second(out.now()), mix(kAlpha, times(a, second(b)), kBeta, second(out)));
  CHECK_MATRIX(TYPED(geam)(h, kAdjoint, kAsIs, kN, kN, &alpha, a, kLead, &beta, b, kLead, out, kLead), mix(kAlpha, adjoint(a), kBeta, b));
  CHECK_UPPER(TYPED(syrk)(h, kUpper, kAsIs, kN, 5, &alpha, a, kLead, &beta, out, kLead), mix(kAlpha, times(a, transposed(a), 5), kBeta, out));
  CHECK_UPPER(EITHER(syrk, herk)(h, kUpper, kAdjoint, kN, 5, &realAlpha, a, kLead, &realBeta, out, kLead), mix(3, times(adjoint(a), a, 5), 0.5, selfAdjoint(out)));
  CHECK_UPPER(EITHER(syr2k, her2k)(h, kUpper, kAsIs, kN, 5, &alpha, a, kLead, b, kLead, &realBeta, out, kLead),
              mix(1, mix(kAlpha, times(a, adjoint(b), 5), conj(kAlpha), times(b, adjoint(a), 5)), 0.5, selfAdjoint(out)));
}

void systems(const Array &a, const Array &b) {
  CHECK_UPDATE(4, kN, TYPED(trsmBatched)(h, CUBLAS_SIDE_RIGHT, kUpper, kAdjoint, kPlain, kN, kN, &alpha, listOf(a), kLead, listOf(out), kLead, 1),
               times(out.now(), adjoint(band(a, 0, kN))), mix(kAlpha, out, 0, out));
  auto withOnes = [](Elements m) { return [=](int i, int j) { return i == j ? 1.0 : m(i, j); }; };
  constexpr auto kUnit = CUBLAS_DIAG_UNIT;
  CHECK_UPDATE(4, 1, TYPED(tbsv)(h, kUpper, kAdjoint, kUnit, kN, 2, a, kLead, out, 1), times(adjoint(withOnes(band(unbanded(a, 2), 0, 2))), out.now()), out);
  CHECK_UPDATE(4, 1, TYPED(tpsv)(h, kUpper, kAsIs, kUnit, kN, b, out, 1), times(withOnes(band(unpacked(b), 0, kN)), out.now()), out);

  // Its large elements lie off the diagonal, so rows are exchanged.
  const Array given(3, 20, 2), lu(3, 20, 2), qr(3, 20, 2), tau(1);
  int *numbers, info;
  cudaMalloc(&numbers, 2 * kN * sizeof(int));
  expect("getrf", TYPED(getrfBatched)(h, kN, listOf(lu), kLead, numbers, numbers + kN, 1), true);
  CHECK_UPDATE(4, kN, TYPED(getrsBatched)(h, kAdjoint, kN, kN, listOf(lu), kLead, numbers, listOf(out), kLead, &info, 1), times(adjoint(given), out.now()), out);
  const Elements identity = [](int i, int j) { return i == j; };
  CHECK_UPDATE(4, kN, TYPED(getriBatched)(h, kN, listOf(lu), kLead, numbers, listOf(out), kLead, numbers + kN, 1), times(given, out.now()), identity);
  CHECK_UPDATE(4, kN, TYPED(matinvBatched)(h, kN, listOf(given), kLead, listOf(out), kLead, numbers + kN, 1), times(given, out.now()), identity);
  // What least squares leave over is at right angles to the columns.
  const Elements tall = [&](int i, int j) { return j < 4 ? given(i, j) : 0.0; };
  CHECK_UPDATE(4, 2, TYPED(gelsBatched)(h, kAsIs, kN, 4, 2, listOf(Array(3, 20, 2)), kLead, listOf(out), kLead, &info, numbers, 1),
               times(adjoint(tall), times(tall, out.now(), 4)), times(adjoint(tall), out));
  const cublasStatus_t status = TYPED(geqrfBatched)(h, kN, kN, listOf(qr), kLead, listOf(tau), &info, 1);
  const Elements r = band(qr.now(), 0, kN);
  expect("geqrf", status, agree(kN, kN, times(adjoint(r), r), times(adjoint(given), given)));
}

// Each rotation clears the second of the two numbers that it is made from.
void rotations() {
  T a = stored(make(3, 1)), b = stored(make(-4, 2)), s;
  R c;
  cublasStatus_t status = TYPED(rotg)(h, &a, &b, &c, &s);
  expect("rotg", status, std::abs(double(c) * make(3, 1) + loaded(s) * make(-4, 2) - loaded(a)) + std::abs(double(c) * make(-4, 2) - conj(loaded(s)) * make(3, 1)) < 1e-5);
  CHECK_VECTOR(TYPED(rot)(h, kN, Array(2), 1, out, 1, &c, &s), mix(c, out, -conj(loaded(s)), Array(2)));
#if BY_TYPE(1, 1, 0, 0)
  for (const T weight : {0.25, 9.0, 1e9}) {
    const Array x(1), y(2);
    T d1 = 2, d2 = weight, x1 = x(0).real(), y1 = y(0).real(), param[5];
    const T squares = d1 * x1 * x1 + d2 * y1 * y1;
    expect("rotmg", TYPED(rotmg)(h, &d1, &d2, &x1, &y1, param), true);
    status = TYPED(rotm)(h, kN, x, 1, y, 1, param);
    expect("rotm", status, std::abs(x.now()(0, 0) / double(x1) - 1.0) + std::abs(y.now()(0, 0)) + std::abs(d1 * x1 * x1 / squares - 1) < 1e-5);
  }
#endif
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

int main(int count, char **) {
  expect("create", cublasCreate(&h), true);
  const Array a(3, 20), x(1), y(2);
  vectors(x, y);
  rotations();
  systems(a, y);
  if (count > 1) {
    matrices(a, x, y);
    specialMatrices(a, x, y);
  }
  expect("short lead", CUBLAS_STATUS_SUCCESS, TYPED(gemv)(h, CUBLAS_OP_N, kN, kN, &alpha, a, kN - 1, x, 1, &beta, y, 1) == CUBLAS_STATUS_INVALID_VALUE);
  captured(x, y);
  printf("%d of %d checks failed\n", failures, checks);
}
