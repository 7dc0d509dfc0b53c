// Sparse matrices as views of the device's memory, and memory for the steps of a routine.
#pragma once

#include "runtime/libraries/Views.h"

#include <climits>
#include <cusparse.h>

namespace cuport::sparse {

using namespace libraries;

/// Kernels count with `int`, and step a little beyond an end.
constexpr int kMostElements = 2'000'000'000;

inline int sizeFrom(int64_t size) {
  require(size >= 0);
  require(size <= kMostElements, Refusal::NotSupported);
  return static_cast<int>(size);
}

/// Kernels read and write these as counted from zero. With no start, each is its own place.
struct Indices {
  Indices(const void *start = nullptr, int base = 0, bool isWide = false)
      : start(const_cast<void *>(start)), base(base), isWide(isWide) {}
  Indices from(int64_t first) const {
    return {start ? static_cast<char *>(start) + first * (isWide ? 8 : 4) : nullptr, base, isWide};
  }

  void *start;
  int base;
  bool isWide;
};

/// The row and column of each stored value. Those of padding are `kNowhere`.
struct Coordinates {
  Indices rows, columns;
};
constexpr int kNowhere = INT_MAX;

struct Sparse {
  /// CSC is held as the CSR of the transpose.
  cusparseFormat_t format = CUSPARSE_FORMAT_CSR;
  /// Of the matrix that is meant, whether or not its transpose is stored.
  int rows = 0, columns = 0;
  /// The values that are stored, with any padding.
  int count = 0;
  /// COO has its rows in place of offsets.
  Indices offsets, indices;
  AnyMatrix values;
  bool isTransposed = false;
  /// The shape of a block, or the height of a slice.
  int height = 1, width = 1;
  bool hasBlocksByRows = true;

  bool isByRows() const { return format == CUSPARSE_FORMAT_CSR && !isTransposed; }
  Sparse transposed() const {
    Sparse result = *this;
    std::swap(result.rows, result.columns);
    result.isTransposed = !isTransposed;
    return result;
  }
};

/// An alpha or beta whose type is that of the routine's numbers.
struct Factor {
  const void *given;
  bool isOnDevice = false;

  template <class T> Scalar<T> as() const {
    const auto *typed = static_cast<const T *>(given);
    return isOnDevice ? Scalar<T>{{}, typed} : Scalar<T>{*typed};
  }
};

/// Where kernels run, and memory that lasts for the work issued while this object lives.
class Work {
public:
  /// Memory for a descriptor, which may outlive its stream.
  Work() = default;
  Work(cudaStream_t stream, bool isOnCpu) : stream(stream), isOnCpu(isOnCpu), lasts(false) {}
  Work(const Work &) = delete;
  ~Work() {
    for (void *start : taken) lasts ? cudaFree(start) : cudaFreeAsync(start, stream);
  }

  template <class T> T *take(size_t count) {
    void *&start = taken.emplace_back();
    const size_t bytes = std::max<size_t>(count, 1) * sizeof(T);
    check(lasts ? cudaMalloc(&start, bytes) : cudaMallocAsync(&start, bytes, stream));
    return static_cast<T *>(start);
  }
  AnyMatrix take(cudaDataType type, int rows, int columns = 1) {
    return {{take<char>(bytesOf(type) * rows * columns), 1, rows}, type};
  }

  /// Waits for the stream.
  template <class T> std::vector<T> download(const T *start, size_t count) const {
    std::vector<T> copy(count);
    check(cudaMemcpyAsync(copy.data(), start, count * sizeof(T), cudaMemcpyDefault, stream));
    check(cudaStreamSynchronize(stream));
    return copy;
  }

  const cudaStream_t stream = nullptr;
  const bool isOnCpu = false;

private:
  const bool lasts = true;
  std::vector<void *> taken;
};

inline AnyMatrix transposed(const AnyMatrix &matrix) { return {matrix.transposed(), matrix.type}; }

/// The elements from the one that lies `distance` after the first.
inline AnyMatrix after(AnyMatrix matrix, int64_t distance) {
  if (matrix.start)
    matrix.start = static_cast<char *>(matrix.start) + distance * bytesOf(matrix.type);
  return matrix;
}

} // namespace cuport::sparse
