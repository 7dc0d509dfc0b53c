/* cuSPARSE. */
#pragma once
#define CUSPARSE_H_
#define CUSPARSEAPI

#include "cuComplex.h"
#include "cuda_runtime_api.h"
#include "cuport/sparse/descriptors.h"
#include "cuport/sparse/routines.h"
#include "cuport/sparse/types.h"
#include "library_types.h"

#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
#include "cuda_fp16.h"
#endif

#define CUSPARSE_VER_MAJOR 12
#define CUSPARSE_VER_MINOR 6
#define CUSPARSE_VER_PATCH 0
#define CUSPARSE_VERSION 12600

CUPORT_BEGIN_C
cusparseStatus_t cusparseCreate(cusparseHandle_t *handle);
cusparseStatus_t cusparseDestroy(cusparseHandle_t handle);
cusparseStatus_t cusparseGetVersion(cusparseHandle_t handle, int *version);
cusparseStatus_t cusparseGetProperty(libraryPropertyType property, int *value);
cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream);
cusparseStatus_t cusparseGetStream(cusparseHandle_t handle, cudaStream_t *stream);
cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode);
cusparseStatus_t cusparseGetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t *mode);
const char *cusparseGetErrorName(cusparseStatus_t status);
const char *cusparseGetErrorString(cusparseStatus_t status);
cusparseMatrixType_t cusparseGetMatType(cusparseMatDescr_t descr);
cusparseFillMode_t cusparseGetMatFillMode(cusparseMatDescr_t descr);
cusparseDiagType_t cusparseGetMatDiagType(cusparseMatDescr_t descr);
cusparseIndexBase_t cusparseGetMatIndexBase(cusparseMatDescr_t descr);

#define CUPORT_SPARSE_DECLARE(name, how, arguments, ...)                                           \
  cusparseStatus_t cusparse##name(__VA_ARGS__);
#define CUPORT_SPARSE_DECLARE_ROUTINE(name, how, arguments, ...)                                   \
  cusparseStatus_t cusparse##name(cusparseHandle_t handle, __VA_ARGS__);
CUPORT_SPARSE_DESCRIPTORS(CUPORT_SPARSE_DECLARE)
CUPORT_SPARSE_ROUTINES(CUPORT_SPARSE_DECLARE_ROUTINE)
CUPORT_END_C

#include "cuport/absent/cusparse.h"
