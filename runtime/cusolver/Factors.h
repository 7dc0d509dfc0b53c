// Factorisations by halves, so that most of their work is in large matrix products.
#pragma once

#include "runtime/cublas/Matrices.h"
#include "runtime/cublas/Solves.h"
#include "runtime/cusolver/Kernels.h"

namespace cuport::blas {

/// About half, in whole panels.
inline int halfOf(int n) { return (n / 2 + kPanel - 1) / kPanel * kPanel; }

template <class T> struct Factors {
  using Read = Matrix<const T>;

  /// c -= a * b
  void subtract(ProductSize size, Read a, Read b, Matrix<T> c, Part part = Part::All) const {
    const auto [m, n, k, count] = size;
    if (c.rowStep > c.columnStep) {
      const Part other = part == Part::All ? part : part == Part::Lower ? Part::Upper : Part::Lower;
      return subtract({n, m, k}, b.transposed(), a.transposed(), c.transposed(), other);
    }
    // CLBlast takes seconds to build its product, and pads small ones.
    if (1.0 * m * n * k < 0x1p21 || std::min(m, n) <= kPanel)
      return Steps<T>::subtractProduct(handle->stream, size, a, b, c, part);
    if (part == Part::All) return multiply<T>(handle, size, {T{-1}}, a, b, {T{1}}, c);
    const int half = halfOf(n);
    subtract({half, half, k}, a, b, c, part);
    if (part == Part::Lower)
      subtract({n - half, half, k}, a.from(half, 0), b, c.from(half, 0));
    else
      subtract({half, n - half, k}, a, b.from(0, half), c.from(0, half));
    subtract({n - half, n - half, k}, a.from(half, 0), b.from(0, half), c.from(half, half), part);
  }

  /// Replaces b by the x for which a * x = b.
  void solve(int n, int columns, Triangle triangle, Read a, Matrix<T> b) const {
    if (!n || !columns) return;
    if (n <= 2 * kPanel) return Solves<T>::solve(handle->stream, dim3(n, columns), triangle, a, b);
    const int half = halfOf(n), known = triangle.isLower ? half : n - half;
    const int first = triangle.isLower ? 0 : half, second = half - first;
    solve(known, columns, triangle, a.from(first, first), b.from(first, 0));
    subtract({n - known, columns, known}, a.from(second, first), b.from(first, 0),
             b.from(second, 0));
    solve(n - known, columns, triangle, a.from(second, second), b.from(second, 0));
  }

  /// For the lower triangle's rows and columns from `first` on.
  void cholesky(int first, int n, Matrix<T> a, int *info) const {
    const Matrix<T> own = a.from(first, first);
    if (n <= kPanel) return Steps<T>::factorCholesky(handle->stream, n, own, first, info);
    const int half = halfOf(n), rest = n - half;
    const Matrix<T> below = own.from(half, 0);
    cholesky(first, half, a, info);
    // The rows below are solved for as columns, which a kernel wants without gaps.
    const Scratch<T> rows(handle->stream, half, rest);
    Matrices<T>::add(handle->stream, half, rest, {T{1}}, below.transposed().conjugated(), {}, {},
                     rows);
    solve(half, rest, {true}, own, rows);
    Matrices<T>::add(handle->stream, rest, half, {T{1}}, rows.transposed().conjugated(), {}, {},
                     below);
    subtract({rest, rest, half}, below, below.transposed().conjugated(), own.from(half, half),
             Part::Lower);
    cholesky(first + half, rest, a, info);
  }

  /// For `n` columns from `first` on, of a matrix with `m` rows.
  void lu(int m, int first, int n, Matrix<T> a, int *pivots, int *info) const {
    const Matrix<T> own = a.from(first, first);
    const int rows = m - first, half = std::min(halfOf(n), rows), rest = n - half,
              next = first + half;
    if (n <= kPanel)
      return Solves<T>::factorLu(handle->stream, dim3(rows, n), own, pivots, info, first);
    lu(m, first, half, a, pivots, info);
    if (pivots)
      Solves<T>::exchange(handle->stream, dim3(next, rest), pivots, false, a.from(0, next), first);
    solve(half, rest, {true, true}, own, own.from(0, half));
    if (next == m) return;
    subtract({rows - half, rest, half}, own.from(half, 0), own.from(0, half), own.from(half, half));
    lu(m, next, rest, a, pivots, info);
    if (pivots)
      Solves<T>::exchange(handle->stream, dim3(std::min(m, first + n), half), pivots, false,
                          a.from(0, first), next);
  }

  void qr(int m, int n, Matrix<T> a, T *tau) const {
    constexpr int kColumns = 8;
    for (int j = 0; j < std::min(m, n); j += kColumns) {
      const int width = std::min(n - j, kColumns);
      const Matrix<T> panel = a.from(j, j), weights{tau + j};
      Solves<T>::factorQr(handle->stream, dim3(m - j, width), panel, weights, 0, {});
      Steps<T>::reflect(handle->stream, dim3(m - j, n - j - width), std::min(width, m - j), true,
                        panel, weights.conjugated(), panel.from(0, width));
    }
  }

  cublasHandle_t handle;
};

} // namespace cuport::blas
