// What cuSPARSE's handles and descriptors hold, and its error model.
#pragma once

#include "runtime/cusparse/Kernels.h"
#include "runtime/cusparse/Triangle.h"

#include <optional>

namespace cuport::sparse {

template <class Body> cusparseStatus_t guarded(Body body) {
  return statusOf<CUSPARSE_STATUS_INVALID_VALUE, CUSPARSE_STATUS_NOT_SUPPORTED,
                  CUSPARSE_STATUS_ALLOC_FAILED, CUSPARSE_STATUS_EXECUTION_FAILED>(body);
}

/// Takes an enumerator whose values run from zero to `last`.
template <class Choice> void setChoice(Choice &field, Choice given, int last = 1) {
  require(static_cast<unsigned>(given) <= static_cast<unsigned>(last));
  field = given;
}

/// A vector is one column.
struct Dense {
  int rows, columns;
  AnyMatrix values;
  cusparseOrder_t order = CUSPARSE_ORDER_COL;
  int batch = 1;
};

struct Factors {
  std::optional<Triangle> lower;
  /// On the device.
  int *firstZero = nullptr;
  int base = 0;
  Boost boost;
};

} // namespace cuport::sparse

struct cusparseContext {
  bool isOnCpu;
  cudaStream_t stream = nullptr;
  cusparsePointerMode_t pointerMode = CUSPARSE_POINTER_MODE_HOST;
};

struct cusparseMatDescr {
  cusparseMatrixType_t type{};
  cusparseFillMode_t fill{};
  cusparseDiagType_t diagonal{};
  cusparseIndexBase_t base{};
};

struct cusparseDnVecDescr : cuport::sparse::Dense {};
struct cusparseDnMatDescr : cuport::sparse::Dense {};
/// One column, by coordinates.
struct cusparseSpVecDescr : cuport::sparse::Sparse {};

/// The first matrix of a batch.
struct cusparseSpMatDescr : cuport::sparse::Sparse {
  /// What the program is told.
  int64_t nonZeros;
  int batch = 1;
  int64_t offsetStep = 0, indexStep = 0;
  cusparseFillMode_t fill{};
  cusparseDiagType_t diagonal{};
};

struct cusparseSpSVDescr : std::optional<cuport::sparse::Triangle> {};
struct cusparseSpSMDescr : std::optional<cuport::sparse::Triangle> {};
struct csrilu02Info : cuport::sparse::Factors {};
struct csric02Info : cuport::sparse::Factors {};

struct cusparseSpGEMMDescr {
  int64_t terms = 0;
  std::optional<cuport::sparse::Work> memory;
  cuport::sparse::Sparse pattern;
  /// As sumTerms takes them.
  cuport::sparse::Indices starts, left, right;
};
