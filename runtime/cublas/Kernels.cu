#include "runtime/cublas/Kernels.h"
#include "runtime/libraries/Elementwise.cuh"

namespace cuport::blas {
namespace {

using libraries::forEach;

template <class T> __device__ T valueOf(Scalar<T> scalar) { return scalar.onDevice ? *scalar.onDevice : scalar.value; }
template <class T> __device__ T &at(Strided<T> vector, long long i) { return vector.start[i * vector.step]; }
template <class T> __device__ T &at(Matrix<T> matrix, long long i, long long j) {
  return matrix.start[i * matrix.rowStep + j * matrix.columnStep];
}

template <class T> __device__ Real<T> realOf(T value) {
  if constexpr (kIsComplex<T>) return value.x; else return value;
}
template <class T> __device__ Real<T> imaginaryOf(T value) {
  if constexpr (kIsComplex<T>) return value.y; else return 0;
}
template <class T> __device__ bool isZero(T value) { return realOf(value) == 0 && imaginaryOf(value) == 0; }
template <class T> __device__ T plus(T a, T b) {
  if constexpr (kIsComplex<T>) return {a.x + b.x, a.y + b.y}; else return a + b;
}
template <class Factor, class T> __device__ T times(Factor a, T b) {
  if constexpr (kIsComplex<Factor>) return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
  else if constexpr (kIsComplex<T>) return {a * b.x, a * b.y};
  else return a * b;
}

template <class T> __device__ T term(T factor, Matrix<const T> matrix, size_t i, size_t j) {
  if (isZero(factor)) return {};
  T value = at(matrix, i, j);
  if constexpr (kIsComplex<T>) value.y = matrix.isConjugated ? -value.y : value.y;
  return times(factor, value);
}

constexpr int kThreads = 256;

template <class State, class Read, class Join, class Write>
__global__ void fold(int n, Read read, Join join, Write write) {
  __shared__ State states[kThreads];
  State state{};
  for (long long i = blockIdx.x * kThreads + threadIdx.x; i < n; i += gridDim.x * kThreads) state = join(state, read(i));
  states[threadIdx.x] = state;
  for (int half = kThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) states[threadIdx.x] = join(states[threadIdx.x], states[threadIdx.x + half]);
  }
  if (threadIdx.x == 0) write(states[0]);
}

/// A value-initialised State must change nothing when it is joined.
template <class State, class Read, class Join, class Write>
void reduce(cudaStream_t stream, int n, Read read, Join join, Write write) {
  const int blocks = std::min(n / (4 * kThreads) + 1, 1024);
  const Temporary<State> memory(blocks, stream);
  State *partial = memory.get();
  auto launch = [&](int grid, int count, auto from, auto to) {
    void *arguments[] = {&count, &from, &join, &to};
    check(cudaLaunchKernel(fold<State, decltype(from), Join, decltype(to)>, grid, kThreads, arguments, 0, stream));
  };
  launch(blocks, n, read, [=] __device__(State state) { partial[blockIdx.x] = state; });
  launch(1, blocks, [=] __device__(long long i) { return partial[i]; }, write);
}

/// The sum of squares is `squares * scale * scale`.
template <class R> struct Squares {
  R scale, squares;
};

template <class R> __device__ Squares<R> joinSquares(Squares<R> a, Squares<R> b) {
  const R scale = max(a.scale, b.scale);
  auto share = [&](Squares<R> part) {
    const R ratio = part.scale == scale ? 1 : part.scale / scale;
    return part.squares * ratio * ratio;
  };
  // A NaN among the scales, which `max` drops, stays in the sum.
  return {scale, share(a) + share(b)};
}

template <class R> struct Candidate {
  R magnitude;
  int place;
};

} // namespace

template <class T> void Kernels<T>::copy(cudaStream_t stream, int n, Strided<const T> from, Strided<T> to) {
  forEach(n, 1, stream, [=] __device__(size_t i, size_t) { at(to, i) = at(from, i); });
}

template <class T>
void Kernels<T>::add(cudaStream_t stream, int m, int n, Scalar<T> alpha, Matrix<const T> a, Scalar<T> beta,
                     Matrix<const T> b, Matrix<T> c) {
  forEach(m, n, stream, [=] __device__(size_t i, size_t j) {
    at(c, i, j) = plus(term(valueOf(alpha), a, i, j), term(valueOf(beta), b, i, j));
  });
}

template <class T>
template <class Factor>
void Kernels<T>::scale(cudaStream_t stream, int m, int n, Scalar<Factor> factor, Matrix<T> c, Part part, bool onlyIfZero) {
  forEach(m, n, stream, [=] __device__(size_t i, size_t j) {
    if ((part == Part::Lower && i < j) || (part == Part::Upper && i > j)) return;
    if (isZero(valueOf(factor)))
      at(c, i, j) = T{};
    else if (!onlyIfZero)
      at(c, i, j) = times(valueOf(factor), at(c, i, j));
  });
}

template <class T>
void Kernels<T>::rotate(cudaStream_t stream, int n, Strided<T> x, Strided<T> y, Scalar<Real<T>> c, Scalar<Real<T>> s) {
  forEach(n, 1, stream, [=] __device__(size_t i, size_t) {
    const T first = at(x, i), second = at(y, i);
    at(x, i) = plus(times(valueOf(c), first), times(valueOf(s), second));
    at(y, i) = plus(times(valueOf(c), second), times(-valueOf(s), first));
  });
}

template <class T> void Kernels<T>::norm(cudaStream_t stream, Norm kind, int n, Strided<const T> x, Real<T> *result) {
  using R = Real<T>;
  if (kind == Norm::SumOfMagnitudes)
    return reduce<R>(
        stream, n, [=] __device__(long long i) { return abs(realOf(at(x, i))) + abs(imaginaryOf(at(x, i))); },
        [] __device__(R a, R b) { return a + b; }, [=] __device__(R sum) { *result = sum; });
  reduce<Squares<R>>(
      stream, n,
      [=] __device__(long long i) { return joinSquares<R>({abs(realOf(at(x, i))), 1}, {abs(imaginaryOf(at(x, i))), 1}); },
      [] __device__(Squares<R> a, Squares<R> b) { return joinSquares(a, b); },
      [=] __device__(Squares<R> sum) { *result = sum.scale * sqrt(sum.squares); });
}

template <class T> void Kernels<T>::extreme(cudaStream_t stream, bool isLargest, int n, Strided<const T> x, int *result) {
  using State = Candidate<Real<T>>;
  reduce<State>(
      stream, n,
      [=] __device__(long long i) { return State{abs(realOf(at(x, i))) + abs(imaginaryOf(at(x, i))), int(i + 1)}; },
      [=] __device__(State a, State b) {
        if (!a.place || !b.place) return a.place ? a : b;
        if (a.magnitude == b.magnitude) return a.place < b.place ? a : b;
        return (isLargest ? b.magnitude > a.magnitude : b.magnitude < a.magnitude) ? b : a;
      },
      [=] __device__(State best) { *result = best.place; });
}

void convert(cudaStream_t stream, int m, int n, const void *from, cudaDataType fromType, long long fromLead, void *to,
             cudaDataType toType, long long toLead) {
  forEach(m, n, stream, [=] __device__(size_t i, size_t j) {
    const size_t source = i + j * fromLead, target = i + j * toLead;
    const float value = fromType == CUDA_R_16F    ? __half2float(static_cast<const __half *>(from)[source])
                        : fromType == CUDA_R_16BF ? __bfloat162float(static_cast<const __nv_bfloat16 *>(from)[source])
                                                  : static_cast<const float *>(from)[source];
    if (toType == CUDA_R_16F)
      static_cast<__half *>(to)[target] = __float2half(value);
    else if (toType == CUDA_R_16BF)
      static_cast<__nv_bfloat16 *>(to)[target] = __float2bfloat16(value);
    else
      static_cast<float *>(to)[target] = value;
  });
}

void finishLayer(cudaStream_t stream, int m, int n, Matrix<float> d, const float *bias, Activation activation) {
  forEach(m, n, stream, [=] __device__(size_t i, size_t j) {
    float value = at(d, i, j) + (bias ? bias[i] : 0);
    if (activation == Activation::Relu) value = fmaxf(value, 0);
    // cuBLASLt documents this approximation.
    if (activation == Activation::Gelu)
      value = 0.5f * value * (1 + tanhf(0.7978845608f * (value + 0.044715f * value * value * value)));
    at(d, i, j) = value;
  });
}

#define SCALE(T, Factor) \
  template void Kernels<T>::scale(cudaStream_t, int, int, Scalar<Factor>, Matrix<T>, Part, bool);
#define KERNELS(T) \
  template struct Kernels<T>; \
  SCALE(T, T)
KERNELS(float)
KERNELS(double)
KERNELS(cuComplex)
KERNELS(cuDoubleComplex)
SCALE(cuComplex, float)
SCALE(cuDoubleComplex, double)

} // namespace cuport::blas
