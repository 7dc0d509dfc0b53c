#pragma once

#include "runtime/cublas/Vectors.h"
#include "runtime/cublas/kernels/Elements.cuh"

namespace cuport::blas {
namespace {


/// Joins `read(i, x[i])` over a vector, and gives `write` of that. A value-initialised State must change
/// nothing when it is joined. One kernel makes both rounds: the second has no vector.
template <class State, class T, class Result, class Read, class Join, class Write>
void reduce(cudaStream_t stream, int n, Matrix<const T> x, Result *result, Read read, Join join, Write write) {
  const int share = partsOf(n, 1024 * 2048) * 2048, blocks = partsOf(n, share);
  const Scratch<State> partial(stream, blocks);
  auto round = [&](unsigned grid, int count, Matrix<const T> terms) {
    launch(
        grid, kMostThreads, stream,
        [=] __device__(Matrix<const T> terms, Matrix<State> partial, Matrix<Result> result) {
          __shared__ State states[kMostThreads];
          State state{};
          const long long first = 1LL * blockIdx.x * share, end = min(first + share, 1LL * count);
          for (long long i = first + threadIdx.x; i < end; i += kMostThreads) state = join(state, terms.start ? read(i, at(terms, i)) : partial.start[i]);
          states[threadIdx.x] = state;
          for (unsigned half = kMostThreads / 2; half > 0; half /= 2) {
            __syncthreads();
            if (threadIdx.x < half) states[threadIdx.x] = join(states[threadIdx.x], states[threadIdx.x + half]);
          }
          if (threadIdx.x == 0 && gridDim.x > 1) partial.start[blockIdx.x] = states[0];
          if (threadIdx.x == 0 && gridDim.x == 1) *result.start = write(states[0]);
        },
        terms, partial.view(), Matrix<Result>{result});
  };
  require(x.start);
  round(blocks, n, x);
  if (blocks > 1) round(1, blocks, {});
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

template <class T> void Vectors<T>::norm(cudaStream_t stream, Norm kind, int n, Matrix<const T> x, R *result) {
  // A sum of magnitudes is kept at a scale of zero, which joining never changes.
  const bool isSum = kind == Norm::SumOfMagnitudes;
  reduce<Squares<R>>(
      stream, n, x, result,
      [=] __device__(long long, T element) {
        const Squares<R> real{fabs(realOf(element)), 1};
        return isSum ? Squares<R>{0, magnitudeOf(element)} : kIsComplex<T> ? joinSquares(real, {fabs(imaginaryOf(element)), 1}) : real;
      },
      [] __device__(Squares<R> a, Squares<R> b) { return joinSquares(a, b); },
      [=] __device__(Squares<R> sum) { return isSum ? sum.squares : sum.scale * sqrt(sum.squares); });
}

template <class T> void Vectors<T>::extreme(cudaStream_t stream, bool isLargest, int n, Matrix<const T> x, int *result) {
  using State = Candidate<R>;
  reduce<State>(
      stream, n, x, result, [] __device__(long long i, T element) { return State{magnitudeOf(element), int(i + 1)}; },
      [=] __device__(State a, State b) {
        if (!a.place || !b.place) return a.place ? a : b;
        if (a.magnitude == b.magnitude) return a.place < b.place ? a : b;
        return (isLargest ? b.magnitude > a.magnitude : b.magnitude < a.magnitude) ? b : a;
      },
      [] __device__(State best) { return best.place; });
}

CUPORT_FOR_NUMBER_TYPES(Vectors)

} // namespace cuport::blas
