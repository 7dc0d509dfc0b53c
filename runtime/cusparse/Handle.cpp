// Handles, their settings, and the names of errors.
#include "runtime/cusparse/Descriptors.h"

using namespace cuport::sparse;

namespace {

const char *textOf(cusparseStatus_t status, bool isName) {
#define STATUS(name, meaning) {"CUSPARSE_STATUS_" #name, meaning}
  constexpr std::pair<const char *, const char *> kTexts[] = {
      STATUS(SUCCESS, "success"),
      STATUS(NOT_INITIALIZED, "there is no device, or no analysis"),
      STATUS(ALLOC_FAILED, "out of memory"),
      STATUS(INVALID_VALUE, "invalid value"),
      STATUS(ARCH_MISMATCH, "the device lacks a feature"),
      STATUS(MAPPING_ERROR, "a copy failed"),
      STATUS(EXECUTION_FAILED, "the work could not run"),
      STATUS(INTERNAL_ERROR, "an internal error"),
      STATUS(MATRIX_TYPE_NOT_SUPPORTED, "the matrix type must be general"),
      STATUS(ZERO_PIVOT, "a pivot is zero"),
      STATUS(NOT_SUPPORTED, "these types, formats or sizes are not supported"),
      STATUS(INSUFFICIENT_RESOURCES, "the product has too many terms"),
  };
#undef STATUS
  if (static_cast<size_t>(status) >= std::size(kTexts)) return "unrecognized error code";
  return isName ? kTexts[status].first : kTexts[status].second;
}

cusparseMatDescr orDefault(cusparseMatDescr_t descr) { return descr ? *descr : cusparseMatDescr(); }

} // namespace

cusparseStatus_t cusparseCreate(cusparseHandle_t *handle) {
  return guarded([&] {
    require(cudaFree(nullptr) == cudaSuccess, CUSPARSE_STATUS_NOT_INITIALIZED);
    cusparseHandle_t &created = deref(handle);
    created = new cusparseContext{isOnCpu()};
  });
}
cusparseStatus_t cusparseDestroy(cusparseHandle_t handle) {
  delete handle;
  return CUSPARSE_STATUS_SUCCESS;
}
cusparseStatus_t cusparseGetVersion(cusparseHandle_t, int *version) {
  return guarded([&] { deref(version) = CUSPARSE_VERSION; });
}
cusparseStatus_t cusparseGetProperty(libraryPropertyType property, int *value) {
  return guarded([&] {
    deref(value) =
        versionPart(property, {CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR, CUSPARSE_VER_PATCH});
  });
}
cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream) {
  return guarded([&] { deref(handle).stream = stream; });
}
cusparseStatus_t cusparseGetStream(cusparseHandle_t handle, cudaStream_t *stream) {
  return guarded([&] { deref(stream) = deref(handle).stream; });
}
cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode) {
  return guarded([&] { setChoice(deref(handle).pointerMode, mode); });
}
cusparseStatus_t cusparseGetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t *mode) {
  return guarded([&] { deref(mode) = deref(handle).pointerMode; });
}

const char *cusparseGetErrorName(cusparseStatus_t status) { return textOf(status, true); }
const char *cusparseGetErrorString(cusparseStatus_t status) { return textOf(status, false); }

cusparseMatrixType_t cusparseGetMatType(cusparseMatDescr_t descr) { return orDefault(descr).type; }
cusparseFillMode_t cusparseGetMatFillMode(cusparseMatDescr_t descr) {
  return orDefault(descr).fill;
}
cusparseDiagType_t cusparseGetMatDiagType(cusparseMatDescr_t descr) {
  return orDefault(descr).diagonal;
}
cusparseIndexBase_t cusparseGetMatIndexBase(cusparseMatDescr_t descr) {
  return orDefault(descr).base;
}
