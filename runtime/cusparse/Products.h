// Routines with sparse and dense operands.
#pragma once

#include "runtime/cusparse/Operands.h"

namespace cuport::sparse {

inline void requireMatch(const Sparse *x, const Dense *y) {
  require(deref(x).rows == deref(y).rows);
  require(x->values.type == y->values.type, Refusal::NotSupported);
}

inline void gather(Call &call, const Dense *y, const Sparse *x) {
  requireMatch(x, y);
  move(call, x->count, y->values, x->values, x->indices);
}

inline void scatter(Call &call, const Sparse *x, const Dense *y) {
  requireMatch(x, y);
  move(call, x->count, x->values, y->values, {}, x->indices);
}

inline void axpby(Call &call, const void *alpha, const Sparse *x, const void *beta,
                  const Dense *y) {
  requireMatch(x, y);
  const cudaDataType type = wideTypeOf(y->values.type);
  const Sparse column = widened(call, *x, type);
  update(call, y->rows, y->values, type, [&](AnyMatrix sums) {
    multiplyEntries(call, factorOf(call, alpha, type), column, {}, factorOf(call, beta, type),
                    sums);
  });
}

inline void dot(Call &call, cusparseOperation_t op, const Sparse *x, const Dense *y, void *result,
                cudaDataType type) {
  requireMatch(x, y);
  require(!isNarrow(type), Refusal::NotSupported);
  AnyMatrix values = widened(call, *x, type).values;
  values.isConjugated = op == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
  deliver(call.stream, call.hasScalarsOnHost, result, bytesOf(type), [&](void *place) {
    sumProducts(call, x->count, values, x->indices, widened(call, *y, type), place);
  });
}

/// c = alpha * a * b + beta * c. With `mayAddInAnyOrder`, b is a vector.
inline void multiply(Call &call, const void *alpha, const Sparse &a, const Dense &b,
                     const void *beta, const Dense &c, cudaDataType type, bool mayAddInAnyOrder) {
  require(a.rows == c.rows && a.columns == b.rows && b.columns == c.columns);
  Work work(call.stream, call.isOnCpu);
  const Factor first = factorOf(call, alpha, type), second = factorOf(call, beta, type);
  const Sparse left = widened(work, a, type);
  const AnyMatrix right = widened(work, b, type);
  update(work, dim3(c.rows, c.columns), c.values, type, [&](AnyMatrix sums) {
    if (mayAddInAnyOrder && !a.isByRows())
      multiplyEntries(work, first, left, right, second, sums);
    else
      multiplyRows(work, c.columns, first, byRows(work, left), right, second, sums);
  });
}

inline void multiplyVector(Call &call, cusparseOperation_t op, const void *alpha,
                           cusparseConstSpMatDescr_t a, const Dense *x, const void *beta,
                           const Dense *y, cudaDataType type, cusparseSpMVAlg_t algorithm) {
  // The others promise the same bits in each run.
  const bool isAny = algorithm == CUSPARSE_SPMV_ALG_DEFAULT ||
                     algorithm == CUSPARSE_SPMV_COO_ALG1 || algorithm == CUSPARSE_SPMV_CSR_ALG1;
  multiply(call, alpha, operand(a, op), deref(x), beta, deref(y), type, isAny);
}

inline int batchOf(auto a, auto b, auto c) {
  for (const int count : {deref(a).batch, deref(b).batch})
    require(count == 1 || count == deref(c).batch);
  return deref(c).batch;
}

inline void multiplyDense(Call &call, CUPORT_SPARSE_OPS, const void *alpha,
                          cusparseConstSpMatDescr_t a, const Dense *b, const void *beta,
                          const Dense *c, cudaDataType type) {
  for (int item = 0, count = batchOf(a, b, c); item < count; ++item)
    multiply(call, alpha, operand(a, opA, item), operand(b, opB, item), beta, operand(c, {}, item),
             type, false);
}

inline void multiplySampled(Call &call, CUPORT_SPARSE_OPS, const void *alpha, const Dense *a,
                            const Dense *b, const void *beta, cusparseSpMatDescr_t c,
                            cudaDataType type) {
  const Factor first = factorOf(call, alpha, type), second = factorOf(call, beta, type);
  for (int item = 0, count = batchOf(a, b, c); item < count; ++item) {
    const Dense left = operand(a, opA, item), right = operand(b, opB, item);
    Sparse result = operand(c, {}, item);
    require(left.rows == result.rows && left.columns == right.rows &&
            right.columns == result.columns);
    require(result.isByRows() || result.format == CUSPARSE_FORMAT_BSR, Refusal::NotSupported);
    Work work(call.stream, call.isOnCpu);
    update(work, result.count, result.values, type, [&](AnyMatrix sums) {
      result.values = sums;
      sampleProduct(work, left.columns, first, widened(work, left, type),
                    widened(work, right, type), second, result);
    });
  }
}

inline void multiplyBlocksByVector(Call &call, cusparseOperation_t op, const void *alpha,
                                   const Sparse &a, AnyMatrix x, const void *beta, AnyMatrix y) {
  require(!transposes(op));
  multiply(call, alpha, a, {a.columns, 1, x}, beta, {a.rows, 1, y}, y.type, true);
}

inline void multiplyBlocks(Call &call, CUPORT_SPARSE_OPS, int n, const void *alpha, const Sparse &a,
                           AnyMatrix b, int leadB, const void *beta, AnyMatrix c, int leadC) {
  require(!transposes(opA), CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED);
  const Dense stored =
      transposes(opB) ? withLead(n, a.columns, b, leadB) : withLead(a.columns, n, b, leadB);
  multiply(call, alpha, a, operand(&stored, opB), beta, withLead(a.rows, n, c, leadC), c.type,
           false);
}

} // namespace cuport::sparse
