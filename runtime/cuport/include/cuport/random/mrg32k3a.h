// MRG32k3a (L'Ecuyer, 1999), seeded as cuRAND seeds it.
#pragma once
#pragma GCC system_header

#include "../device/common.h"

typedef struct curandStateMRG32k3a {
  unsigned s1[3], s2[3];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStateMRG32k3a_t;

namespace __cuport {

constexpr unsigned kFirstModulus = 4294967087, kSecondModulus = 4294944443;

/// What some number of steps does to one of the two recurrences, row by row.
struct Leap {
  unsigned elements[9];
};

template <unsigned Modulus>
CUPORT_HOST_DEVICE_FN unsigned sumOfProducts(const unsigned *row, const unsigned *column,
                                             int step) {
  unsigned long long sum = 0;
  for (int k = 0; k < 3; ++k) sum = (sum + 1ULL * row[k] * column[k * step]) % Modulus;
  return unsigned(sum);
}

template <unsigned Modulus>
CUPORT_HOST_DEVICE_FN void leap(unsigned *state, Leap by, unsigned long long times) {
  for (; times != 0; times >>= 1) {
    const unsigned old[3] = {state[0], state[1], state[2]};
    for (int i = 0; i < 3 && times % 2; ++i)
      state[i] = sumOfProducts<Modulus>(by.elements + 3 * i, old, 1);
    const Leap once = by;
    for (int i = 0; i < 9; ++i)
      by.elements[i] = sumOfProducts<Modulus>(once.elements + i / 3 * 3, once.elements + i % 3, 3);
  }
}

/// From 1 to the first modulus.
CUPORT_HOST_DEVICE_FN unsigned next(curandStateMRG32k3a *state) {
  unsigned *a = state->s1, *b = state->s2;
  const unsigned first = (1403580ULL * a[1] + 810728ULL * (kFirstModulus - a[0])) % kFirstModulus;
  const unsigned second =
      (527612ULL * b[2] + 1370589ULL * (kSecondModulus - b[0])) % kSecondModulus;
  a[0] = a[1], a[1] = a[2], a[2] = first;
  b[0] = b[1], b[1] = b[2], b[2] = second;
  return first - second + (first <= second ? kFirstModulus : 0);
}

} // namespace __cuport

CUPORT_HOST_DEVICE_FN void skipahead(unsigned long long count, curandStateMRG32k3a *state) {
  using namespace __cuport;
  leap<kFirstModulus>(state->s1, {{0, 1, 0, 0, 0, 1, kFirstModulus - 810728, 1403580, 0}}, count);
  leap<kSecondModulus>(state->s2, {{0, 1, 0, 0, 0, 1, kSecondModulus - 1370589, 0, 527612}}, count);
}

/// A subsequence has 2^76 steps.
CUPORT_HOST_DEVICE_FN void skipahead_subsequence(unsigned long long count,
                                                 curandStateMRG32k3a *state) {
  using namespace __cuport;
  leap<kFirstModulus>(state->s1,
                      {{82758667, 1871391091, 4127413238, 3672831523, 69195019, 1871391091,
                        3672091415, 3528743235, 69195019}},
                      count);
  leap<kSecondModulus>(state->s2,
                       {{1511326704, 3759209742, 1610795712, 4292754251, 1511326704, 3889917532,
                         3859662829, 4292754251, 3708466080}},
                       count);
}

/// A sequence has 2^127 steps.
CUPORT_HOST_DEVICE_FN void skipahead_sequence(unsigned long long count,
                                              curandStateMRG32k3a *state) {
  using namespace __cuport;
  leap<kFirstModulus>(state->s1,
                      {{2427906178, 3580155704, 949770784, 226153695, 1230515664, 3580155704,
                        1988835001, 986791581, 1230515664}},
                      count);
  leap<kSecondModulus>(state->s2,
                       {{1464411153, 277697599, 1610723613, 32183930, 1464411153, 1022607788,
                         2824425944, 32183930, 2093834863}},
                       count);
}

CUPORT_HOST_DEVICE_FN void curand_init(unsigned long long seed, unsigned long long subsequence,
                                       unsigned long long offset, curandStateMRG32k3a *state) {
  using namespace __cuport;
  const unsigned long long low = 12345ULL * (seed ? unsigned(seed) ^ 0x55555555 : 1);
  const unsigned long long high = 12345ULL * (seed ? unsigned(seed >> 32) ^ 0xaaaaaaaa : 1);
  const unsigned a = low % kFirstModulus, b = high % kSecondModulus;
  curandStateMRG32k3a fresh = {{a, unsigned(high % kFirstModulus), a},
                               {b, unsigned(low % kSecondModulus), b}};
  skipahead_subsequence(subsequence, &fresh);
  skipahead(offset, &fresh);
  *state = fresh;
}

/// Stretched to the range of 32 bits.
CUPORT_HOST_DEVICE_FN unsigned curand(curandStateMRG32k3a *state) {
  return unsigned(__cuport::next(state) * 1.000000048662);
}
