// Batches that come as a list of pointers on the device. They are copied into strided ones, so that
// no other kernel follows stored pointers and the host never waits.
#pragma once

#include "runtime/cublas/Matrices.h"

namespace cuport::blas {

/// A copy of `size.z` matrices of a list. `steps` describes each, with no start.
template <class T> class Listed : public Matrix<T> {
public:
  enum Use { Read, OnlyWritten };

  Listed(cudaStream_t stream, dim3 size, T *const *list, Matrix<T> steps, Use use = Read,
         size_t bytes = sizeof(std::conditional_t<std::is_void_v<T>, char, T>))
      : stream(stream), size(size), bytes(bytes),
        list(const_cast<void *const *>(reinterpret_cast<const void *const *>(list))),
        steps(steps.template as<void>()), memory(bytes * size.x * size.y * size.z, stream) {
    // The copy is made in the order of the original's memory.
    const bool isByRows = steps.rowStep != 1 && steps.columnStep == 1;
    const Matrix<char> copy{memory.get(), isByRows ? size.y : 1, isByRows ? 1 : size.x,
                            1LL * size.x * size.y, steps.isConjugated};
    static_cast<Matrix<T> &>(*this) = copy.as<T>();
    batch = copy.as<void>();
    if (isByRows) {
      std::swap(this->size.x, this->size.y);
      this->steps = this->steps.transposed(), batch = batch.transposed();
    }
    if (use == Read) transfer(false);
  }

  void writeBack() const { transfer(true); }

private:
  void transfer(bool toList) const { copyListed(stream, size, bytes, list, steps, batch, toList); }

  cudaStream_t stream;
  dim3 size;
  size_t bytes;
  void *const *list;
  Matrix<void> steps, batch;
  Temporary<char> memory;
};

/// Calls `run(first, count)` for runs of a batch, whose copies of `elements` each stay small.
template <class Run> void inRuns(int count, long long elements, Run run) {
  const int most = static_cast<int>(std::max((1LL << 25) / std::max(elements, 1LL), 1LL));
  for (int first = 0; first < count; first += std::min(most, count - first))
    run(first, std::min(most, count - first));
}

/// The steps of a listed matrix.
template <class T>
Matrix<T> stepsOf(T *const *, cublasOperation_t trans, int rows, int columns, int lead) {
  return elementsOf<T>(nullptr, trans, rows, columns, lead);
}

} // namespace cuport::blas
