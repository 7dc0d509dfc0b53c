// One dimension of Sobol's quasirandom sequence, in Gray-code order (Antonov and Saleev, 1979).
#pragma once
#pragma GCC system_header

#include "../device/common.h"

namespace __cuport {

template <class Word> struct Sobol {
  /// The next point's number and value, and the value at the start.
  Word i, x, c;
  Word direction_vectors[8 * sizeof(Word)];

  __host__ __device__ void skip(Word count) {
    i += count;
    x = c;
    for (unsigned bit = 0; bit < 8 * sizeof(Word); ++bit)
      if ((i ^ i >> 1) >> bit & 1) x ^= direction_vectors[bit];
  }

  __host__ __device__ void start(const Word *directions, Word scramble, Word offset) {
    for (unsigned bit = 0; bit < 8 * sizeof(Word); ++bit) direction_vectors[bit] = directions[bit];
    i = 0, c = scramble;
    skip(offset);
  }

  __host__ __device__ Word next() {
    const Word value = x;
    x ^= direction_vectors[__builtin_ctzll(Word(~i) | 1ULL << (8 * sizeof(Word) - 1))];
    ++i;
    return value;
  }
};

} // namespace __cuport

#define CUPORT_SOBOL(bits, Word)                                                                   \
  typedef struct curandStateSobol##bits : __cuport::Sobol<Word> {                                  \
  } curandStateSobol##bits##_t;                                                                    \
  typedef struct curandStateScrambledSobol##bits : __cuport::Sobol<Word> {                         \
  } curandStateScrambledSobol##bits##_t;                                                           \
  CUPORT_HOST_DEVICE_FN void curand_init(const Word *directions, Word offset,                      \
                                         curandStateSobol##bits *state) {                          \
    state->start(directions, 0, offset);                                                           \
  }                                                                                                \
  CUPORT_HOST_DEVICE_FN void curand_init(const Word *directions, Word scramble, Word offset,       \
                                         curandStateScrambledSobol##bits *state) {                 \
    state->start(directions, scramble, offset);                                                    \
  }                                                                                                \
  CUPORT_HOST_DEVICE_FN void skipahead(Word count, __cuport::Sobol<Word> *state) {                 \
    state->skip(count);                                                                            \
  }                                                                                                \
  CUPORT_HOST_DEVICE_FN Word curand(__cuport::Sobol<Word> *state) { return state->next(); }
CUPORT_SOBOL(32, unsigned)
CUPORT_SOBOL(64, unsigned long long)
#undef CUPORT_SOBOL
