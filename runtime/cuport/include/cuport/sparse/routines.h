/* cuSPARSE's routines. A row is ROW(name, how, arguments, parameters...); each routine takes a
 * handle first. P is a type's letter, and T the type. */
#pragma once

/* clang-format off */
/* A routine whose last parameter is its workspace, and the function that gives the size of that. */
#define CUPORT_SPARSE_SIZED(ROW, name, sizeName, how, arguments, ...) \
  ROW(sizeName, workspace, (bytes), __VA_ARGS__, size_t *bytes) \
  ROW(name, how, arguments, __VA_ARGS__, void *buffer)
#define CUPORT_SPARSE_PREPARED(ROW, name, how, arguments, ...) \
  CUPORT_SPARSE_SIZED(ROW, name, name##_bufferSize, how, arguments, __VA_ARGS__) \
  ROW(name##_preprocess, workspace, (), __VA_ARGS__, void *buffer)

#define CUPORT_SPARSE_OPS cusparseOperation_t opA, cusparseOperation_t opB
#define CUPORT_SPARSE_SPSV cusparseOperation_t opA, const void *alpha, cusparseConstSpMatDescr_t A, \
  cusparseConstDnVecDescr_t B, cusparseDnVecDescr_t C, cudaDataType type, cusparseSpSVAlg_t algorithm, cusparseSpSVDescr_t plan
#define CUPORT_SPARSE_SPSM CUPORT_SPARSE_OPS, const void *alpha, cusparseConstSpMatDescr_t A, \
  cusparseConstDnMatDescr_t B, cusparseDnMatDescr_t C, cudaDataType type, cusparseSpSMAlg_t algorithm, cusparseSpSMDescr_t plan
#define CUPORT_SPARSE_SOLVE(ROW, name, opB, ...) \
  CUPORT_SPARSE_SIZED(ROW, name##_analysis, name##_bufferSize, analyzeTriangle, (opA, A, type, plan), __VA_ARGS__) \
  ROW(name##_solve, solveTriangle, (opA, opB, alpha, A, B, C, type, plan), __VA_ARGS__) \
  ROW(name##_updateMatrix, updateTriangle, (plan, values, part), \
      cusparse##name##Descr_t plan, void *values, cusparse##name##Update_t part)
#define CUPORT_SPARSE_SPGEMM CUPORT_SPARSE_OPS, const void *alpha, cusparseConstSpMatDescr_t A, cusparseConstSpMatDescr_t B, \
  const void *beta, cusparseSpMatDescr_t C, cudaDataType type, cusparseSpGEMMAlg_t algorithm, cusparseSpGEMMDescr_t plan
#define CUPORT_SPARSE_REUSE CUPORT_SPARSE_OPS, cusparseConstSpMatDescr_t A, cusparseConstSpMatDescr_t B, \
  cusparseSpMatDescr_t C, cusparseSpGEMMAlg_t algorithm, cusparseSpGEMMDescr_t plan
#define CUPORT_SPARSE_FROM_DENSE cusparseConstDnMatDescr_t A, cusparseSpMatDescr_t B, cusparseDenseToSparseAlg_t algorithm

#define CUPORT_SPARSE_GENERIC(ROW) \
  ROW(Gather, gather, (y, x), cusparseConstDnVecDescr_t y, cusparseSpVecDescr_t x) \
  ROW(Scatter, scatter, (x, y), cusparseConstSpVecDescr_t x, cusparseDnVecDescr_t y) \
  ROW(Axpby, axpby, (alpha, x, beta, y), const void *alpha, cusparseConstSpVecDescr_t x, const void *beta, cusparseDnVecDescr_t y) \
  ROW(SpVV_bufferSize, workspace, (bytes), cusparseOperation_t op, cusparseConstSpVecDescr_t x, cusparseConstDnVecDescr_t y, \
      const void *result, cudaDataType type, size_t *bytes) \
  ROW(SpVV, dot, (op, x, y, result, type), cusparseOperation_t op, cusparseConstSpVecDescr_t x, cusparseConstDnVecDescr_t y, \
      void *result, cudaDataType type, void *buffer) \
  CUPORT_SPARSE_PREPARED(ROW, SpMV, multiplyVector, (opA, alpha, A, x, beta, y, type, algorithm), \
      cusparseOperation_t opA, const void *alpha, cusparseConstSpMatDescr_t A, cusparseConstDnVecDescr_t x, const void *beta, \
      cusparseDnVecDescr_t y, cudaDataType type, cusparseSpMVAlg_t algorithm) \
  CUPORT_SPARSE_PREPARED(ROW, SpMM, multiplyDense, (opA, opB, alpha, A, B, beta, C, type), \
      CUPORT_SPARSE_OPS, const void *alpha, cusparseConstSpMatDescr_t A, cusparseConstDnMatDescr_t B, const void *beta, \
      cusparseDnMatDescr_t C, cudaDataType type, cusparseSpMMAlg_t algorithm) \
  CUPORT_SPARSE_PREPARED(ROW, SDDMM, multiplySampled, (opA, opB, alpha, A, B, beta, C, type), \
      CUPORT_SPARSE_OPS, const void *alpha, cusparseConstDnMatDescr_t A, cusparseConstDnMatDescr_t B, const void *beta, \
      cusparseSpMatDescr_t C, cudaDataType type, cusparseSDDMMAlg_t algorithm) \
  CUPORT_SPARSE_SOLVE(ROW, SpSV, CUSPARSE_OPERATION_NON_TRANSPOSE, CUPORT_SPARSE_SPSV) \
  CUPORT_SPARSE_SOLVE(ROW, SpSM, opB, CUPORT_SPARSE_SPSM) \
  ROW(SpGEMM_workEstimation, estimateProduct, (opA, opB, A, B, C, plan, bytes, buffer), CUPORT_SPARSE_SPGEMM, size_t *bytes, void *buffer) \
  ROW(SpGEMM_estimateMemory, workspace, (bytes, laterBytes), \
      CUPORT_SPARSE_SPGEMM, float fraction, size_t *bytes, void *buffer, size_t *laterBytes) \
  ROW(SpGEMM_compute, planProduct, (opA, opB, A, B, C, plan, buffer, bytes), CUPORT_SPARSE_SPGEMM, size_t *bytes, void *buffer) \
  ROW(SpGEMM_copy, writeProduct, (alpha, A, B, beta, C, type, plan), CUPORT_SPARSE_SPGEMM) \
  ROW(SpGEMMreuse_workEstimation, estimateProduct, (opA, opB, A, B, C, plan, bytes, buffer), CUPORT_SPARSE_REUSE, size_t *bytes, void *buffer) \
  ROW(SpGEMMreuse_nnz, planProduct, (opA, opB, A, B, C, plan, buffer2, bytes2, bytes3, bytes4), \
      CUPORT_SPARSE_REUSE, size_t *bytes2, void *buffer2, size_t *bytes3, void *buffer3, size_t *bytes4, void *buffer4) \
  ROW(SpGEMMreuse_copy, writeProductPattern, (C, plan, bytes, buffer), CUPORT_SPARSE_REUSE, size_t *bytes, void *buffer) \
  ROW(SpGEMMreuse_compute, writeProductValues, (alpha, A, B, beta, C, type, plan), CUPORT_SPARSE_SPGEMM) \
  CUPORT_SPARSE_SIZED(ROW, SparseToDense, SparseToDense_bufferSize, toDense, (A, B), \
      cusparseConstSpMatDescr_t A, cusparseDnMatDescr_t B, cusparseSparseToDenseAlg_t algorithm) \
  CUPORT_SPARSE_SIZED(ROW, DenseToSparse_analysis, DenseToSparse_bufferSize, fromDense, (A, B, false), CUPORT_SPARSE_FROM_DENSE) \
  ROW(DenseToSparse_convert, fromDense, (A, B, true), CUPORT_SPARSE_FROM_DENSE, void *buffer)

#define CUPORT_SPARSE_SHAPE int m, int n, int nnz
#define CUPORT_SPARSE_SORT(ROW, name, ...) \
  ROW(X##name##_bufferSizeExt, workspace, (bytes), CUPORT_SPARSE_SHAPE, const int *first, const int *second, size_t *bytes) \
  ROW(X##name, sortCompressed, (__VA_ARGS__, nnz, descr, offsets, indices, order), \
      CUPORT_SPARSE_SHAPE, cusparseMatDescr_t descr, const int *offsets, int *indices, int *order, void *buffer)
#define CUPORT_SPARSE_PATTERN(X) cusparseMatDescr_t descr##X, int nnz##X, const int *offsets##X, const int *indices##X

#define CUPORT_SPARSE_UNTYPED(ROW) \
  ROW(CreateIdentityPermutation, identity, (n, order), int n, int *order) \
  ROW(Xcoo2csr, cooToCsr, (rows, nnz, m, offsets, base), const int *rows, int nnz, int m, int *offsets, cusparseIndexBase_t base) \
  ROW(Xcsr2coo, csrToCoo, (offsets, nnz, m, rows, base), const int *offsets, int nnz, int m, int *rows, cusparseIndexBase_t base) \
  CUPORT_SPARSE_SORT(ROW, csrsort, m, n) \
  CUPORT_SPARSE_SORT(ROW, cscsort, n, m) \
  ROW(Xcoosort_bufferSizeExt, workspace, (bytes), CUPORT_SPARSE_SHAPE, const int *rows, const int *columns, size_t *bytes) \
  ROW(XcoosortByRow, sortCoo, (m, n, nnz, rows, columns, order), CUPORT_SPARSE_SHAPE, int *rows, int *columns, int *order, void *buffer) \
  ROW(XcoosortByColumn, sortCoo, (n, m, nnz, columns, rows, order), CUPORT_SPARSE_SHAPE, int *rows, int *columns, int *order, void *buffer) \
  CUPORT_SPARSE_SIZED(ROW, Csr2cscEx2, Csr2cscEx2_bufferSize, csrToCsc, \
      (m, n, nnz, values, offsets, indices, cscValues, cscOffsets, cscIndices, type, action, base), \
      CUPORT_SPARSE_SHAPE, const void *values, const int *offsets, const int *indices, void *cscValues, int *cscOffsets, \
      int *cscIndices, cudaDataType type, cusparseAction_t action, cusparseIndexBase_t base, cusparseCsr2CscAlg_t algorithm) \
  ROW(Xcsr2bsrNnz, countBlocks, (csr(m, n, 0, descrA, nullptr, offsetsA, indicesA), side, csr(m, n, 0, descrC, nullptr, offsetsC), total), \
      cusparseDirection_t direction, int m, int n, cusparseMatDescr_t descrA, const int *offsetsA, const int *indicesA, int side, \
      cusparseMatDescr_t descrC, int *offsetsC, int *total) \
  ROW(Xcsrgeam2Nnz, countSum, (csr(m, n, nnzA, descrA, nullptr, offsetsA, indicesA), csr(m, n, nnzB, descrB, nullptr, offsetsB, indicesB), \
      csr(m, n, 0, descrC, nullptr, offsetsC), total), \
      int m, int n, CUPORT_SPARSE_PATTERN(A), CUPORT_SPARSE_PATTERN(B), cusparseMatDescr_t descrC, int *offsetsC, int *total, void *buffer) \
  ROW(Xcsrilu02_zeroPivot, zeroPivot, (info, position), csrilu02Info_t info, int *position) \
  ROW(Xcsric02_zeroPivot, zeroPivot, (info, position), csric02Info_t info, int *position)

#define CUPORT_SPARSE_CSR(T, Int, X) T *values##X, Int *offsets##X, Int *indices##X
#define CUPORT_SPARSE_MATRIX(m, n, nnz, X) csr(m, n, nnz, descr##X, values##X, offsets##X, indices##X)
#define CUPORT_SPARSE_TERM(T, factor, X) const T *factor, cusparseMatDescr_t descr##X, int nnz##X, CUPORT_SPARSE_CSR(const T, const int, X)
#define CUPORT_SPARSE_BSR(T) const T *alpha, cusparseMatDescr_t descrA, CUPORT_SPARSE_CSR(const T, const int, A), int side
#define CUPORT_SPARSE_SQUARE(T, Info) int m, int nnz, cusparseMatDescr_t descrA, CUPORT_SPARSE_CSR(T, const int, A), Info info
#define CUPORT_SPARSE_FACTORS(ROW, name, T, Info) \
  ROW(name##_bufferSize, workspace, (bytes), CUPORT_SPARSE_SQUARE(T, Info), int *bytes) \
  ROW(name##_analysis, analyzeFactors, (CUPORT_SPARSE_MATRIX(m, m, nnz, A), info), \
      CUPORT_SPARSE_SQUARE(const T, Info), cusparseSolvePolicy_t policy, void *buffer) \
  ROW(name, factor, (CUPORT_SPARSE_MATRIX(m, m, nnz, A), info), CUPORT_SPARSE_SQUARE(T, Info), cusparseSolvePolicy_t policy, void *buffer)
#define CUPORT_SPARSE_BANDS(T) T *below, T *diagonal, T *above
#define CUPORT_SPARSE_TRIDIAGONAL(ROW, name, T) \
  ROW(name##_bufferSizeExt, workspace, (bytes), int m, int n, CUPORT_SPARSE_BANDS(const T), const T *B, int ldb, size_t *bytes) \
  ROW(name, solveColumns, (m, n, below, diagonal, above, dense(B), ldb, 0), int m, int n, CUPORT_SPARSE_BANDS(const T), T *B, int ldb, void *buffer)

#define CUPORT_SPARSE_TYPED(ROW, P, T) \
  ROW(P##nnz, countNonZeros, (direction, m, n, descr, dense(A), lda, counts, total), \
      cusparseDirection_t direction, int m, int n, cusparseMatDescr_t descr, const T *A, int lda, int *counts, int *total) \
  ROW(P##csrgeam2_bufferSizeExt, workspace, (bytes), int m, int n, CUPORT_SPARSE_TERM(T, alpha, A), CUPORT_SPARSE_TERM(T, beta, B), \
      cusparseMatDescr_t descrC, CUPORT_SPARSE_CSR(const T, const int, C), size_t *bytes) \
  ROW(P##csrgeam2, add, (alpha, CUPORT_SPARSE_MATRIX(m, n, nnzA, A), beta, CUPORT_SPARSE_MATRIX(m, n, nnzB, B), CUPORT_SPARSE_MATRIX(m, n, 0, C)), \
      int m, int n, CUPORT_SPARSE_TERM(T, alpha, A), CUPORT_SPARSE_TERM(T, beta, B), \
      cusparseMatDescr_t descrC, CUPORT_SPARSE_CSR(T, int, C), void *buffer) \
  ROW(P##csr2bsr, csrToBsr, (CUPORT_SPARSE_MATRIX(m, n, 0, A), direction, side, CUPORT_SPARSE_MATRIX(m, n, 0, C)), \
      cusparseDirection_t direction, int m, int n, cusparseMatDescr_t descrA, CUPORT_SPARSE_CSR(const T, const int, A), int side, \
      cusparseMatDescr_t descrC, CUPORT_SPARSE_CSR(T, int, C)) \
  ROW(P##bsr2csr, bsrToCsr, (CUPORT_SPARSE_MATRIX(m, n, 0, A), direction, side, CUPORT_SPARSE_MATRIX(m, n, 0, C)), \
      cusparseDirection_t direction, int m, int n, cusparseMatDescr_t descrA, CUPORT_SPARSE_CSR(const T, const int, A), int side, \
      cusparseMatDescr_t descrC, CUPORT_SPARSE_CSR(T, int, C)) \
  ROW(P##bsrmv, multiplyBlocksByVector, (opA, alpha, bsr(CUPORT_SPARSE_MATRIX(m, n, nnz, A), direction, side), dense(x), beta, dense(y)), \
      cusparseDirection_t direction, cusparseOperation_t opA, int m, int n, int nnz, CUPORT_SPARSE_BSR(T), const T *x, const T *beta, T *y) \
  ROW(P##bsrmm, multiplyBlocks, (opA, opB, n, alpha, bsr(CUPORT_SPARSE_MATRIX(m, k, nnz, A), direction, side), dense(B), ldb, beta, dense(C), ldc), \
      cusparseDirection_t direction, CUPORT_SPARSE_OPS, int m, int n, int k, int nnz, CUPORT_SPARSE_BSR(T), \
      const T *B, int ldb, const T *beta, T *C, int ldc) \
  CUPORT_SPARSE_FACTORS(ROW, P##csrilu02, T, csrilu02Info_t) \
  CUPORT_SPARSE_FACTORS(ROW, P##csric02, T, csric02Info_t) \
  ROW(P##csrilu02_numericBoost, setBoost, (info, isEnabled, tolerance, dense(value)), csrilu02Info_t info, int isEnabled, double *tolerance, T *value) \
  CUPORT_SPARSE_TRIDIAGONAL(ROW, P##gtsv2, T) \
  CUPORT_SPARSE_TRIDIAGONAL(ROW, P##gtsv2_nopivot, T) \
  ROW(P##gtsv2StridedBatch_bufferSizeExt, workspace, (bytes), int m, CUPORT_SPARSE_BANDS(const T), const T *x, int count, int step, size_t *bytes) \
  ROW(P##gtsv2StridedBatch, solveColumns, (m, count, below, diagonal, above, dense(x), step, step), \
      int m, CUPORT_SPARSE_BANDS(const T), T *x, int count, int step, void *buffer) \
  ROW(P##gtsvInterleavedBatch_bufferSizeExt, workspace, (bytes), int algorithm, int m, CUPORT_SPARSE_BANDS(const T), const T *x, int count, size_t *bytes) \
  ROW(P##gtsvInterleavedBatch, solveInterleaved, (m, count, {below, diagonal, above}, dense(x)), \
      int algorithm, int m, CUPORT_SPARSE_BANDS(T), T *x, int count, void *buffer) \
  ROW(P##gpsvInterleavedBatch_bufferSizeExt, workspace, (bytes), \
      int algorithm, int m, const T *lowest, CUPORT_SPARSE_BANDS(const T), const T *highest, const T *x, int count, size_t *bytes) \
  ROW(P##gpsvInterleavedBatch, solveInterleaved, (m, count, {lowest, below, diagonal, above, highest}, dense(x)), \
      int algorithm, int m, T *lowest, CUPORT_SPARSE_BANDS(T), T *highest, T *x, int count, void *buffer)

#define CUPORT_SPARSE_ROUTINES(ROW) \
  CUPORT_SPARSE_GENERIC(ROW) \
  CUPORT_SPARSE_UNTYPED(ROW) \
  CUPORT_SPARSE_TYPED(ROW, S, float) \
  CUPORT_SPARSE_TYPED(ROW, D, double) \
  CUPORT_SPARSE_TYPED(ROW, C, cuComplex) \
  CUPORT_SPARSE_TYPED(ROW, Z, cuDoubleComplex)
/* clang-format on */
