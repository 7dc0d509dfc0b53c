// Sums and products of two sparse matrices. A product's terms are listed, sorted by their place,
// and summed.
#pragma once

#include "runtime/cusparse/Formats.h"

namespace cuport::sparse {

inline void countSum(Call &call, const Sparse &a, const Sparse &b, const Sparse &c, int *total) {
  const int *offsets = countUnion(call, a, b);
  copyIndices(call, c.rows + 1, offsets, c.offsets);
  deliverCount(call, offsets, c.rows, total);
}

inline void add(Call &call, const void *alpha, const Sparse &a, const void *beta, const Sparse &b,
                const Sparse &c) {
  addRows(call, factorOf(call, alpha, c.values.type), a, factorOf(call, beta, c.values.type), b, c);
}

/// Returns where the terms of each entry of `a` start, or null if only the size of the workspace is
/// wanted.
inline int *estimateProduct(Call &call, CUPORT_SPARSE_OPS, const Sparse *a, const Sparse *b,
                            const Sparse *c, cusparseSpGEMMDescr_t plan, size_t *bytes,
                            void *buffer) {
  require(a && b && c && plan && bytes);
  require(!transposes(opA) && !transposes(opB) && a->isByRows() && b->isByRows() && c->isByRows(),
          Refusal::NotSupported);
  require(a->rows == c->rows && a->columns == b->rows && b->columns == c->columns);
  if (!buffer) return workspace(call, bytes), nullptr;
  int *firsts = countTerms(call, *a, *b);
  plan->terms = valueAt(call, firsts, a->count);
  require(plan->terms <= kMostElements, CUSPARSE_STATUS_INSUFFICIENT_RESOURCES);
  return firsts;
}

inline void planProduct(Call &call, CUPORT_SPARSE_OPS, const Sparse *a, const Sparse *b,
                        cusparseSpMatDescr_t c, cusparseSpGEMMDescr_t plan, void *buffer,
                        size_t *bytes, auto... otherBytes) {
  const int *firsts = estimateProduct(call, opA, opB, a, b, c, plan, bytes, buffer);
  if (!firsts) return workspace(call, otherBytes...);
  const int terms = sizeFrom(plan->terms);
  Work &memory = plan->memory.emplace();
  plan->left = memory.take<int>(terms), plan->right = memory.take<int>(terms);
  const Indices left = call.take<int>(terms), right = call.take<int>(terms);
  expandOffsets(call, a->count, terms, firsts, left);
  pairTerms(call, terms, firsts, left, *a, *b, right);
  // The plan's two arrays hold the places of the terms until those are sorted.
  copyIndices(call, terms, coordinatesOf(call, *a).rows, plan->left, left);
  copyIndices(call, terms, b->indices, plan->right, right);
  int *firstsOfRows = call.take<int>(a->rows + 1);
  copyIndices(call, a->rows + 1, firsts, firstsOfRows, a->offsets);
  const Distinct distinct(call, terms, {plan->left, plan->right},
                          findLongestRow(call, a->rows, firstsOfRows));
  copyIndices(call, terms, left, plan->left, distinct.order);
  copyIndices(call, terms, right, plan->right, distinct.order);

  plan->starts = memory.take<int>(distinct.count + 1);
  plan->pattern = {CUSPARSE_FORMAT_CSR,
                   c->rows,
                   c->columns,
                   distinct.count,
                   memory.take<int>(c->rows + 1),
                   memory.take<int>(distinct.count)};
  distinct.writePattern(call, plan->pattern, plan->starts);
  c->nonZeros = c->count = distinct.count;
}

inline void requirePlanned(const Sparse *c, cusparseSpGEMMDescr_t plan) {
  require(deref(plan).memory && deref(c).rows == plan->pattern.rows &&
          c->count == plan->pattern.count);
  require(c->offsets.start && (!c->count || (c->indices.start && c->values.start)));
}

inline void writeProductPattern(Call &call, const Sparse *c, cusparseSpGEMMDescr_t plan,
                                size_t *bytes, void *buffer) {
  if (!buffer) return workspace(call, bytes);
  requirePlanned(c, plan);
  copyRows(call, plan->pattern, *c);
}

inline void writeProductValues(Call &call, const void *alpha, const Sparse *a, const Sparse *b,
                               const void *beta, const Sparse *c, cudaDataType type,
                               cusparseSpGEMMDescr_t plan) {
  requirePlanned(c, plan);
  update(call, c->count, c->values, type, [&](AnyMatrix sums) {
    sumTerms(call, c->count, plan->starts, plan->left, plan->right, factorOf(call, alpha, type),
             widened(call, deref(a), type).values, widened(call, deref(b), type).values,
             factorOf(call, beta, type), sums);
  });
}

inline void writeProduct(Call &call, const void *alpha, const Sparse *a, const Sparse *b,
                         const void *beta, const Sparse *c, cudaDataType type,
                         cusparseSpGEMMDescr_t plan) {
  writeProductValues(call, alpha, a, b, beta, c, type, plan);
  copyRows(call, plan->pattern, *c);
}

} // namespace cuport::sparse
