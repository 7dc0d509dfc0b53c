// XORWOW (Marsaglia, 2003) and Philox 4x32-10 (Salmon et al., 2011), seeded as cuRAND seeds them.
#pragma once
#pragma GCC system_header

#include "../../vector_types.h"
#include "../device/common.h"
#include "xorwow_jumps.h"

#define CUPORT_SPARE_NORMALS                                                                       \
  int boxmuller_flag, boxmuller_flag_double;                                                       \
  float boxmuller_extra;                                                                           \
  double boxmuller_extra_double;

typedef struct curandStateXORWOW {
  unsigned d, v[5];
  CUPORT_SPARE_NORMALS
} curandStateXORWOW_t, curandState, curandState_t;

typedef struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  unsigned STATE; ///< Which word of `output` comes next.
  CUPORT_SPARE_NORMALS
} curandStatePhilox4_32_10_t;

#undef CUPORT_SPARE_NORMALS

namespace __cuport {

constexpr unsigned kWeylStep = 362437;

struct Xorshift {
  unsigned v0, v1, v2, v3, v4;
};

CUPORT_HOST_DEVICE_FN Xorshift step(Xorshift s) {
  const unsigned t = s.v0 ^ s.v0 >> 2;
  return {s.v1, s.v2, s.v3, s.v4, s.v4 ^ s.v4 << 4 ^ t ^ t << 1};
}

CUPORT_HOST_DEVICE_FN Xorshift load(const unsigned *v) { return {v[0], v[1], v[2], v[3], v[4]}; }

CUPORT_HOST_DEVICE_FN void store(unsigned *v, Xorshift s) {
  v[0] = s.v0, v[1] = s.v1, v[2] = s.v2, v[3] = s.v3, v[4] = s.v4;
}

/// Advances by count * 2^shift steps. A far state is a sum of some of the next 160.
CUPORT_HOST_DEVICE_FN void jump(unsigned *v, unsigned long long count, int shift) {
  Xorshift s = load(v);
  for (; shift == 0 && count % 128 != 0; --count) s = step(s);
  for (int row = shift; count != 0; count >>= 1, ++row) {
    if (count % 2 == 0) continue;
    Xorshift sum = {};
    for (int word = 0; word < 5; ++word) {
      const unsigned terms = kXorwowJumps[row][word];
      for (int bit = 0; bit < 32; ++bit, s = step(s)) {
        const unsigned mask = 0 - (terms >> bit & 1);
        sum = {sum.v0 ^ (s.v0 & mask), sum.v1 ^ (s.v1 & mask), sum.v2 ^ (s.v2 & mask),
               sum.v3 ^ (s.v3 & mask), sum.v4 ^ (s.v4 & mask)};
      }
    }
    s = sum;
  }
  store(v, s);
}

CUPORT_HOST_DEVICE_FN void philoxRound(uint4 &c, uint2 &key) {
  const unsigned long long first = 0xd2511f53ULL * c.x, second = 0xcd9e8d57ULL * c.z;
  c = {unsigned(second >> 32) ^ c.y ^ key.x, unsigned(second), unsigned(first >> 32) ^ c.w ^ key.y,
       unsigned(first)};
  key = {key.x + 0x9e3779b9, key.y + 0xbb67ae85};
}

/// Adds a 128-bit number to the counter, and encrypts that.
CUPORT_HOST_DEVICE_FN void advance(curandStatePhilox4_32_10 &state, unsigned long long low,
                                   unsigned long long high) {
  const unsigned long long sum = low + ((unsigned long long)state.ctr.y << 32 | state.ctr.x);
  high += ((unsigned long long)state.ctr.w << 32 | state.ctr.z) + (sum < low);
  state.ctr = {unsigned(sum), unsigned(sum >> 32), unsigned(high), unsigned(high >> 32)};
  uint4 block = state.ctr;
  uint2 key = state.key;
#pragma unroll
  for (int round = 0; round < 10; ++round) philoxRound(block, key);
  state.output = block;
}

CUPORT_HOST_DEVICE_FN unsigned wordOf(uint4 block, unsigned index) {
  return index == 0 ? block.x : index == 1 ? block.y : index == 2 ? block.z : block.w;
}

} // namespace __cuport

CUPORT_HOST_DEVICE_FN void skipahead(unsigned long long count, curandStateXORWOW *state) {
  __cuport::jump(state->v, count, 0);
  state->d += __cuport::kWeylStep * (unsigned)count;
}

CUPORT_HOST_DEVICE_FN void skipahead_sequence(unsigned long long count, curandStateXORWOW *state) {
  __cuport::jump(state->v, count, 67);
}

CUPORT_HOST_DEVICE_FN void curand_init(unsigned long long seed, unsigned long long subsequence,
                                       unsigned long long offset, curandStateXORWOW *state) {
  const unsigned low = 1099087573 * ((unsigned)seed ^ 0xaad26b49);
  const unsigned high = 2591861531u * ((unsigned)(seed >> 32) ^ 0xf7dcefdd);
  curandStateXORWOW fresh = {
      6615241 + low + high,
      {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}};
  skipahead_sequence(subsequence, &fresh);
  skipahead(offset, &fresh);
  *state = fresh;
}

CUPORT_HOST_DEVICE_FN unsigned curand(curandStateXORWOW *state) {
  __cuport::store(state->v, __cuport::step(__cuport::load(state->v)));
  state->d += __cuport::kWeylStep;
  return state->v[4] + state->d;
}

CUPORT_HOST_DEVICE_FN void skipahead(unsigned long long count, curandStatePhilox4_32_10 *state) {
  const unsigned words = state->STATE + count % 4;
  state->STATE = words % 4;
  __cuport::advance(*state, count / 4 + words / 4, 0);
}

CUPORT_HOST_DEVICE_FN void skipahead_sequence(unsigned long long count,
                                              curandStatePhilox4_32_10 *state) {
  __cuport::advance(*state, 0, count);
}

CUPORT_HOST_DEVICE_FN void curand_init(unsigned long long seed, unsigned long long subsequence,
                                       unsigned long long offset, curandStatePhilox4_32_10 *state) {
  *state = {{}, {}, {(unsigned)seed, (unsigned)(seed >> 32)}, (unsigned)(offset % 4)};
  __cuport::advance(*state, offset / 4, subsequence);
}

CUPORT_HOST_DEVICE_FN unsigned curand(curandStatePhilox4_32_10 *state) {
  const unsigned word = __cuport::wordOf(state->output, state->STATE);
  state->STATE = (state->STATE + 1) % 4;
  if (state->STATE == 0) __cuport::advance(*state, 1, 0);
  return word;
}

CUPORT_HOST_DEVICE_FN uint4 curand4(curandStatePhilox4_32_10 *state) {
  const uint4 a = state->output;
  __cuport::advance(*state, 1, 0);
  const uint4 b = state->output;
  return {__cuport::wordOf({a.x, a.y, a.z, a.w}, state->STATE),
          __cuport::wordOf({a.y, a.z, a.w, b.x}, state->STATE),
          __cuport::wordOf({a.z, a.w, b.x, b.y}, state->STATE),
          __cuport::wordOf({a.w, b.x, b.y, b.z}, state->STATE)};
}

CUPORT_HOST_DEVICE_FN uint4 curand_Philox4x32_10(uint4 counter, uint2 key) {
  curandStatePhilox4_32_10 state = {counter, {}, key};
  __cuport::advance(state, 0, 0);
  return state.output;
}
