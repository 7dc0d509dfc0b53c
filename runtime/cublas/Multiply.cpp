#include "runtime/cublas/Multiply.h"
#include "runtime/cublas/Operands.h"

namespace cuport::blas {
namespace {

/// A matrix as CLBlast takes it.
template <class T> struct Stored {
  Stored(Matrix<T> view, int rows, int columns) : start(view.start), stride(view.batchStep) {
    const bool isByRows = view.rowStep != 1 ||
                          (view.isConjugated && kIsComplex<std::remove_const_t<T>>) ||
                          (columns > 1 && view.columnStep < rows);
    if (isByRows) std::swap(rows, columns), view = view.transposed();
    require(view.rowStep == 1 || rows == 1, CUBLAS_STATUS_NOT_SUPPORTED);
    transpose = !isByRows           ? clblast::Transpose::kNo
                : view.isConjugated ? clblast::Transpose::kConjugate
                                    : clblast::Transpose::kYes;
    lead = columns > 1 ? view.columnStep : rows;
    elements = lead * (columns - 1) + rows;
  }

  Array<T, size_t, size_t> batch(int count) const {
    return {start, elements + (count - 1) * stride, {lead, stride}};
  }

  T *start;
  size_t stride, lead, elements;
  clblast::Transpose transpose;
};

} // namespace

template <class T>
void multiply(cublasHandle_t handle, ProductSize size, Scalar<T> alpha, Matrix<const T> a,
              Matrix<const T> b, Scalar<T> beta, Matrix<T> c) {
  const auto [m, n, k, count] = size;
  if (isEmpty({m, n, count})) return;
  if (c.rowStep != 1)
    return multiply(handle, {n, m, k, count}, alpha, b.transposed(), a.transposed(), beta,
                    c.transposed());
  const bool onlyScales = k == 0 || isKnownZero(alpha);
  // CLBlast's strides are positive, and its indices have 32 bits.
  const auto [least, most] = std::minmax({a.batchStep, b.batchStep, c.batchStep});
  if (count > 1 && (onlyScales || least < 0 || c.batchStep == 0 || most * count >= 1 << 29)) {
    const int half = count / 2;
    multiply(handle, {m, n, k, half}, alpha, a, b, beta, c);
    return multiply(handle, {m, n, k, count - half}, alpha, a.from(0, 0, half), b.from(0, 0, half),
                    beta, c.from(0, 0, half));
  }
  if (onlyScales) return Matrices<T>::scale(handle->stream, m, n, beta, c, Part::All, false);

  // So have those of its padded copies, whose tiles have sides of at most 128.
  const size_t rows = m + size_t{128}, columns = n + size_t{128};
  if (rows * columns + (rows + columns) * (k + size_t{128}) >= size_t{1} << 30) {
    const int side = std::max({m, n, k}), half = side / 2;
    const int i = m == side ? half : 0, j = !i && n == side ? half : 0, l = half - i - j;
    multiply(handle, {i ? i : m, j ? j : n, l ? l : k, count}, alpha, a, b, beta, c);
    return multiply(handle, {m - i, n - j, k - l, count}, alpha, a.from(i, l), b.from(l, j),
                    l ? Scalar<T>{T{1}} : beta, c.from(i, j));
  }

  const Stored<const T> left(a, m, k), right(b, k, n);
  const Stored<T> result(c, m, n);
  using Number = Native<T>;
  auto routine = [size, room = handle->room, transa = left.transpose, transb = right.transpose](
                     Number alpha, cl_mem a, size_t startA, size_t lda, size_t strideA, cl_mem b,
                     size_t startB, size_t ldb, size_t strideB, Number beta, cl_mem c,
                     size_t startC, size_t ldc, size_t strideC, cl_command_queue *queue,
                     cl_event *) {
    const size_t m = size.m, n = size.n, k = size.k;
    // Where CLBlast's batch would use padded copies but needs none, it forgets offsets and strides.
    if (size.count > 1 && m * n * k < leastCopiedVolume(*queue, sizeof(Real<T>), kIsComplex<T>))
      return clblast::GemmStridedBatched<Number>(kColumns, transa, transb, m, n, k, alpha, a,
                                                 startA, lda, strideA, b, startB, ldb, strideB,
                                                 beta, c, startC, ldc, strideC, size.count, queue);
    const std::lock_guard lock(room->mutex);
    size_t bytes = 0;
    // Offsets other than zero need the most.
    auto status = clblast::GemmTempBufferSize<Number>(kColumns, transa, transb, m, n, k, 1, lda, 1,
                                                      ldb, 1, ldc, queue, bytes);
    for (int i = 0; i < size.count && status == clblast::StatusCode::kSuccess; ++i)
      status =
          clblast::Gemm<Number>(kColumns, transa, transb, m, n, k, alpha, a, startA + i * strideA,
                                lda, b, startB + i * strideB, ldb, beta, c, startC + i * strideC,
                                ldc, queue, nullptr, room->take(*queue, bytes));
    return status;
  };
  run(handle, routine, alpha, left.batch(count), right.batch(count), beta, result.batch(count));
}

#define MULTIPLY(T)                                                                                \
  template void multiply(cublasHandle_t, ProductSize, Scalar<T>, Matrix<const T>, Matrix<const T>, \
                         Scalar<T>, Matrix<T>);
MULTIPLY(float)
MULTIPLY(double)
MULTIPLY(cuComplex)
MULTIPLY(cuDoubleComplex)

} // namespace cuport::blas
