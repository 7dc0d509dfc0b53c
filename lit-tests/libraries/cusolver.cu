// Dense cuSOLVER against the output of NVIDIA's on an H100. An argument gives another size.
// REQUIRES: cublas
// RUN: cuport-cc -std=c++17 %s -lcusolver -o %t && %t | diff -u %S/Inputs/cusolver.expected -
#include "Inputs/numbers.h"

#include <cusolverDn.h>

#define TYPED(name) JOIN(JOIN(cusolverDn, TYPE), name)
#define EITHER(real, complex) BY_TYPE(cusolverDnS##real, cusolverDnD##real, cusolverDnC##complex, cusolverDnZ##complex)
constexpr auto kAdjoint = kIsComplex ? CUBLAS_OP_C : CUBLAS_OP_T;
cusolverDnHandle_t handle;
int n = 45, size, *info;

T *room() { return zeros<T>(size); }
void showInfo() { digest(" info", info, 1), cudaMemset(info, 1, sizeof(int)); }

/// Columns lie `rows + 1` apart.
template <class Elements> T *matrix(int rows, int columns, Elements element) {
  std::vector<T> values;
  for (int j = 0; j < columns; j++)
    for (int i = 0; i <= rows; i++) values.push_back(stored(element(i, j)));
  return upload(values);
}
/// The largest element of each column stands out, so that rounding does not choose the pivots.
Number general(int i, int j) { return number(i, j) + (i == (j * 7 + 3) % n ? 4.0 * n : 0); }
Number definite(int i, int j) { return i == j ? 4.0 * n : i > j ? number(i, j) : conj(number(j, i)); }

void cholesky(cublasFillMode_t fill) {
  T *a = matrix(n, n, definite), *b = matrix(n, 3, general);
  OK(TYPED(potrf_bufferSize)(handle, fill, n, a, n + 1, &size));
  OK(TYPED(potrf)(handle, fill, n, a, n + 1, room(), size, info));
  digest("potrf", a, n * (n + 1), false), showInfo();
  OK(TYPED(potrs)(handle, fill, n, 3, a, n + 1, b, n + 1, info));
  digest("potrs", b, 3 * (n + 1), false), showInfo();
  a = matrix(n, n, [](int i, int j) { return i == 36 && j == 36 ? -1 : definite(i, j); });
  OK(TYPED(potrf)(handle, fill, n, a, n + 1, room(), size, info));
  showInfo();
}

void lu(int rows, int columns) {
  T *a = matrix(rows, columns, general);
  int *pivots = zeros<int>(n);
  OK(TYPED(getrf_bufferSize)(handle, rows, columns, a, rows + 1, &size));
  OK(TYPED(getrf)(handle, rows, columns, a, rows + 1, room(), pivots, info));
  digest("getrf", a, (rows + 1) * columns, false), digest(" pivots", pivots, n), showInfo();
  if (rows != columns) return;
  for (const auto op : {CUBLAS_OP_N, kAdjoint}) {
    T *b = matrix(n, 3, definite);
    OK(TYPED(getrs)(handle, op, n, 3, a, n + 1, pivots, b, n + 1, info));
    digest("getrs", b, 3 * (n + 1), false), showInfo();
  }
  a = matrix(n, n, definite);
  OK(TYPED(getrf)(handle, n, n, a, n + 1, room(), nullptr, info));
  digest("no pivots", a, (n + 1) * n, false), showInfo();
  OK(TYPED(getrf)(handle, n, n, matrix(n, n, [](int i, int j) { return j == 34 ? 0 : general(i, j); }), n + 1, room(), pivots, info));
  showInfo();
}

void qr(int m) {
  T *a = matrix(m, n, [](int i, int j) { return general(i, j) + (i == j ? 9.0 * n : 0); }), *tau = zeros<T>(n);
  const int k = std::min(m, n);
  OK(TYPED(geqrf_bufferSize)(handle, m, n, a, m + 1, &size));
  OK(TYPED(geqrf)(handle, m, n, a, m + 1, tau, room(), size, info));
  digest("geqrf", a, (m + 1) * n, false), digest(" tau", tau, n, false), showInfo();
  for (const auto side : {CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT})
    for (const auto op : {CUBLAS_OP_N, kAdjoint}) {
      const int rows = side == CUBLAS_SIDE_LEFT ? m : 5, columns = m + 5 - rows;
      T *c = matrix(rows, columns, number);
      OK(EITHER(ormqr_bufferSize, unmqr_bufferSize)(handle, side, op, rows, columns, k, a, m + 1, tau, c, rows + 1, &size));
      OK(EITHER(ormqr, unmqr)(handle, side, op, rows, columns, k, a, m + 1, tau, c, rows + 1, room(), size, info));
      digest("ormqr", c, (rows + 1) * columns, false), showInfo();
    }
  OK(EITHER(orgqr_bufferSize, ungqr_bufferSize)(handle, m, k, k, a, m + 1, tau, &size));
  OK(EITHER(orgqr, ungqr)(handle, m, k, k, a, m + 1, tau, room(), size, info));
  digest("orgqr", a, (m + 1) * n, false), showInfo();
}

int main(int count, char **arguments) {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  if (count > 1) n = atoi(arguments[1]);
  OK(cusolverDnCreate(&handle));
  info = zeros<int>(1);
  cholesky(CUBLAS_FILL_MODE_LOWER), cholesky(CUBLAS_FILL_MODE_UPPER);
  lu(n, n), lu(n + 9, n), lu(n, n + 9);
  qr(n + 20), qr(n - 5);
  SHOW(TYPED(potrf)(handle, CUBLAS_FILL_MODE_LOWER, n, numbers(n * n, 1), n - 1, room(), size, info));
  SHOW(TYPED(getrf)(nullptr, n, n, numbers(n * n, 1), n, room(), nullptr, info));
  SHOW(TYPED(getrf)(handle, 0, 0, numbers(1, 1), 1, room(), nullptr, info));
  OK(cusolverDnDestroy(handle));
}
