// Runs PTX on edge and random values, and prints a hash of the results for each case. With an
// argument, the program prints every result instead.
//
// A case reads a, b, c (32 bits), A, B, C (64), x, y, z (16) and p, and writes d, D, w or q.
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

constexpr int kThreads = 512;

struct Inputs {
  uint64_t wide[3];
  uint32_t word[3];
  uint16_t small[3];
};

#define RUN_CASE(text)                                                                             \
  asm volatile("{ .reg .b32 a, b, c, d; .reg .b64 A, B, C, D; .reg .b16 x, y, z, w;"               \
               ".reg .pred p, q; mov.b64 A, %3; mov.b64 B, %4; mov.b64 C, %5; mov.b32 a, %6;"      \
               "mov.b32 b, %7; mov.b32 c, %8; mov.b16 x, %9; mov.b16 y, %10; mov.b16 z, %11;"      \
               "and.b32 d, c, 4; setp.ne.u32 p, d, 0; setp.ne.u32 q, 0, 0;"                        \
               "mov.b32 d, 0; mov.b64 D, 0; mov.b16 w, 0;" text ";"                                \
               "@q not.b64 D, D; mov.b64 %0, D; mov.b32 %1, d; mov.b16 %2, w; }"                   \
               : "=l"(wide), "=r"(word), "=h"(small)                                               \
               : "l"(in.wide[0]), "l"(in.wide[1]), "l"(in.wide[2]), "r"(in.word[0]),               \
                 "r"(in.word[1]), "r"(in.word[2]), "h"(in.small[0]), "h"(in.small[1]),             \
                 "h"(in.small[2]));                                                                \
  *out = wide + ((uint64_t)small << 32) + word, out += kThreads;
#define NAME_CASE(text) text,

/// `results` says which NaNs count as equal, since their bits are not portable.
#define RUN_CASES(list, inputs, results)                                                           \
  {                                                                                                \
    auto kernel = [] __device__(Inputs in, uint64_t *out) {                                        \
      uint64_t wide;                                                                               \
      uint32_t word;                                                                               \
      uint16_t small;                                                                              \
      list(RUN_CASE)                                                                               \
    };                                                                                             \
    run(kernel, {list(NAME_CASE)}, inputs, results, argc > 1);                                     \
  }

enum Kind { Integers, Floats, Doubles, Halves, Bfloats };

template <class Cases> __global__ void evaluate(Cases cases, const Inputs *in, uint64_t *out) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  cases(in[thread], out + thread);
}

inline uint64_t nextRandom() {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state ^ (state >> 29);
}

template <class To, class From> To bitsOf(From value) {
  To bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

/// The first 256 threads get every pair of edge values.
inline Inputs inputsOf(int thread, Kind kind) {
  const int64_t integers[16] = {0,  1,   2,  7,   16,        31,        32,        33,
                                64, 261, -1, -13, INT32_MAX, INT32_MIN, INT64_MAX, INT64_MIN};
  const double reals[16] = {0,     -0.0, 1,      -1.5,     0.5,  2.5,   1e-40,        -1e-41,
                            65520, 3e9,  -1e-310, 1.0 / 3, 3e38, -1e300, 1.0 / 0.0, 0.0 / 0.0};
  const uint16_t halves[16] = {0,      0x8000, 1,      0x83FF, 0x0400, 0x3C00, 0xBC01, 0x3800,
                               0x4100, 0x7BFF, 0x7C00, 0xFC00, 0x7E00, 0x7F80, 0x0080, 0xFFFF};
  const int picks[3] = {thread % 16, thread / 16 % 16, (thread * 7 + thread / 16 * 3) % 16};
  Inputs in;
  for (int i = 0; i < 3; i++) {
    const bool isEdge = thread < 256;
    const uint64_t random = nextRandom();
    const double real = isEdge ? reals[picks[i]] : (int64_t)random / double(1ull << (40 + random % 24));
    in.small[i] = isEdge ? halves[picks[i]] : random >> 40;
    in.wide[i] = isEdge ? integers[picks[i]] : i > 0 && thread % 2 ? random % 40 : random;
    in.word[i] = in.wide[i];
    if (kind == Floats) in.wide[i] = bitsOf<uint64_t>(real), in.word[i] = bitsOf<uint32_t>((float)real);
    if (kind == Halves) in.word[i] = in.small[i] << 16 | uint16_t(random >> 20);
    // The sign of a computed NaN depends on the host.
    if (kind == Floats && real != real) in.wide[i] = 0x7FF8ull << 48, in.word[i] = 0x7FC00000;
  }
  return in;
}

inline uint64_t withOneNan(uint64_t bits, Kind kind) {
  if (kind == Floats && (bits & 0x7FFFFFFF) > 0x7F800000) return ~0ull;
  if (kind == Doubles && bits << 1 > 0xFFEull << 52) return ~0ull;
  for (int shift = 0; (kind == Halves || kind == Bfloats) && shift < 48; shift += 16)
    if ((bits >> shift & 0x7FFF) > (kind == Halves ? 0x7C00 : 0x7F80)) bits |= 0xFFFFull << shift;
  return bits;
}

template <class Cases>
void run(Cases cases, std::vector<const char *> names, Kind inputs, Kind results, bool isVerbose) {
  std::vector<Inputs> in;
  for (int thread = 0; thread < kThreads; thread++) in.push_back(inputsOf(thread, inputs));
  std::vector<uint64_t> out(names.size() * kThreads);
  Inputs *deviceIn;
  uint64_t *deviceOut;
  cudaMalloc(&deviceIn, kThreads * sizeof(Inputs));
  cudaMalloc(&deviceOut, out.size() * 8);
  cudaMemcpy(deviceIn, in.data(), kThreads * sizeof(Inputs), cudaMemcpyHostToDevice);
  evaluate<<<kThreads / 64, 64>>>(cases, deviceIn, deviceOut);
  cudaMemcpy(out.data(), deviceOut, out.size() * 8, cudaMemcpyDeviceToHost);
  if (cudaError_t error = cudaGetLastError()) puts(cudaGetErrorName(error));
  for (size_t index = 0; index < names.size(); index++) {
    uint64_t hash = 0;
    for (int thread = 0; thread < kThreads; thread++) {
      const uint64_t result = withOneNan(out[index * kThreads + thread], results);
      hash = ((hash << 7 | hash >> 57) ^ result) * 0x9E3779B97F4A7C15u;
      const Inputs &each = in[thread];
      if (isVerbose)
        printf("%s: %x %x %x, %lx %lx %lx, %x %x %x: %lx\n", names[index], each.word[0],
               each.word[1], each.word[2], each.wide[0], each.wide[1], each.wide[2], each.small[0],
               each.small[1], each.small[2], result);
    }
    if (!isVerbose) printf("%08x %s\n", unsigned(hash >> 32), names[index]);
  }
}
