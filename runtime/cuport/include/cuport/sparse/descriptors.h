/* The functions of cuSPARSE's handles and descriptors. A row is ROW(name, how, arguments,
 * parameters...). */
#pragma once

/* clang-format off */
#define CUPORT_SPARSE_OBJECT(ROW, create, destroy, Handle) \
  ROW(create, createObject, (own), Handle *own) \
  ROW(destroy, destroyObject, (own), Handle own)

#define CUPORT_SPARSE_COMPRESSED(ROW, Format, FORMAT, Const, CONST) \
  ROW(Create##Const##Format, createSparse, \
      (own, FORMAT, rows, columns, nnz, offsets, indices, values, offsetType, indexType, base, type), \
      cusparse##Const##SpMatDescr_t *own, int64_t rows, int64_t columns, int64_t nnz, CONST void *offsets, \
      CONST void *indices, CONST void *values, cusparseIndexType_t offsetType, cusparseIndexType_t indexType, \
      cusparseIndexBase_t base, cudaDataType type) \
  ROW(Const##Format##Get, getSparse, \
      (own, FORMAT, rows, columns, nnz, offsets, indices, values, offsetType, indexType, base, type), \
      cusparse##Const##SpMatDescr_t own, int64_t *rows, int64_t *columns, int64_t *nnz, CONST void **offsets, \
      CONST void **indices, CONST void **values, cusparseIndexType_t *offsetType, cusparseIndexType_t *indexType, \
      cusparseIndexBase_t *base, cudaDataType *type)

/* Each of these is also there for constant arrays. */
#define CUPORT_SPARSE_ARRAYS(ROW, Const, CONST) \
  CUPORT_SPARSE_COMPRESSED(ROW, Csr, CUSPARSE_FORMAT_CSR, Const, CONST) \
  CUPORT_SPARSE_COMPRESSED(ROW, Csc, CUSPARSE_FORMAT_CSC, Const, CONST) \
  ROW(Create##Const##Coo, createSparse, \
      (own, CUSPARSE_FORMAT_COO, rows, columns, nnz, rowIndices, indices, values, indexType, indexType, base, type), \
      cusparse##Const##SpMatDescr_t *own, int64_t rows, int64_t columns, int64_t nnz, CONST void *rowIndices, \
      CONST void *indices, CONST void *values, cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type) \
  ROW(Const##CooGet, getSparse, \
      (own, CUSPARSE_FORMAT_COO, rows, columns, nnz, rowIndices, indices, values, indexType, indexType, base, type), \
      cusparse##Const##SpMatDescr_t own, int64_t *rows, int64_t *columns, int64_t *nnz, CONST void **rowIndices, \
      CONST void **indices, CONST void **values, cusparseIndexType_t *indexType, cusparseIndexBase_t *base, cudaDataType *type) \
  ROW(Create##Const##Bsr, createBsr, \
      (own, rows, columns, blocks, height, width, offsets, indices, values, offsetType, indexType, base, type, order), \
      cusparse##Const##SpMatDescr_t *own, int64_t rows, int64_t columns, int64_t blocks, int64_t height, int64_t width, \
      CONST void *offsets, CONST void *indices, CONST void *values, cusparseIndexType_t offsetType, \
      cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type, cusparseOrder_t order) \
  ROW(Create##Const##BlockedEll, createBlockedEll, (own, rows, columns, side, rowLength, indices, values, indexType, base, type), \
      cusparse##Const##SpMatDescr_t *own, int64_t rows, int64_t columns, int64_t side, int64_t rowLength, \
      CONST void *indices, CONST void *values, cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type) \
  ROW(Const##BlockedEllGet, getBlockedEll, (own, rows, columns, side, rowLength, indices, values, indexType, base, type), \
      cusparse##Const##SpMatDescr_t own, int64_t *rows, int64_t *columns, int64_t *side, int64_t *rowLength, \
      CONST void **indices, CONST void **values, cusparseIndexType_t *indexType, cusparseIndexBase_t *base, cudaDataType *type) \
  ROW(Create##Const##SlicedEll, createSlicedEll, \
      (own, rows, columns, nnz, stored, height, offsets, indices, values, offsetType, indexType, base, type), \
      cusparse##Const##SpMatDescr_t *own, int64_t rows, int64_t columns, int64_t nnz, int64_t stored, int64_t height, \
      CONST void *offsets, CONST void *indices, CONST void *values, cusparseIndexType_t offsetType, \
      cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type) \
  ROW(Create##Const##SpVec, createSparseVector, (own, size, nnz, indices, values, indexType, base, type), \
      cusparse##Const##SpVecDescr_t *own, int64_t size, int64_t nnz, CONST void *indices, CONST void *values, \
      cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType type) \
  ROW(Const##SpVecGet, getSparseVector, (own, size, nnz, indices, values, indexType, base, type), \
      cusparse##Const##SpVecDescr_t own, int64_t *size, int64_t *nnz, CONST void **indices, CONST void **values, \
      cusparseIndexType_t *indexType, cusparseIndexBase_t *base, cudaDataType *type) \
  ROW(Create##Const##DnVec, createDense, (own, size, 1, size, values, type, CUSPARSE_ORDER_COL), \
      cusparse##Const##DnVecDescr_t *own, int64_t size, CONST void *values, cudaDataType type) \
  ROW(Const##DnVecGet, getDense, (own, size, nullptr, nullptr, values, type, nullptr), \
      cusparse##Const##DnVecDescr_t own, int64_t *size, CONST void **values, cudaDataType *type) \
  ROW(Create##Const##DnMat, createDense, (own, rows, columns, lead, values, type, order), \
      cusparse##Const##DnMatDescr_t *own, int64_t rows, int64_t columns, int64_t lead, CONST void *values, \
      cudaDataType type, cusparseOrder_t order) \
  ROW(Const##DnMatGet, getDense, (own, rows, columns, lead, values, type, order), \
      cusparse##Const##DnMatDescr_t own, int64_t *rows, int64_t *columns, int64_t *lead, CONST void **values, \
      cudaDataType *type, cusparseOrder_t *order)

#define CUPORT_SPARSE_VALUES(ROW, Kind) \
  ROW(Destroy##Kind, destroyObject, (own), cusparseConst##Kind##Descr_t own) \
  ROW(Kind##GetValues, getValues, (own, values), cusparse##Kind##Descr_t own, void **values) \
  ROW(Const##Kind##GetValues, getValues, (own, values), cusparseConst##Kind##Descr_t own, const void **values) \
  ROW(Kind##SetValues, setValues, (own, values), cusparse##Kind##Descr_t own, void *values)

#define CUPORT_SPARSE_DESCRIPTORS(ROW) \
  CUPORT_SPARSE_ARRAYS(ROW, , ) \
  CUPORT_SPARSE_ARRAYS(ROW, Const, const) \
  CUPORT_SPARSE_VALUES(ROW, SpVec) \
  CUPORT_SPARSE_VALUES(ROW, DnVec) \
  CUPORT_SPARSE_VALUES(ROW, SpMat) \
  CUPORT_SPARSE_VALUES(ROW, DnMat) \
  CUPORT_SPARSE_OBJECT(ROW, CreateMatDescr, DestroyMatDescr, cusparseMatDescr_t) \
  CUPORT_SPARSE_OBJECT(ROW, CreateCsrilu02Info, DestroyCsrilu02Info, csrilu02Info_t) \
  CUPORT_SPARSE_OBJECT(ROW, CreateCsric02Info, DestroyCsric02Info, csric02Info_t) \
  CUPORT_SPARSE_OBJECT(ROW, SpSV_createDescr, SpSV_destroyDescr, cusparseSpSVDescr_t) \
  CUPORT_SPARSE_OBJECT(ROW, SpSM_createDescr, SpSM_destroyDescr, cusparseSpSMDescr_t) \
  CUPORT_SPARSE_OBJECT(ROW, SpGEMM_createDescr, SpGEMM_destroyDescr, cusparseSpGEMMDescr_t) \
  ROW(SpGEMM_getNumProducts, getProducts, (own, count), cusparseSpGEMMDescr_t own, int64_t *count) \
  ROW(SetMatType, setChoice, (deref(own).type, type, 3), cusparseMatDescr_t own, cusparseMatrixType_t type) \
  ROW(SetMatFillMode, setChoice, (deref(own).fill, fill), cusparseMatDescr_t own, cusparseFillMode_t fill) \
  ROW(SetMatDiagType, setChoice, (deref(own).diagonal, diagonal), cusparseMatDescr_t own, cusparseDiagType_t diagonal) \
  ROW(SetMatIndexBase, setChoice, (deref(own).base, base), cusparseMatDescr_t own, cusparseIndexBase_t base) \
  ROW(CsrSetPointers, setArrays, (own, CUSPARSE_FORMAT_CSR, offsets, indices, values), \
      cusparseSpMatDescr_t own, void *offsets, void *indices, void *values) \
  ROW(CscSetPointers, setArrays, (own, CUSPARSE_FORMAT_CSC, offsets, indices, values), \
      cusparseSpMatDescr_t own, void *offsets, void *indices, void *values) \
  ROW(CooSetPointers, setArrays, (own, CUSPARSE_FORMAT_COO, rowIndices, indices, values), \
      cusparseSpMatDescr_t own, void *rowIndices, void *indices, void *values) \
  ROW(CsrSetStridedBatch, setBatch, (own, count, offsetStep, step, step), \
      cusparseSpMatDescr_t own, int count, int64_t offsetStep, int64_t step) \
  ROW(CooSetStridedBatch, setBatch, (own, count, step, step, step), cusparseSpMatDescr_t own, int count, int64_t step) \
  ROW(BsrSetStridedBatch, setBatch, (own, count, offsetStep, indexStep, valueStep), \
      cusparseSpMatDescr_t own, int count, int64_t offsetStep, int64_t indexStep, int64_t valueStep) \
  ROW(DnMatSetStridedBatch, setBatch, (own, count, step), cusparseDnMatDescr_t own, int count, int64_t step) \
  ROW(DnMatGetStridedBatch, getBatch, (own, count, step), cusparseConstDnMatDescr_t own, int *count, int64_t *step) \
  ROW(SpMatGetStridedBatch, getBatch, (own, count, nullptr), cusparseConstSpMatDescr_t own, int *count) \
  ROW(SpMatGetFormat, getFormat, (own, format), cusparseConstSpMatDescr_t own, cusparseFormat_t *format) \
  ROW(SpMatGetIndexBase, getBase, (own, base), cusparseConstSpMatDescr_t own, cusparseIndexBase_t *base) \
  ROW(SpVecGetIndexBase, getBase, (own, base), cusparseConstSpVecDescr_t own, cusparseIndexBase_t *base) \
  ROW(SpMatGetSize, getSize, (own, rows, columns, nnz), \
      cusparseConstSpMatDescr_t own, int64_t *rows, int64_t *columns, int64_t *nnz) \
  ROW(SpMatGetAttribute, getAttribute, (own, attribute, value, bytes), \
      cusparseConstSpMatDescr_t own, cusparseSpMatAttribute_t attribute, void *value, size_t bytes) \
  ROW(SpMatSetAttribute, setAttribute, (own, attribute, value, bytes), \
      cusparseSpMatDescr_t own, cusparseSpMatAttribute_t attribute, void *value, size_t bytes)
/* clang-format on */
