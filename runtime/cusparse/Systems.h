// Triangular and banded systems, and incomplete factors.
#pragma once

#include "runtime/cusparse/Operands.h"

namespace cuport::sparse {

using Analysis = std::optional<Triangle>;

inline Triangle &analyzed(Analysis *plan) {
  require(deref(plan).has_value(), CUSPARSE_STATUS_NOT_INITIALIZED);
  return **plan;
}

inline void analyzeTriangle(Call &call, cusparseOperation_t op, cusparseConstSpMatDescr_t given,
                            cudaDataType type, Analysis *plan) {
  const Sparse a = operand(given, op);
  require(a.rows == a.columns);
  require(a.values.type == type, Refusal::NotSupported);
  const bool isLower = (given->fill == CUSPARSE_FILL_MODE_LOWER) != transposes(op);
  deref(plan)
      .emplace(call, a, isLower)
      .takeValues(call, a.values, given->diagonal == CUSPARSE_DIAG_TYPE_UNIT);
}

inline void solveTriangle(Call &call, cusparseOperation_t, cusparseOperation_t opB,
                          const void *alpha, const Sparse *a, const Dense *given, const Dense *x,
                          cudaDataType type, Analysis *plan) {
  const Triangle &triangle = analyzed(plan);
  const Dense b = operand(given, opB);
  require(deref(a).rows == triangle.rest.rows && b.rows == a->rows && deref(x).rows == a->rows &&
          b.columns == x->columns);
  require(triangle.rest.values.type == type && b.values.type == type && x->values.type == type,
          Refusal::NotSupported);
  AnyMatrix source = b.values;
  if (source.start == x->values.start && source.rowStep != x->values.rowStep) {
    source = call.take(type, b.rows, b.columns), source.isConjugated = b.values.isConjugated;
    move(call, dim3(b.rows, b.columns), b.values, source);
  }
  substitute(call, x->columns, triangle, factorOf(call, alpha, type), source, x->values);
}

inline void updateTriangle(Call &call, Analysis *plan, void *values, int part) {
  Triangle &triangle = analyzed(plan);
  require(values && unsigned(part) <= 1);
  const AnyMatrix given({values}, triangle.rest.values.type);
  if (part == CUSPARSE_SPSV_UPDATE_GENERAL)
    triangle.takeValues(call, given, !triangle.diagonal.start);
  else if (triangle.diagonal.start)
    move(call, triangle.rest.rows, given, triangle.diagonal);
}

inline void analyzeFactors(Call &call, const Sparse &a, Factors *info) {
  Triangle &lower = deref(info).lower.emplace(call, a, true);
  info->firstZero = lower.memory.take<int>(1), info->base = a.indices.base;
  copyBytes(call, info->firstZero, &lower.firstGap, sizeof(int));
}

template <class Info> void factor(Call &call, const Sparse &a, Info *info) {
  require(deref(info).lower && info->lower->rest.rows == a.rows);
  copyBytes(call, info->firstZero, &info->lower->firstGap, sizeof(int));
  factorRows(call, *info->lower, a, std::is_same_v<Info, csric02Info>, info->boost,
             info->firstZero);
}

inline void setBoost(Call &call, Factors *info, bool isEnabled, const double *tolerance,
                     AnyMatrix value) {
  deref(info).boost = {};
  if (!isEnabled) return;
  require(tolerance && value.start);
  copyBytes(call, &info->boost.value, value.start, bytesOf(value.type));
  info->boost.tolerance = call.download(tolerance, 1)[0];
}

inline void zeroPivot(Call &call, Factors *info, int *position) {
  require(position);
  const int row = deref(info).lower ? call.download(info->firstZero, 1)[0] : kNowhere;
  const int answer = row == kNowhere ? -1 : row + info->base;
  copyBytes(call, position, &answer, sizeof(int));
  check(cudaStreamSynchronize(call.stream));
  require(row == kNowhere, CUSPARSE_STATUS_ZERO_PIVOT);
}

/// Each column of x has the tridiagonal matrix that lies `step` after the last.
inline void solveColumns(Call &call, int m, int n, const void *below, const void *diagonal,
                         const void *above, AnyMatrix x, int lead, int step) {
  const void *const bands[] = {below, diagonal, above};
  solveBands(call, dim3(m, n), bands, {nullptr, 1, step}, withLead(m, n, x, lead).values);
}

inline void solveInterleaved(Call &call, int m, int count,
                             std::initializer_list<const void *> bands, AnyMatrix x) {
  const AnyMatrix own = transposed(withLead(count, m, x, count).values);
  solveBands(call, dim3(m, count), bands, own, own);
}

} // namespace cuport::sparse
