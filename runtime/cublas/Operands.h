// Checks cuBLAS's arguments, and hands them to a routine of CLBlast.
#pragma once

#include "runtime/cublas/Buffers.h"
#include "runtime/cublas/Matrices.h"
#include "runtime/cublas/Tuning.h"

#include <algorithm>
#include <bit>
#include <clblast.h>
#include <complex>
#include <tuple>

namespace cuport::blas {

/// The same number as CLBlast spells it.
template <class T> using Native = std::conditional_t<kIsComplex<T>, std::complex<Real<T>>, T>;

constexpr auto kColumns = clblast::Layout::kColMajor;

/// Memory that CLBlast takes as a buffer and an offset, and `Extra` after them. Const is only read.
template <class T, class... Extra> struct Array {
  T *start;
  size_t count;
  std::tuple<Extra...> extra = {};
};

template <class T> Array<T, size_t> matrix(T *start, int rows, int columns, int lead) {
  require(lead >= std::max(rows, 1));
  return {start, size_t(lead) * (columns - 1) + rows, {lead}};
}

template <class T> Array<T> packed(T *start, int n) { return {start, size_t(n) * (n + 1) / 2}; }

/// A matrix that CLBlast must get in a buffer of its own. Its triangular routines copy all that
/// lies before their operand, and two of them write that back, over what other streams have done
/// since.
template <class T> struct Isolated {
  Array<T, size_t> array;
  size_t rows, columns;
};

template <class T> Isolated<T> isolated(T *start, int rows, int columns, int lead) {
  return {matrix(start, rows, columns, lead), size_t(rows), size_t(columns)};
}

/// CLBlast takes only positive increments, so any other vector goes through a copy.
template <class T> class Vector : public Array<T, size_t> {
  using Plain = std::remove_const_t<T>;

public:
  Vector(cublasHandle_t handle, T *x, int n, int increment)
      : Array<T, size_t>{x, size_t(n - 1) * std::max(increment, 1) + 1, {std::max(increment, 1)}},
        stream(handle->stream), n(n), given(strided(x, n, increment)),
        copy(increment > 0 ? 0 : n, stream) {
    if (!copy.get()) return;
    Matrices<Plain>::copy(stream, n, given, {copy.get()});
    this->start = copy.get();
  }

  void writeBack() const {
    if constexpr (!std::is_const_v<T>)
      if (copy.get()) Matrices<T>::copy(stream, n, {copy.get()}, given);
  }

private:
  cudaStream_t stream;
  int n;
  Matrix<T> given;
  Temporary<Plain> copy;
};

inline clblast::Transpose transposeOf(cublasOperation_t operation) {
  using enum clblast::Transpose;
  require(operation == CUBLAS_OP_N || operation == CUBLAS_OP_T || operation == CUBLAS_OP_C);
  return operation == CUBLAS_OP_N ? kNo : operation == CUBLAS_OP_T ? kYes : kConjugate;
}

inline clblast::Triangle triangleOf(cublasFillMode_t fill) {
  return partOf(fill) == Part::Lower ? clblast::Triangle::kLower : clblast::Triangle::kUpper;
}

inline clblast::Diagonal diagonalOf(cublasDiagType_t diagonal) {
  require(diagonal == CUBLAS_DIAG_UNIT || diagonal == CUBLAS_DIAG_NON_UNIT);
  return diagonal == CUBLAS_DIAG_UNIT ? clblast::Diagonal::kUnit : clblast::Diagonal::kNonUnit;
}

inline clblast::Side sideOf(cublasSideMode_t side) {
  return isLeft(side) ? clblast::Side::kLeft : clblast::Side::kRight;
}

/// Turns each argument into what CLBlast takes: first it names the memory, and then, once the
/// stream has reached the call, takes the buffers in the same order.
class Binder {
public:
  template <class Plain>
    requires std::is_scalar_v<Plain>
  Plain declare(Plain value) {
    return value;
  }
  template <class T> Scalar<T> declare(Scalar<T> number) {
    if (number.start) ranges.push_back({number.start, sizeof(T), false});
    waits |= number.start != nullptr;
    return number;
  }
  template <class T, class... Extra> Array<T, Extra...> declare(const Array<T, Extra...> &array) {
    // CLBlast's kernels index with int.
    require(array.count < size_t{1} << 30, CUBLAS_STATUS_NOT_SUPPORTED);
    ranges.push_back({array.start, array.count * sizeof(T), !std::is_const_v<T>});
    return array;
  }

  template <class T> Isolated<T> declare(const Isolated<T> &own) {
    declare(own.array);
    waits = true;
    return own;
  }

  template <class Plain> std::tuple<Plain> bind(Plain value) { return {value}; }
  template <class T> std::tuple<Native<T>> bind(Scalar<T> number) {
    if (number.start) {
      const cuportBuffer &place = *buffers++;
      hasFailed |= clEnqueueReadBuffer(queue, place.buffer, CL_TRUE, place.offset, sizeof(T),
                                       &number.value, 0, nullptr, nullptr) != CL_SUCCESS;
    }
    return {std::bit_cast<Native<T>>(number.value)};
  }
  template <class T, class... Extra> auto bind(const Array<T, Extra...> &array) {
    const cuportBuffer &place = *buffers++;
    hasFailed |= place.offset % sizeof(T) != 0;
    return std::tuple_cat(std::tuple(place.buffer, place.offset / sizeof(T)), array.extra);
  }

  template <class T> std::tuple<cl_mem, size_t, size_t> bind(const Isolated<T> &own) {
    copy = std::make_unique<BufferCopy>(queue, *buffers++, own.rows * sizeof(T), own.columns,
                                        std::get<0>(own.array.extra) * sizeof(T));
    hasFailed |= !copy->read();
    return {copy->buffer, 0, own.rows};
  }

  std::unique_ptr<BufferCopy> copy = nullptr;
  std::vector<cuportRange> ranges;
  bool waits = false;
  cl_command_queue queue = nullptr;
  const cuportBuffer *buffers = nullptr;
  bool hasFailed = false;
};

/// Calls `routine` in the handle's stream, with a queue and no event after `arguments`.
template <class Routine, class... Arguments>
void run(cublasHandle_t handle, Routine routine, const Arguments &...arguments) {
  Binder declared;
  const std::tuple kept{declared.declare(arguments)...};
  libraries::launchOpenCl(
      handle->stream, declared.ranges, declared.waits,
      [=](cl_command_queue queue, const cuportBuffer *buffers) -> std::string {
        tuneClblast(queue);
        Binder binder{.queue = queue, .buffers = buffers};
        // Braces fix the order in which the buffers are taken.
        const auto bound = std::apply(
            [&](const auto &...each) {
              return std::tuple<decltype(binder.bind(each))...>{binder.bind(each)...};
            },
            kept);
        if (binder.hasFailed) return "a cuBLAS argument is misaligned, or could not be read";
        const clblast::StatusCode status = std::apply(
            [&](const auto &...parts) {
              return std::apply(routine, std::tuple_cat(parts..., std::tuple(&queue, nullptr)));
            },
            bound);
        if (status == clblast::StatusCode::kSuccess)
          return !binder.copy || binder.copy->writeBack() ? ""
                                                          : "a cuBLAS result could not be written";
        if (status == clblast::StatusCode::kNoDoublePrecision)
          return "cuBLAS needs double precision, which the device lacks";
        return "CLBlast answered a cuBLAS call with status " +
               std::to_string(static_cast<int>(status));
      });
  (
      [&] {
        if constexpr (requires { arguments.writeBack(); }) arguments.writeBack();
      }(),
      ...);
}

} // namespace cuport::blas
