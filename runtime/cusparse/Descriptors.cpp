// The entry points that make, read and change descriptors.
#include "runtime/cusparse/Descriptors.h"

#include <cstring>

using namespace cuport::sparse;

namespace {

template <class Object> void createObject(Object **result, std::remove_const_t<Object> &&first) {
  Object *&created = deref(result);
  created = new Object(first);
}
template <class Object> void createObject(Object **result) {
  Object *&created = deref(result);
  created = new Object();
}
void destroyObject(auto *object) { delete object; }

/// A program passes null for what it does not want.
template <class T> void give(T *place, auto value) {
  if (place) *place = value;
}
void give(std::nullptr_t, auto) {}

Indices indicesOf(const void *start, cusparseIndexType_t type, cusparseIndexBase_t base) {
  require(type != CUSPARSE_INDEX_16U, Refusal::NotSupported);
  require((type == CUSPARSE_INDEX_32I || type == CUSPARSE_INDEX_64I) && unsigned(base) <= 1);
  return {start, base, type == CUSPARSE_INDEX_64I};
}

void giveIndices(Indices indices, auto start, cusparseIndexType_t *type,
                 cusparseIndexBase_t *base) {
  give(start, indices.start);
  give(type, indices.isWide ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I);
  give(base, cusparseIndexBase_t(indices.base));
}

void giveValues(AnyMatrix values, auto start, cudaDataType *type) {
  give(start, values.start), give(type, values.type);
}

cusparseFormat_t formatOf(const Sparse &matrix) {
  return matrix.isTransposed ? CUSPARSE_FORMAT_CSC : matrix.format;
}

bool isByRows(cusparseOrder_t order) {
  require(order == CUSPARSE_ORDER_ROW || order == CUSPARSE_ORDER_COL);
  return order == CUSPARSE_ORDER_ROW;
}

/// Returns the descriptor, for the formats that have more to say.
cusparseSpMatDescr &createSparse(auto own, cusparseFormat_t format, int64_t rows, int64_t columns,
                                 int64_t count, const void *offsets, const void *indices,
                                 const void *values, cusparseIndexType_t offsetType,
                                 cusparseIndexType_t indexType, cusparseIndexBase_t base,
                                 cudaDataType type) {
  require(count <= int64_t{sizeFrom(rows)} * sizeFrom(columns) ||
          format == CUSPARSE_FORMAT_SLICED_ELLPACK);
  const bool isByColumns = format == CUSPARSE_FORMAT_CSC;
  createObject(own, {{isByColumns ? CUSPARSE_FORMAT_CSR : format,
                      sizeFrom(rows),
                      sizeFrom(columns),
                      sizeFrom(count),
                      indicesOf(offsets, offsetType, base),
                      indicesOf(indices, indexType, base),
                      {{values}, type},
                      isByColumns},
                     count});
  return const_cast<cusparseSpMatDescr &>(**own);
}

void createBsr(auto own, int64_t rows, int64_t columns, int64_t blocks, int64_t height,
               int64_t width, const void *offsets, const void *indices, const void *values,
               cusparseIndexType_t offsetType, cusparseIndexType_t indexType,
               cusparseIndexBase_t base, cudaDataType type, cusparseOrder_t order) {
  const int64_t area = sizeFrom(int64_t{sizeFrom(height)} * sizeFrom(width));
  const bool hasBlocksByRows = isByRows(order);
  require(area > 0);
  auto &made = createSparse(own, CUSPARSE_FORMAT_BSR, sizeFrom(rows) * height,
                            sizeFrom(columns) * width, sizeFrom(blocks) * area, offsets, indices,
                            values, offsetType, indexType, base, type);
  made.height = sizeFrom(height), made.width = sizeFrom(width),
  made.hasBlocksByRows = hasBlocksByRows;
}

void createBlockedEll(auto own, int64_t rows, int64_t columns, int64_t side, int64_t rowLength,
                      const void *indices, const void *values, cusparseIndexType_t indexType,
                      cusparseIndexBase_t base, cudaDataType type) {
  require(sizeFrom(side) > 0 && rows % side == 0 && columns % side == 0 && rowLength % side == 0);
  auto &made = createSparse(own, CUSPARSE_FORMAT_BLOCKED_ELL, rows, columns,
                            int64_t{sizeFrom(rows)} * sizeFrom(rowLength), nullptr, indices, values,
                            indexType, indexType, base, type);
  made.height = made.width = sizeFrom(side);
}

void createSlicedEll(auto own, int64_t rows, int64_t columns, int64_t nonZeros, int64_t stored,
                     int64_t height, auto... arrays) {
  require(sizeFrom(height) > 0 && nonZeros >= 0 && nonZeros <= stored);
  auto &made = createSparse(own, CUSPARSE_FORMAT_SLICED_ELLPACK, rows, columns, stored, arrays...);
  made.height = sizeFrom(height), made.nonZeros = nonZeros;
}

void createSparseVector(auto own, int64_t size, int64_t count, const void *indices,
                        const void *values, cusparseIndexType_t indexType, cusparseIndexBase_t base,
                        cudaDataType type) {
  require(count <= size);
  const Indices places = indicesOf(indices, indexType, base);
  createObject(own, {{CUSPARSE_FORMAT_COO,
                      sizeFrom(size),
                      1,
                      sizeFrom(count),
                      places,
                      places,
                      {{values}, type}}});
}

void createDense(auto own, int64_t rows, int64_t columns, int64_t lead, const void *values,
                 cudaDataType type, cusparseOrder_t order) {
  require(lead >= (isByRows(order) ? columns : rows));
  const AnyMatrix byColumns({values, 1, lead}, type);
  createObject(own, {{sizeFrom(rows), sizeFrom(columns),
                      isByRows(order) ? transposed(byColumns) : byColumns, order}});
}

void getSize(cusparseConstSpMatDescr_t own, int64_t *rows, int64_t *columns, int64_t *count) {
  give(rows, deref(own).rows), give(columns, own->columns), give(count, own->nonZeros);
}

void getSparse(cusparseConstSpMatDescr_t own, cusparseFormat_t format, int64_t *rows,
               int64_t *columns, int64_t *count, auto offsets, auto indices, auto values,
               cusparseIndexType_t *offsetType, cusparseIndexType_t *indexType,
               cusparseIndexBase_t *base, cudaDataType *type) {
  require(formatOf(deref(own)) == format);
  getSize(own, rows, columns, count);
  giveIndices(own->offsets, offsets, offsetType, base);
  giveIndices(own->indices, indices, indexType, base);
  giveValues(own->values, values, type);
}

void getBlockedEll(cusparseConstSpMatDescr_t own, int64_t *rows, int64_t *columns, int64_t *side,
                   int64_t *rowLength, auto indices, auto values, cusparseIndexType_t *indexType,
                   cusparseIndexBase_t *base, cudaDataType *type) {
  getSparse(own, CUSPARSE_FORMAT_BLOCKED_ELL, rows, columns, nullptr, nullptr, indices, values,
            nullptr, indexType, base, type);
  give(side, own->height), give(rowLength, own->count / std::max(own->rows, 1));
}

void getSparseVector(cusparseConstSpVecDescr_t own, int64_t *size, int64_t *count, auto indices,
                     auto values, cusparseIndexType_t *indexType, cusparseIndexBase_t *base,
                     cudaDataType *type) {
  give(size, deref(own).rows), give(count, own->count);
  giveIndices(own->indices, indices, indexType, base);
  giveValues(own->values, values, type);
}

void getDense(const Dense *own, int64_t *rows, int64_t *columns, int64_t *lead, auto values,
              cudaDataType *type, cusparseOrder_t *order) {
  give(rows, deref(own).rows), give(columns, own->columns), give(order, own->order);
  give(lead, isByRows(own->order) ? own->values.rowStep : own->values.columnStep);
  giveValues(own->values, values, type);
}

void getValues(auto own, auto values) { deref(values) = deref(own).values.start; }
void setValues(auto own, void *values) { deref(own).values.start = values; }
void getFormat(const Sparse *own, cusparseFormat_t *format) {
  deref(format) = formatOf(deref(own));
}
void getBase(const Sparse *own, cusparseIndexBase_t *base) {
  deref(base) = cusparseIndexBase_t(deref(own).indices.base);
}
void getProducts(cusparseSpGEMMDescr_t own, int64_t *count) { deref(count) = deref(own).terms; }

void setArrays(Sparse *own, cusparseFormat_t format, void *offsets, void *indices, void *values) {
  require(formatOf(deref(own)) == format);
  own->offsets.start = offsets, own->indices.start = indices, own->values.start = values;
}

void setBatch(auto own, int count, int64_t step) {
  require(count > 0 && step >= 0);
  deref(own).batch = count, own->values.batchStep = step;
}

void setBatch(cusparseSpMatDescr_t own, int count, int64_t offsetStep, int64_t indexStep,
              int64_t valueStep) {
  require(offsetStep >= 0 && indexStep >= 0);
  setBatch(own, count, valueStep);
  own->offsetStep = offsetStep, own->indexStep = indexStep;
}

void getBatch(auto own, int *count, int64_t *step) {
  deref(count) = deref(own).batch;
  give(step, own->values.batchStep);
}

void getAttribute(cusparseConstSpMatDescr_t own, cusparseSpMatAttribute_t attribute, void *value,
                  size_t bytes) {
  require(own && value && bytes == sizeof(int) && unsigned(attribute) <= 1);
  const int choice = attribute == CUSPARSE_SPMAT_FILL_MODE ? int{own->fill} : int{own->diagonal};
  std::memcpy(value, &choice, bytes);
}

void setAttribute(cusparseSpMatDescr_t own, cusparseSpMatAttribute_t attribute, void *value,
                  size_t bytes) {
  require(own && value && bytes == sizeof(int) && unsigned(attribute) <= 1);
  if (attribute == CUSPARSE_SPMAT_FILL_MODE)
    setChoice(own->fill, *static_cast<cusparseFillMode_t *>(value));
  else
    setChoice(own->diagonal, *static_cast<cusparseDiagType_t *>(value));
}

} // namespace

#define DEFINE(name, how, arguments, ...)                                                          \
  cusparseStatus_t cusparse##name(__VA_ARGS__) {                                                   \
    return guarded([&] { how arguments; });                                                        \
  }
CUPORT_SPARSE_DESCRIPTORS(DEFINE)
