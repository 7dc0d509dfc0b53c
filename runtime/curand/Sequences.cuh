// How cuRAND's host API deals a generator's results out to many subsequences.
#pragma once

#include <curand_kernel.h>

namespace cuport::random {

struct Bits {};
template <class Real> struct Uniform {};
template <class Real, bool IsLogarithmic> struct Normal {
  Real mean, deviation;

  __host__ __device__ Real scale(Real x) const {
    return IsLogarithmic ? exp(mean + deviation * x) : mean + deviation * x;
  }
};

template <class Value, int Count> struct Draw {
  static constexpr int kCount = Count;
  Value values[Count];
};

/// Subsequences take turns to make one draw, which is a value, or a pair of normal ones.
struct Xorwow {
  using State = curandStateXORWOW;
  static constexpr unsigned kSubsequences = 4096;
  /// How far a draw moves the generator's offset.
  static constexpr unsigned kStepsPerDraw = 1;

  static __host__ __device__ Draw<unsigned, 1> draw(State *state, Bits) { return {curand(state)}; }
  static __host__ __device__ Draw<float, 1> draw(State *state, Uniform<float>) {
    return {curand_uniform(state)};
  }
  static __host__ __device__ Draw<double, 1> draw(State *state, Uniform<double>) {
    return {curand_uniform_double(state)};
  }
  template <bool IsLogarithmic>
  static __host__ __device__ Draw<float, 2> draw(State *state,
                                                 Normal<float, IsLogarithmic> normal) {
    const float2 n = curand_normal2(state);
    return {normal.scale(n.x), normal.scale(n.y)};
  }
  template <bool IsLogarithmic>
  static __host__ __device__ Draw<double, 2> draw(State *state,
                                                  Normal<double, IsLogarithmic> normal) {
    const double2 n = curand_normal2_double(state);
    return {normal.scale(n.x), normal.scale(n.y)};
  }
};

/// A draw is four values, and a call may start or end inside one.
struct Philox {
  using State = curandStatePhilox4_32_10;
  static constexpr unsigned kSubsequences = 65536;
  static constexpr unsigned kStepsPerDraw = 4;

  static __host__ __device__ Draw<unsigned, 4> draw(State *state, Bits) {
    const uint4 n = curand4(state);
    return {n.x, n.y, n.z, n.w};
  }
  static __host__ __device__ Draw<float, 4> draw(State *state, Uniform<float>) {
    const float4 n = curand_uniform4(state);
    return {n.x, n.y, n.z, n.w};
  }
  static __host__ __device__ Draw<double, 4> draw(State *state, Uniform<double>) {
    const double4 n = curand_uniform4_double(state);
    return {n.x, n.y, n.z, n.w};
  }
  template <bool IsLogarithmic>
  static __host__ __device__ Draw<float, 4> draw(State *state,
                                                 Normal<float, IsLogarithmic> normal) {
    const float4 n = curand_normal4(state);
    return {normal.scale(n.x), normal.scale(n.y), normal.scale(n.z), normal.scale(n.w)};
  }
  template <bool IsLogarithmic>
  static __host__ __device__ Draw<double, 4> draw(State *state,
                                                  Normal<double, IsLogarithmic> normal) {
    const double4 n = curand_normal4_double(state);
    return {normal.scale(n.x), normal.scale(n.y), normal.scale(n.z), normal.scale(n.w)};
  }
};

/// Starts one subsequence, past its share of the draws before `offset`.
template <class Engine> struct Seeding {
  typename Engine::State *states;
  unsigned long long seed, offset;

  __host__ __device__ void operator()(unsigned subsequence) const {
    const unsigned long long draws = offset / Engine::kStepsPerDraw;
    const unsigned long long own =
        draws / Engine::kSubsequences + (subsequence < draws % Engine::kSubsequences);
    curand_init(seed, subsequence, own * Engine::kStepsPerDraw, states + subsequence);
  }
};

/// Writes one subsequence's share of `count` values.
template <class Engine, class Value, class Distribution> struct Filling {
  typename Engine::State *states;
  unsigned long long offset;
  Value *output;
  long long count;
  Distribution distribution;

  __host__ __device__ void operator()(unsigned turn) const {
    const unsigned subsequence = (offset / Engine::kStepsPerDraw + turn) % Engine::kSubsequences;
    typename Engine::State state = states[subsequence];
    constexpr int kCount = decltype(Engine::draw(&state, distribution))::kCount;
    long long first = (long long)turn * kCount - (long long)(offset % Engine::kStepsPerDraw);
    for (; first < count; first += Engine::kSubsequences * kCount) {
      typename Engine::State next = state;
      const auto draw = Engine::draw(&next, distribution);
#pragma unroll
      for (int i = 0; i < kCount; ++i)
        if (first + i >= 0 && first + i < count) output[first + i] = draw.values[i];
      // The next call makes an unfinished draw again.
      if (first + kCount <= count) state = next;
    }
    states[subsequence] = state;
  }
};

} // namespace cuport::random
