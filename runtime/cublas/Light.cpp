// cuBLASLt, on cuBLAS's own product.
#include "runtime/cublas/MixedProduct.h"

#include <climits>
#include <cstring>
#include <cublasLt.h>
#include <span>

using namespace cuport::blas;

/// A cuBLAS handle may be passed in its place.
struct cublasLtContext : cublasContext {};
/// There is one algorithm, and it takes no workspace.
struct cublasLtMatmulPreferenceOpaque_t {};

/// A type that is left to follow the result's.
constexpr int32_t kTypeOfResult = -1;

struct cublasLtMatmulDescOpaque_t {
  cublasComputeType_t compute;
  cudaDataType scaleType;
  int32_t pointerMode = CUBLASLT_POINTER_MODE_HOST;
  cublasOperation_t transa = CUBLAS_OP_N, transb = CUBLAS_OP_N;
  uint32_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  void *bias = nullptr, *auxiliary = nullptr;
  int32_t biasType = kTypeOfResult, auxiliaryType = kTypeOfResult;
  int64_t biasStride = 0, auxiliaryLead = 0, auxiliaryStride = 0;
  const float *scaleA = nullptr, *scaleB = nullptr, *scaleC = nullptr, *scaleD = nullptr;
  float *largest = nullptr;
  /// These two are only hints.
  int32_t processors = 0;
  int8_t allowsFastSums = 0;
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

template <class T> std::span<std::byte> bytesIn(T &field) {
  return std::as_writable_bytes(std::span(&field, 1));
}

std::span<std::byte> fieldOf(Product &own, cublasLtMatmulDescAttributes_t attribute) {
  switch (attribute) {
  case CUBLASLT_MATMUL_DESC_COMPUTE_TYPE: return bytesIn(own.compute);
  case CUBLASLT_MATMUL_DESC_SCALE_TYPE: return bytesIn(own.scaleType);
  case CUBLASLT_MATMUL_DESC_POINTER_MODE: return bytesIn(own.pointerMode);
  case CUBLASLT_MATMUL_DESC_TRANSA: return bytesIn(own.transa);
  case CUBLASLT_MATMUL_DESC_TRANSB: return bytesIn(own.transb);
  case CUBLASLT_MATMUL_DESC_EPILOGUE: return bytesIn(own.epilogue);
  case CUBLASLT_MATMUL_DESC_BIAS_POINTER: return bytesIn(own.bias);
  case CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE: return bytesIn(own.biasStride);
  case CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE: return bytesIn(own.biasType);
  case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER: return bytesIn(own.auxiliary);
  case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD: return bytesIn(own.auxiliaryLead);
  case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE: return bytesIn(own.auxiliaryStride);
  case CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE: return bytesIn(own.auxiliaryType);
  case CUBLASLT_MATMUL_DESC_A_SCALE_POINTER: return bytesIn(own.scaleA);
  case CUBLASLT_MATMUL_DESC_B_SCALE_POINTER: return bytesIn(own.scaleB);
  case CUBLASLT_MATMUL_DESC_C_SCALE_POINTER: return bytesIn(own.scaleC);
  case CUBLASLT_MATMUL_DESC_D_SCALE_POINTER: return bytesIn(own.scaleD);
  case CUBLASLT_MATMUL_DESC_AMAX_D_POINTER: return bytesIn(own.largest);
  case CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET: return bytesIn(own.processors);
  case CUBLASLT_MATMUL_DESC_FAST_ACCUM: return bytesIn(own.allowsFastSums);
  default: throw CUBLAS_STATUS_NOT_SUPPORTED;
  }
}

std::span<std::byte> fieldOf(Layout &own, cublasLtMatrixLayoutAttribute_t attribute) {
  switch (attribute) {
  case CUBLASLT_MATRIX_LAYOUT_TYPE: return bytesIn(own.type);
  case CUBLASLT_MATRIX_LAYOUT_ORDER: return bytesIn(own.order);
  case CUBLASLT_MATRIX_LAYOUT_ROWS: return bytesIn(own.rows);
  case CUBLASLT_MATRIX_LAYOUT_COLS: return bytesIn(own.columns);
  case CUBLASLT_MATRIX_LAYOUT_LD: return bytesIn(own.lead);
  case CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT: return bytesIn(own.count);
  case CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET: return bytesIn(own.stride);
  default: throw CUBLAS_STATUS_NOT_SUPPORTED;
  }
}

cublasStatus_t set(auto *object, auto attribute, const void *value, size_t bytes) {
  return guarded([&] {
    const std::span<std::byte> field = fieldOf(deref(object), attribute);
    require(value && bytes == field.size());
    std::memcpy(field.data(), value, bytes);
  });
}

cublasStatus_t get(auto *object, auto attribute, void *value, size_t bytes, size_t *written) {
  return guarded([&] {
    const std::span<std::byte> field = fieldOf(deref(object), attribute);
    require(bytes == 0 ? written != nullptr : value && bytes == field.size());
    if (written) *written = field.size();
    if (bytes) std::memcpy(value, field.data(), bytes);
  });
}

/// What follows the product.
struct Epilogue {
  enum class Bias { None, Added, SumOfResult, SumOfA, SumOfB };

  Bias bias = Bias::None;
  Activation activation = Activation::None;
  bool hasAuxiliary = false;
};

Epilogue epilogueOf(const Product &product) {
  using enum Epilogue::Bias;
  switch (product.epilogue) {
  case CUBLASLT_EPILOGUE_DEFAULT: return {};
  case CUBLASLT_EPILOGUE_BIAS: return {Added};
  case CUBLASLT_EPILOGUE_RELU: return {None, Activation::Relu};
  case CUBLASLT_EPILOGUE_RELU_BIAS: return {Added, Activation::Relu};
  case CUBLASLT_EPILOGUE_GELU: return {None, Activation::Gelu};
  case CUBLASLT_EPILOGUE_GELU_BIAS: return {Added, Activation::Gelu};
  case CUBLASLT_EPILOGUE_GELU_AUX: return {None, Activation::Gelu, true};
  case CUBLASLT_EPILOGUE_GELU_AUX_BIAS: return {Added, Activation::Gelu, true};
  case CUBLASLT_EPILOGUE_DGELU: return {None, Activation::GeluSlope, true};
  case CUBLASLT_EPILOGUE_DGELU_BGRAD: return {SumOfResult, Activation::GeluSlope, true};
  case CUBLASLT_EPILOGUE_BGRADA: return {SumOfA};
  case CUBLASLT_EPILOGUE_BGRADB: return {SumOfB};
  default: throw CUBLAS_STATUS_NOT_SUPPORTED;
  }
}

bool holdsFloats(int32_t type) { return type == CUDA_R_32F || isNarrow(cudaDataType(type)); }

void requireSupported(const Product &product, const Layout &a, const Layout &b, const Layout &c,
                      const Layout &d) {
  auto supports = [](bool holds) { require(holds, CUBLAS_STATUS_NOT_SUPPORTED); };
  for (const Layout *each : {&a, &b, &c, &d}) {
    supports(each->rows <= INT_MAX && each->columns <= INT_MAX && each->lead <= INT_MAX &&
             (each->order == CUBLASLT_ORDER_COL || each->order == CUBLASLT_ORDER_ROW));
    require(each->count == d.count || (each->count == 1 && each != &c));
  }
  supports(product.pointerMode <= CUBLASLT_POINTER_MODE_DEVICE);
  if (isFp8(a.type)) {
    require(isFp8(d.type) || (!product.scaleD && !product.largest));
    supports(isFp8(b.type) && holdsFloats(c.type) && (c.type == d.type || isFp8(d.type)) &&
             product.scaleType == CUDA_R_32F &&
             factorTypeOf(product.compute, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F) == CUDA_R_32F &&
             !epilogueOf(product).hasAuxiliary &&
             epilogueOf(product).bias <= Epilogue::Bias::Added);
  } else {
    supports(c.type == d.type &&
             product.scaleType == factorTypeOf(product.compute, a.type, b.type, d.type));
    require(!product.scaleA && !product.scaleB && !product.scaleC && !product.scaleD &&
            !product.largest);
  }
  epilogueOf(product);
  supports(product.epilogue == CUBLASLT_EPILOGUE_DEFAULT ||
           (holdsFloats(c.type) && d.order == CUBLASLT_ORDER_COL));
  for (const int32_t type : {product.biasType, product.auxiliaryType})
    supports(type == kTypeOfResult || type == d.type || holdsFloats(type));
  supports(holdsFloats(c.type) || c.order == d.order);
}

AnyMatrix matrixOf(const void *start, const Layout &layout, cublasOperation_t trans = CUBLAS_OP_N) {
  const bool isByRows = layout.order == CUBLASLT_ORDER_ROW;
  require(layout.lead >= int64_t(isByRows ? layout.columns : layout.rows));
  const Matrix<const void> columns{start, 1, layout.lead, layout.count > 1 ? layout.stride : 0,
                                   trans == CUBLAS_OP_C};
  return {isByRows == (trans == CUBLAS_OP_N) ? columns.transposed() : columns, layout.type};
}

ProductSize sizeOf(const Product &product, const Layout &a, const Layout &b, const Layout &d) {
  auto sides = [](const Layout &layout, cublasOperation_t trans) {
    const std::pair<int, int> stored(layout.rows, layout.columns);
    return trans == CUBLAS_OP_N ? stored : std::pair(stored.second, stored.first);
  };
  const auto [m, k] = sides(a, product.transa);
  const auto [depth, n] = sides(b, product.transb);
  require(k == depth && sides(d, CUBLAS_OP_N) == std::pair(m, n));
  return {m, n, k, d.count};
}

/// For a result of float, half or bfloat16.
void computeLayer(cublasHandle_t handle, Product product, ProductSize size, Scalar<float> alpha,
                  const AnyMatrix &a, const AnyMatrix &b, Scalar<float> beta, const AnyMatrix &c,
                  const AnyMatrix &d) {
  using enum Epilogue::Bias;
  cudaStream_t stream = handle->stream;
  const Epilogue epilogue = epilogueOf(product);
  require((epilogue.bias == None || product.bias) &&
          (!epilogue.hasAuxiliary || (product.auxiliary && product.auxiliaryLead >= size.m)));
  auto typeOf = [&](int32_t type) { return type == kTypeOfResult ? d.type : cudaDataType(type); };
  const AnyMatrix bias({product.bias, 1, 0, product.biasStride}, typeOf(product.biasType));
  const AnyMatrix auxiliary({product.auxiliary, 1, product.auxiliaryLead, product.auxiliaryStride},
                            typeOf(product.auxiliaryType));
  const dim3 extent(size.m, size.n, size.count);

  const Scratch<float> wide(stream, isNarrow(d.type) ? size.m : 0, size.n, size.count);
  const AnyMatrix sums = wide.start ? wide : d;
  if (!isKnownZero(beta) && c.start && c.start != sums.start) convert(stream, extent, c, sums);
  multiplyToFloats(handle, size, alpha, a, b, beta, sums.as<float>());
  if (wide.start || epilogue.bias == Added || epilogue.activation != Activation::None)
    finishLayer(stream, extent, sums.as<const float>(), epilogue.bias == Added ? bias : AnyMatrix(),
                epilogue.activation, epilogue.hasAuxiliary ? auxiliary : AnyMatrix(), d);
  if (epilogue.bias == SumOfResult) sumColumns(stream, extent, d, bias);
  if (epilogue.bias == SumOfA) sumColumns(stream, dim3(size.m, size.k, size.count), a, bias);
  if (epilogue.bias == SumOfB)
    sumColumns(stream, dim3(size.n, size.k, size.count), {b.transposed(), b.type}, bias);
}

/// For factors of 8-bit floats, which come with scales.
void computeScaledLayer(cublasHandle_t handle, Product product, ProductSize size,
                        Scalar<float> alpha, const AnyMatrix &a, const AnyMatrix &b,
                        Scalar<float> beta, const AnyMatrix &c, const AnyMatrix &d) {
  cudaStream_t stream = handle->stream;
  if (product.biasType == kTypeOfResult) product.biasType = isNarrow(c.type) ? c.type : CUDA_R_16BF;
  const Scratch<float> factors(stream, 2), sums(stream, size.m, size.n, size.count);
  if (product.scaleA || product.scaleB) {
    scaleFactor(stream, alpha, product.scaleA, product.scaleB, factors.start);
    alpha = {0, factors.start};
  }
  if (product.scaleC && !isKnownZero(beta)) {
    scaleFactor(stream, beta, product.scaleC, nullptr, factors.start + 1);
    beta = {0, factors.start + 1};
  }
  computeLayer(handle, product, size, alpha, a, b, beta, c, sums);
  scaleResult(stream, dim3(size.m, size.n, size.count), sums, product.scaleD, d, product.largest);
}

/// The two have the same order.
void copyMatrices(cudaStream_t stream, const void *from, const Layout &c, void *to,
                  const Layout &d) {
  const auto size = static_cast<int64_t>(bytesOf(d.type));
  const bool isByRows = d.order == CUBLASLT_ORDER_ROW;
  for (int i = 0; i < d.count; ++i)
    check(cudaMemcpy2DAsync(static_cast<char *>(to) + i * d.stride * size, d.lead * size,
                            static_cast<const char *>(from) + i * c.stride * size, c.lead * size,
                            (isByRows ? d.columns : d.rows) * size, isByRows ? d.rows : d.columns,
                            cudaMemcpyDefault, stream));
}

} // namespace

size_t cublasLtGetVersion() { return CUBLAS_VERSION; }
const char *cublasLtGetStatusName(cublasStatus_t status) { return cublasGetStatusName(status); }
const char *cublasLtGetStatusString(cublasStatus_t status) { return cublasGetStatusString(status); }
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
  return set(product, attribute, value, bytes);
}
cublasStatus_t cublasLtMatmulDescGetAttribute(cublasLtMatmulDesc_t product,
                                              cublasLtMatmulDescAttributes_t attribute, void *value,
                                              size_t bytes, size_t *written) {
  return get(product, attribute, value, bytes, written);
}
cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t layout,
                                                cublasLtMatrixLayoutAttribute_t attribute,
                                                const void *value, size_t bytes) {
  return set(layout, attribute, value, bytes);
}
cublasStatus_t cublasLtMatrixLayoutGetAttribute(cublasLtMatrixLayout_t layout,
                                                cublasLtMatrixLayoutAttribute_t attribute,
                                                void *value, size_t bytes, size_t *written) {
  return get(layout, attribute, value, bytes, written);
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

cublasStatus_t cublasLtMatmul(cublasLtHandle_t light, cublasLtMatmulDesc_t product,
                              const void *alpha, const void *A, cublasLtMatrixLayout_t a,
                              const void *B, cublasLtMatrixLayout_t b, const void *beta,
                              const void *C, cublasLtMatrixLayout_t c, void *D,
                              cublasLtMatrixLayout_t d, const cublasLtMatmulAlgo_t *, void *,
                              size_t, cudaStream_t stream) {
  return guarded([&] {
    const Product &own = deref(product);
    requireSupported(own, deref(a), deref(b), deref(c), deref(d));
    const ProductSize size = sizeOf(own, *a, *b, *d);
    if (isEmpty({size.m, size.n, size.count})) return;
    cublasContext handle{stream, cublasPointerMode_t(own.pointerMode)};
    handle.room = deref(light).room;
    const AnyMatrix left = matrixOf(A, *a, own.transa), right = matrixOf(B, *b, own.transb);
    if (holdsFloats(c->type))
      return (isFp8(a->type) ? computeScaledLayer : computeLayer)(
          &handle, own, size, WideScalar(&handle, alpha, own.scaleType), left, right,
          WideScalar(&handle, beta, own.scaleType), matrixOf(C, *c), matrixOf(D, *d));
    if (C && C != D) copyMatrices(stream, C, *c, D, *d);
    multiplyMixed(&handle, own.compute, size, alpha, left, right, beta, matrixOf(D, *d));
  });
}
