// cuBLASLt, on cuBLAS's own product.
#include "runtime/cublas/Kernels.h"

#include <climits>
#include <cstring>
#include <cublasLt.h>

using namespace cuport::blas;

struct cublasLtContext {};
/// There is one algorithm, and it takes no workspace.
struct cublasLtMatmulPreferenceOpaque_t {};

struct cublasLtMatmulDescOpaque_t {
  cublasComputeType_t compute;
  cudaDataType scaleType;
  cublasPointerMode_t pointerMode = CUBLAS_POINTER_MODE_HOST;
  cublasOperation_t transa = CUBLAS_OP_N;
  cublasOperation_t transb = CUBLAS_OP_N;
  uint32_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  const float *bias = nullptr;
  cudaDataType biasType = CUDA_R_32F;
};

struct cublasLtMatrixLayoutOpaque_t {
  cudaDataType type;
  uint64_t rows;
  uint64_t columns;
  int64_t lead;
  int32_t order = CUBLASLT_ORDER_COL;
  int32_t count = 1;
  int64_t stride = 0;
};

namespace {

using Product = cublasLtMatmulDescOpaque_t;
using Layout = cublasLtMatrixLayoutOpaque_t;

template <class Object> cublasStatus_t create(Object **result, Object first = {}) {
  return guarded([&] {
    Object *&created = deref(result);
    created = new Object(first);
  });
}

template <class Object> cublasStatus_t destroy(Object *object) {
  delete object;
  return CUBLAS_STATUS_SUCCESS;
}

template <class T> void assign(T &field, const void *value, size_t bytes) {
  require(value && bytes == sizeof(T));
  std::memcpy(static_cast<void *>(&field), value, bytes);
}

size_t bytesOf(cudaDataType type) {
  if (type == CUDA_R_16F || type == CUDA_R_16BF) return 2;
  return type == CUDA_R_32F ? 4 : type == CUDA_C_64F ? 16 : 8;
}

void requireSupported(const Product &product, const Layout &a, const Layout &b, const Layout &c,
                      const Layout &d) {
  auto supports = [](bool holds) { require(holds, CUBLAS_STATUS_NOT_SUPPORTED); };
  for (const Layout *each : {&a, &b, &c, &d}) {
    supports(each->rows <= INT_MAX && each->columns <= INT_MAX && each->lead <= INT_MAX &&
             (each->order == CUBLASLT_ORDER_COL || each->order == CUBLASLT_ORDER_ROW));
    supports(each->type == CUDA_R_32F || each->type == CUDA_R_64F || each->type == CUDA_R_16F ||
             each->type == CUDA_R_16BF);
    require(each->count == d.count);
  }
  supports(c.type == d.type && c.order == d.order &&
           product.pointerMode <= CUBLAS_POINTER_MODE_DEVICE);
  const bool scalesByHalf =
      product.compute == CUBLAS_COMPUTE_16F || product.compute == CUBLAS_COMPUTE_16F_PEDANTIC;
  supports(product.scaleType == (scalesByHalf           ? CUDA_R_16F
                                 : d.type == CUDA_R_64F ? CUDA_R_64F
                                                        : CUDA_R_32F));
  constexpr uint32_t kKnown = CUBLASLT_EPILOGUE_RELU_BIAS | CUBLASLT_EPILOGUE_GELU_BIAS;
  supports(product.epilogue == CUBLASLT_EPILOGUE_DEFAULT ||
           (!(product.epilogue & ~kKnown) && d.type == CUDA_R_32F &&
            product.biasType == CUDA_R_32F && d.order == CUBLASLT_ORDER_COL));
}

/// A factor as a matrix stored by columns sees it.
struct Factor {
  const void *start;
  const Layout &layout;
  bool isTransposed;

  cublasOperation_t operation(bool flips) const {
    return (isTransposed != (layout.order == CUBLASLT_ORDER_ROW)) != flips ? CUBLAS_OP_T
                                                                           : CUBLAS_OP_N;
  }
  int rows() const { return static_cast<int>(isTransposed ? layout.columns : layout.rows); }
  int columns() const { return static_cast<int>(isTransposed ? layout.rows : layout.columns); }
};

void multiply(const Product &product, const void *alpha, const Factor &a, const Factor &b,
              const void *beta, const void *C, const Layout &c, void *D, const Layout &d,
              cudaStream_t stream) {
  requireSupported(product, a.layout, b.layout, c, d);
  require(a.columns() == b.rows() && d.rows == uint64_t(a.rows()) &&
          d.columns == uint64_t(b.columns()));
  // A result stored by rows is the product of the transposes, in the other order.
  const bool flips = d.order == CUBLASLT_ORDER_ROW;
  const Factor &left = flips ? b : a, &right = flips ? a : b;
  const int m = flips ? b.columns() : a.rows(), n = flips ? a.rows() : b.columns();
  const auto size = static_cast<int64_t>(bytesOf(d.type));
  for (int i = 0; C && C != D && i < d.count; ++i)
    check(cudaMemcpy2DAsync(static_cast<char *>(D) + i * d.stride * size, d.lead * size,
                            static_cast<const char *>(C) + i * c.stride * size, c.lead * size,
                            m * size, n, cudaMemcpyDefault, stream));
  cublasContext handle{stream, product.pointerMode};
  const cublasStatus_t status = cublasGemmStridedBatchedEx(
      &handle, left.operation(flips), right.operation(flips), m, n, a.columns(), alpha, left.start,
      left.layout.type, static_cast<int>(left.layout.lead), left.layout.stride, right.start,
      right.layout.type, static_cast<int>(right.layout.lead), right.layout.stride, beta, D, d.type,
      static_cast<int>(d.lead), d.stride, d.count, product.compute, CUBLAS_GEMM_DEFAULT);
  require(status == CUBLAS_STATUS_SUCCESS, status);

  const Activation activation = product.epilogue & CUBLASLT_EPILOGUE_RELU   ? Activation::Relu
                                : product.epilogue & CUBLASLT_EPILOGUE_GELU ? Activation::Gelu
                                                                            : Activation::None;
  const bool hasBias = product.epilogue & CUBLASLT_EPILOGUE_BIAS;
  require(!hasBias || product.bias);
  for (int i = 0; product.epilogue != CUBLASLT_EPILOGUE_DEFAULT && i < d.count; ++i)
    finishLayer(stream, m, n, {static_cast<float *>(D) + i * d.stride, 1, d.lead},
                hasBias ? product.bias : nullptr, activation);
}

} // namespace

cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle) { return create(handle); }
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) { return destroy(handle); }
cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *product, cublasComputeType_t compute,
                                        cudaDataType scaleType) {
  return create(product, {compute, scaleType});
}
cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t product) { return destroy(product); }
cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *layout, cudaDataType type,
                                          uint64_t rows, uint64_t columns, int64_t lead) {
  return create(layout, {type, rows, columns, lead});
}
cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout) {
  return destroy(layout);
}
cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t *preference) {
  return create(preference);
}
cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t preference) {
  return destroy(preference);
}

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t preference,
                                                    cublasLtMatmulPreferenceAttributes_t,
                                                    const void *value, size_t) {
  return guarded([&] { require(preference && value); });
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t product,
                                              cublasLtMatmulDescAttributes_t attribute,
                                              const void *value, size_t bytes) {
  return guarded([&] {
    Product &own = deref(product);
    switch (attribute) {
    case CUBLASLT_MATMUL_DESC_COMPUTE_TYPE: return assign(own.compute, value, bytes);
    case CUBLASLT_MATMUL_DESC_SCALE_TYPE: return assign(own.scaleType, value, bytes);
    case CUBLASLT_MATMUL_DESC_POINTER_MODE: return assign(own.pointerMode, value, bytes);
    case CUBLASLT_MATMUL_DESC_TRANSA: return assign(own.transa, value, bytes);
    case CUBLASLT_MATMUL_DESC_TRANSB: return assign(own.transb, value, bytes);
    case CUBLASLT_MATMUL_DESC_EPILOGUE: return assign(own.epilogue, value, bytes);
    case CUBLASLT_MATMUL_DESC_BIAS_POINTER: return assign(own.bias, value, bytes);
    case CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE: return assign(own.biasType, value, bytes);
    default: require(false, CUBLAS_STATUS_NOT_SUPPORTED);
    }
  });
}

cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t layout,
                                                cublasLtMatrixLayoutAttribute_t attribute,
                                                const void *value, size_t bytes) {
  return guarded([&] {
    Layout &own = deref(layout);
    switch (attribute) {
    case CUBLASLT_MATRIX_LAYOUT_TYPE: return assign(own.type, value, bytes);
    case CUBLASLT_MATRIX_LAYOUT_ORDER: return assign(own.order, value, bytes);
    case CUBLASLT_MATRIX_LAYOUT_ROWS: return assign(own.rows, value, bytes);
    case CUBLASLT_MATRIX_LAYOUT_COLS: return assign(own.columns, value, bytes);
    case CUBLASLT_MATRIX_LAYOUT_LD: return assign(own.lead, value, bytes);
    case CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT: return assign(own.count, value, bytes);
    case CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET: return assign(own.stride, value, bytes);
    default: require(false, CUBLAS_STATUS_NOT_SUPPORTED);
    }
  });
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t, cublasLtMatmulDesc_t product,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t, int wanted,
                                              cublasLtMatmulHeuristicResult_t *results,
                                              int *found) {
  return guarded([&] {
    deref(found) = 0;
    require(wanted > 0);
    requireSupported(deref(product), deref(a), deref(b), deref(c), deref(d));
    deref(results) = {.wavesCount = 1};
    *found = 1;
  });
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t, cublasLtMatmulDesc_t product, const void *alpha,
                              const void *A, cublasLtMatrixLayout_t a, const void *B,
                              cublasLtMatrixLayout_t b, const void *beta, const void *C,
                              cublasLtMatrixLayout_t c, void *D, cublasLtMatrixLayout_t d,
                              const cublasLtMatmulAlgo_t *, void *, size_t, cudaStream_t stream) {
  return guarded([&] {
    const Product &own = deref(product);
    multiply(own, alpha, {A, deref(a), own.transa != CUBLAS_OP_N},
             {B, deref(b), own.transb != CUBLAS_OP_N}, beta, C, deref(c), D, deref(d), stream);
  });
}
