#include "runtime/cublas/MixedProduct.h"

namespace cuport::blas {

cudaDataType factorTypeOf(cublasComputeType_t compute, cudaDataType a, cudaDataType b,
                          cudaDataType c) {
  auto only = [&](bool holds, cudaDataType type) {
    require(holds && a == b, CUBLAS_STATUS_NOT_SUPPORTED);
    return type;
  };
  switch (compute) {
  case CUBLAS_COMPUTE_16F:
  case CUBLAS_COMPUTE_16F_PEDANTIC: return only(a == CUDA_R_16F && c == a, a);
  case CUBLAS_COMPUTE_32I:
  case CUBLAS_COMPUTE_32I_PEDANTIC: return only(a == CUDA_R_8I && c == CUDA_R_32I, c);
  case CUBLAS_COMPUTE_64F:
  case CUBLAS_COMPUTE_64F_PEDANTIC: return only((a == CUDA_R_64F || a == CUDA_C_64F) && c == a, a);
  default:
    if (a == CUDA_C_32F) return only(c == a, a);
    if (c == CUDA_R_32F) return only(a == c || isNarrow(a) || a == CUDA_R_8I, c);
    return only(isNarrow(a) && c == a, CUDA_R_32F);
  }
}

WideScalar::WideScalar(cublasHandle_t handle, const void *given, cudaDataType type)
    : copy(handle->stream, handle->pointerMode == CUBLAS_POINTER_MODE_DEVICE && isNarrow(type)) {
  require(given);
  if (copy.start) {
    convert(handle->stream, 1, {{given}, type}, copy);
    start = copy.start;
  } else if (type == CUDA_R_16F) {
    value = *static_cast<const __half *>(given);
  } else if (type == CUDA_R_16BF) {
    value = *static_cast<const __nv_bfloat16 *>(given);
  } else {
    static_cast<Scalar &>(*this) = scalar(handle, static_cast<const float *>(given));
  }
}

namespace {

/// A matrix as floats, which is a copy unless it holds floats.
class Widened : public Matrix<const float> {
public:
  Widened(cudaStream_t stream, dim3 size, const AnyMatrix &given)
      : Matrix(given.as<const float>()),
        copy(stream, given.type == CUDA_R_32F ? 0 : size.x, size.y, size.z) {
    if (!copy.start) return;
    static_cast<Matrix &>(*this) = copy.view();
    if (given.rowStep == 1) {
      convert(stream, size, given, copy);
    } else {
      // The copy is made in the order of the original's memory.
      rowStep = size.y, columnStep = 1;
      convert(stream, dim3(size.y, size.x, size.z), {given.transposed(), given.type},
              {transposed().as<const void>(), CUDA_R_32F});
    }
  }

private:
  Scratch<float> copy;
};

/// Floats hold the sums of up to 1,024 products of bytes exactly.
void multiplyBytes(cublasHandle_t handle, ProductSize size, Scalar<int> alpha, const AnyMatrix &a,
                   const AnyMatrix &b, Scalar<int> beta, Matrix<int> c) {
  constexpr int kExactTerms = 1024;
  cudaStream_t stream = handle->stream;
  const Widened left(stream, dim3(size.m, size.k, size.count), a);
  const Widened right(stream, dim3(size.k, size.n, size.count), b);
  const Scratch<float> sums(stream, size.m, size.n, size.count);
  for (int first = 0; first == 0 || first < size.k; first += kExactTerms, beta = {1}) {
    multiply<float>(handle, {size.m, size.n, std::min(size.k - first, kExactTerms), size.count},
                    {1}, left.from(0, first), right.from(first, 0), {0}, sums);
    addIntegers(stream, dim3(size.m, size.n, size.count), alpha, sums, beta, c);
  }
}

} // namespace

void multiplyToFloats(cublasHandle_t handle, ProductSize size, Scalar<float> alpha,
                      const AnyMatrix &a, const AnyMatrix &b, Scalar<float> beta, Matrix<float> c) {
  multiply<float>(handle, size, alpha, Widened(handle->stream, dim3(size.m, size.k, size.count), a),
                  Widened(handle->stream, dim3(size.k, size.n, size.count), b), beta, c);
}

void multiplyMixed(cublasHandle_t handle, cublasComputeType_t compute, ProductSize size,
                   const void *alpha, const AnyMatrix &a, const AnyMatrix &b, const void *beta,
                   const AnyMatrix &c) {
  const cudaDataType factors = factorTypeOf(compute, a.type, b.type, c.type);
  if (isEmpty({size.m, size.n, size.count, size.k + 1})) return;
  auto typed = [&]<class T>() {
    multiply(handle, size, scalar(handle, static_cast<const T *>(alpha)), a.as<const T>(),
             b.as<const T>(), scalar(handle, static_cast<const T *>(beta)), c.as<T>());
  };
  if (factors == CUDA_R_32I)
    return multiplyBytes(handle, size, scalar(handle, static_cast<const int *>(alpha)), a, b,
                         scalar(handle, static_cast<const int *>(beta)), c.as<int>());
  if (factors == CUDA_R_64F) return typed.operator()<double>();
  if (factors == CUDA_C_32F) return typed.operator()<cuComplex>();
  if (factors == CUDA_C_64F) return typed.operator()<cuDoubleComplex>();

  const WideScalar first(handle, alpha, factors), second(handle, beta, factors);
  if (c.type == CUDA_R_32F)
    return multiplyToFloats(handle, size, first, a, b, second, c.as<float>());
  const dim3 extent(size.m, size.n, size.count);
  const Scratch<float> wide(handle->stream, size.m, size.n, size.count);
  if (!isKnownZero<float>(second)) convert(handle->stream, extent, c, wide);
  multiplyToFloats(handle, size, first, a, b, second, wide);
  convert(handle->stream, extent, wide, c);
}

} // namespace cuport::blas
