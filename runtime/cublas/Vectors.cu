#include "runtime/cublas/Vectors.h"
#include "runtime/cublas/Elements.cuh"
#include "runtime/cublas/Processor.h"

namespace cuport::blas {
namespace {

using libraries::kMostThreads;

/// Each block joins `share` neighbouring terms, and calls `write(state, results)`.
template <class State, class Read, class Join, class Write, class Result, class... Views>
void fold(cudaStream_t stream, int n, int share, Read read, Join join, Write write, Matrix<Result> results, Views... views) {
  // A CPU runs a block's warps in turn, and only one alone reads memory in order.
  launch(
      partsOf(n, share), processor().isCpu ? 32 : kMostThreads, stream,
      [=] __device__(Matrix<Result> results, Views... own) {
        __shared__ State states[kMostThreads];
        State state{};
        const long long first = 1LL * blockIdx.x * share, end = min(first + share, 1LL * n);
        for (long long i = first + threadIdx.x; i < end; i += blockDim.x) state = join(state, read(i, own...));
        states[threadIdx.x] = state;
        for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
          __syncthreads();
          if (threadIdx.x < half) states[threadIdx.x] = join(states[threadIdx.x], states[threadIdx.x + half]);
        }
        if (threadIdx.x == 0) results.start[blockIdx.x] = write(states[0]);
      },
      results, views...);
}

/// A value-initialised State must change nothing when it is joined.
template <class State, class Read, class Join, class Write, class Result, class... Views>
void reduce(cudaStream_t stream, int n, Read read, Join join, Write write, Result *result, Views... views) {
  const int share = partsOf(n, 1024 * 2048) * 2048, blocks = partsOf(n, share);
  const Scratch<State> partial(stream, blocks);
  fold<State>(stream, n, share, read, join, [] __device__(State state) { return state; }, partial.view(), views...);
  fold<State>(stream, blocks, blocks, [] __device__(long long i, Matrix<State> states) { return states.start[i]; }, join, write,
              Matrix<Result>{result}, partial.view());
}

/// The sum of squares is `squares * scale * scale`.
template <class R> struct Squares {
  R scale, squares;
};

template <class R> __device__ Squares<R> joinSquares(Squares<R> a, Squares<R> b) {
  // A NaN among the scales passes to the sum through the ratio.
  const Squares<R> large = a.scale < b.scale ? b : a, small = a.scale < b.scale ? a : b;
  const R ratio = small.scale == large.scale ? 1 : small.scale / large.scale;
  return {large.scale, large.squares + small.squares * ratio * ratio};
}

template <class R> struct Candidate {
  R magnitude;
  int place;
};

} // namespace

template <class T> void Vectors<T>::axpy(cudaStream_t stream, int n, Scalar<T> alpha, Matrix<const T> x, Matrix<T> y) {
  forEach(
      n, stream,
      [] __device__(size_t i, unsigned, unsigned, Scalar<T> alpha, Matrix<const T> x, Matrix<T> y) {
        if (!isZero(valueOf(alpha))) at(y, i) = multiplyAdd(valueOf(alpha), at(x, i), at(y, i));
      },
      alpha, x, y);
}

template <class T> void Vectors<T>::swap(cudaStream_t stream, int n, Matrix<T> x, Matrix<T> y) {
  forEach(
      n, stream,
      [] __device__(size_t i, unsigned, unsigned, Matrix<T> x, Matrix<T> y) {
        const T first = at(x, i);
        at(x, i) = at(y, i);
        at(y, i) = first;
      },
      x, y);
}

template <class T> void Vectors<T>::scale(cudaStream_t stream, unsigned n, Scalar<T> alpha, Matrix<T> x) {
  forEach(n, stream, [] __device__(size_t i, unsigned, unsigned, Scalar<T> alpha, Matrix<T> x) { at(x, i) = valueOf(alpha) * at(x, i); }, alpha, x);
}

template <class T> void Vectors<T>::rotate(cudaStream_t stream, int n, Matrix<T> x, Matrix<T> y, Scalar<R> c, Scalar<T> s) {
  forEach(
      n, stream,
      [] __device__(size_t i, unsigned, unsigned, Matrix<T> x, Matrix<T> y, Scalar<R> c, Scalar<T> s) {
        const T first = at(x, i), second = at(y, i);
        at(x, i) = valueOf(c) * first + valueOf(s) * second;
        at(y, i) = valueOf(c) * second - conjugateIf(true, valueOf(s)) * first;
      },
      x, y, c, s);
}

template <class T> void Vectors<T>::dot(cudaStream_t stream, int n, Matrix<const T> x, Matrix<const T> y, T *result) {
  reduce<T>(
      stream, n, [] __device__(long long i, Matrix<const T> x, Matrix<const T> y) { return read(x, i) * read(y, i); },
      [] __device__(T a, T b) { return a + b; }, [] __device__(T sum) { return sum; }, result, x, y);
}

template <class T> void Vectors<T>::norm(cudaStream_t stream, Norm kind, int n, Matrix<const T> x, R *result) {
  if (kind == Norm::SumOfMagnitudes)
    return reduce<R>(
        stream, n, [] __device__(long long i, Matrix<const T> x) { return magnitudeOf(at(x, i)); }, [] __device__(R a, R b) { return a + b; },
        [] __device__(R sum) { return sum; }, result, x);
  reduce<Squares<R>>(
      stream, n,
      [] __device__(long long i, Matrix<const T> x) {
        const Squares<R> real{fabs(realOf(at(x, i))), 1};
        return kIsComplex<T> ? joinSquares(real, {fabs(imaginaryOf(at(x, i))), 1}) : real;
      },
      [] __device__(Squares<R> a, Squares<R> b) { return joinSquares(a, b); },
      [] __device__(Squares<R> sum) { return sum.scale * sqrt(sum.squares); }, result, x);
}

template <class T> void Vectors<T>::extreme(cudaStream_t stream, bool isLargest, int n, Matrix<const T> x, int *result) {
  using State = Candidate<R>;
  reduce<State>(
      stream, n, [] __device__(long long i, Matrix<const T> x) { return State{magnitudeOf(at(x, i)), int(i + 1)}; },
      [=] __device__(State a, State b) {
        if (!a.place || !b.place) return a.place ? a : b;
        if (a.magnitude == b.magnitude) return a.place < b.place ? a : b;
        return (isLargest ? b.magnitude > a.magnitude : b.magnitude < a.magnitude) ? b : a;
      },
      [] __device__(State best) { return best.place; }, result, x);
}

CUPORT_FOR_NUMBER_TYPES(Vectors)

} // namespace cuport::blas
