#pragma once

#include "runtime/cublas/Matrices.h"
#include "runtime/cublas/kernels/Elements.cuh"

namespace cuport::blas {
namespace {

template <class Bits> void copyListedAs(cudaStream_t stream, dim3 size, void *const *list, Matrix<void> listed, Matrix<void> batch, bool toList) {
  forEach(
      dim3(size.x * size.y, size.z), stream,
      [=, rowStep = listed.rowStep, columnStep = listed.columnStep] __device__(unsigned element, unsigned item, unsigned, Matrix<void *const> list,
                                                                              Matrix<Bits> batch) {
        const unsigned i = element % size.x, j = element / size.x;
        Bits &own = static_cast<Bits *>(list.start[item])[i * rowStep + j * columnStep];
        if (toList) own = at(batch, i, j, item);
        else at(batch, i, j, item) = own;
      },
      Matrix<void *const>{list}, batch.as<Bits>());
}

} // namespace

template <class T> void Matrices<T>::copy(cudaStream_t stream, dim3 size, Matrix<const T> from, Matrix<T> to, Part part) {
  forEach(
      size, stream,
      [=] __device__(size_t i, unsigned j, unsigned batch, Matrix<const T> from, Matrix<T> to) {
        if (isIn(part, i, j)) at(to, i, j, batch) = at(from, i, j, batch);
      },
      from, to);
}

template <class T>
void Matrices<T>::add(cudaStream_t stream, int m, int n, Scalar<T> alpha, Matrix<const T> a, Scalar<T> beta, Matrix<const T> b, Matrix<T> c) {
  forEach(
      dim3(m, n), stream,
      [] __device__(size_t i, unsigned j, unsigned, Scalar<T> alpha, Matrix<const T> a, Scalar<T> beta, Matrix<const T> b, Matrix<T> c) {
        auto term = [&](T factor, Matrix<const T> matrix) { return isZero(factor) ? T{} : matrix.start ? factor * read(matrix, i, j) : factor; };
        at(c, i, j) = term(valueOf(alpha), a) + term(valueOf(beta), b);
      },
      alpha, a, beta, b, c);
}

template <class T> void Matrices<T>::multiplyElements(cudaStream_t stream, int m, int n, Matrix<const T> a, Matrix<const T> b, Matrix<T> c) {
  forEach(
      dim3(m, n), stream,
      [] __device__(size_t i, unsigned j, unsigned, Matrix<const T> a, Matrix<const T> b, Matrix<T> c) { at(c, i, j) = at(a, i, j) * at(b, i, j); }, a, b, c);
}

template <class T>
template <class Factor>
void Matrices<T>::scale(cudaStream_t stream, int m, int n, Scalar<Factor> factor, Matrix<T> c, Part part, bool onlyIfZero) {
  forEach(
      dim3(m, n), stream,
      [=] __device__(size_t i, unsigned j, unsigned, Scalar<Factor> factor, Matrix<T> c) {
        if (!isIn(part, i, j)) return;
        if (isZero(valueOf(factor))) at(c, i, j) = T{};
        else if (!onlyIfZero) at(c, i, j) = valueOf(factor) * at(c, i, j);
        // A real factor scales a Hermitian matrix.
        if (!std::is_same_v<Factor, T> && i == j) at(c, i, j) = T{realOf(at(c, i, j))};
      },
      factor, c);
}

template <class T> void Matrices<T>::repack(cudaStream_t stream, int n, Part part, bool packs, Matrix<T> full, T *packed) {
  forEach(
      dim3(n, n), stream,
      [=] __device__(size_t i, size_t j, unsigned, Matrix<T> full, Matrix<T> packed) {
        if (!isIn(part, i, j)) return;
        T &own = packed.start[i + j * (part == Part::Upper ? j + 1 : 2 * size_t(n) - j - 1) / 2];
        if (packs) own = at(full, i, j);
        else at(full, i, j) = own;
      },
      full, Matrix<T>{packed});
}

void copyListed(cudaStream_t stream, dim3 size, size_t bytes, void *const *list, Matrix<void> listed, Matrix<void> batch, bool toList) {
  require(list);
  require(size_t{size.x} * size.y <= UINT_MAX, CUBLAS_STATUS_NOT_SUPPORTED);
  const auto copy = bytes == 1   ? copyListedAs<char>
                    : bytes == 2 ? copyListedAs<short>
                    : bytes == 4 ? copyListedAs<int>
                    : bytes == 8 ? copyListedAs<int2>
                                 : copyListedAs<int4>;
  copy(stream, size, list, listed, batch, toList);
}

CUPORT_FOR_NUMBER_TYPES(Matrices)
#define SCALE(T, Factor) template void Matrices<T>::scale(cudaStream_t, int, int, Scalar<Factor>, Matrix<T>, Part, bool);
SCALE(float, float)
SCALE(double, double)
SCALE(cuComplex, cuComplex)
SCALE(cuComplex, float)
SCALE(cuDoubleComplex, cuDoubleComplex)
SCALE(cuDoubleComplex, double)

} // namespace cuport::blas
