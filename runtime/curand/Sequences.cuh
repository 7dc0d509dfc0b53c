// How cuRAND's host API deals a generator's results out to many subsequences.
#pragma once

#include <curand_kernel.h>
#include <type_traits>

namespace cuport::random {

struct Bits {};
template <class Real> struct Uniform {};
template <class Real> struct Normal {
  Real mean, deviation;
  bool isLogarithmic;

  __host__ __device__ Real scale(Real x) const {
    return isLogarithmic ? exp(mean + deviation * x) : mean + deviation * x;
  }
};

template <class Value, int Count> struct Draw {
  static constexpr int kCount = Count;
  Value values[Count];
};

/// Subsequences take turns to make one draw, which is a value, or a pair of normal ones.
template <class Generator> struct Turns {
  using State = Generator;
  /// How far a draw moves the generator's offset.
  static constexpr unsigned kStepsPerDraw = 1;

  static __host__ __device__ Draw<unsigned, 1> draw(State *state, Bits) { return {curand(state)}; }
  static __host__ __device__ Draw<float, 1> draw(State *state, Uniform<float>) {
    return {curand_uniform(state)};
  }
  static __host__ __device__ Draw<double, 1> draw(State *state, Uniform<double>) {
    return {curand_uniform_double(state)};
  }
  static __host__ __device__ Draw<float, 2> draw(State *state,
                                                 Normal<float> normal) {
    const float2 n = curand_normal2(state);
    return {normal.scale(n.x), normal.scale(n.y)};
  }
  static __host__ __device__ Draw<double, 2> draw(State *state,
                                                  Normal<double> normal) {
    const double2 n = curand_normal2_double(state);
    return {normal.scale(n.x), normal.scale(n.y)};
  }
};

using Xorwow = Turns<curandStateXORWOW>;
using Mrg = Turns<curandStateMRG32k3a>;

/// A draw is four values, and a call may start or end inside one.
struct Philox {
  using State = curandStatePhilox4_32_10;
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
  static __host__ __device__ Draw<float, 4> draw(State *state,
                                                 Normal<float> normal) {
    const float4 n = curand_normal4(state);
    return {normal.scale(n.x), normal.scale(n.y), normal.scale(n.z), normal.scale(n.w)};
  }
  static __host__ __device__ Draw<double, 4> draw(State *state,
                                                  Normal<double> normal) {
    const double4 n = curand_normal4_double(state);
    return {normal.scale(n.x), normal.scale(n.y), normal.scale(n.z), normal.scale(n.w)};
  }
};

/// Starts one subsequence, past its share of the draws before `offset`.
template <class Engine> struct Seeding {
  typename Engine::State *states;
  unsigned subsequences;
  unsigned long long seed, offset;

  __host__ __device__ void operator()(unsigned subsequence) const {
    const unsigned long long draws = offset / Engine::kStepsPerDraw;
    const unsigned long long own =
        draws / subsequences + (subsequence < draws % subsequences);
    curand_init(seed, subsequence, own * Engine::kStepsPerDraw, states + subsequence);
  }
};

/// Writes one subsequence's share of `count` values.
template <class Engine, class Value, class Distribution> struct Filling {
  typename Engine::State *states;
  unsigned subsequences;
  unsigned long long offset;
  Value *output;
  long long count;
  Distribution distribution;

  __host__ __device__ void operator()(unsigned turn) const {
    const unsigned subsequence = (offset / Engine::kStepsPerDraw + turn) % subsequences;
    typename Engine::State state = states[subsequence];
    constexpr int kCount = decltype(Engine::draw(&state, distribution))::kCount;
    long long first = (long long)turn * kCount - (long long)(offset % Engine::kStepsPerDraw);
    for (; first < count; first += subsequences * kCount) {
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

/// Writes a run of points in one dimension. The dimensions lie one after another.
template <class Word, class Value, class Distribution> struct QuasiFilling {
  using State = std::conditional_t<sizeof(Word) == 4, curandStateSobol32, curandStateSobol64>;
  static constexpr size_t kRun = 256;

  const Word *directions;
  Word offset;
  Value *output;
  size_t points;
  Distribution distribution;

  __host__ __device__ size_t runs() const { return (points + kRun - 1) / kRun; }

  __host__ __device__ void operator()(unsigned job) const {
    const size_t dimension = job / runs(), first = job % runs() * kRun;
    State state;
    curand_init(directions + dimension * 8 * sizeof(Word), Word(offset + first), &state);
    for (size_t i = first; i < first + kRun && i < points; ++i) output[dimension * points + i] = draw(&state, distribution);
  }

  static __host__ __device__ Word draw(State *state, Bits) { return curand(state); }
  static __host__ __device__ float draw(State *state, Uniform<float>) { return curand_uniform(state); }
  static __host__ __device__ double draw(State *state, Uniform<double>) { return curand_uniform_double(state); }
  template <class Real> static __host__ __device__ Real draw(State *state, Normal<Real> normal) {
    return normal.scale(__cuport::normalBelow<Real>(curand(state)));
  }
};

} // namespace cuport::random
