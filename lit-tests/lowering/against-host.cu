// Language features whose results the host can compute too: each function runs on both sides.
// RUN: cuport-cc -w %s -o %t
// RUN: CUPORT_FORM=thread with-device pocl3 %t | FileCheck %s
// CHECK-COUNT-13: 96 of 96 equal, cudaSuccess
#include <alloca.h>

#include <cstdint>
#include <cstdio>
#include <cstring>

#define BOTH static __host__ __device__

typedef float Float4 __attribute__((ext_vector_type(4)));
typedef int Int4 __attribute__((vector_size(16)));
typedef unsigned char Byte8 __attribute__((vector_size(8)));
typedef short Short4 __attribute__((vector_size(8)));

BOTH uint64_t mix(uint64_t hash, uint64_t value) { return (hash << 9 | hash >> 55) * 31 + value; }

BOTH uint64_t vectors(uint64_t x) {
  Float4 reals = {1, float(x % 100), 3, -4};
  Int4 whole = {int(x), 2, -3, int(x >> 40)};
  for (unsigned i = 0; i < x % 4; i++) reals = reals.wzxy * 2 + reals;
  whole[x % 4] = reals[x / 4 % 4];
  whole = (whole > 0) & (whole >> 1) | __builtin_convertvector(reals, Int4) << 8;
  const Short4 shorts = (Short4)((Byte8)x + (Byte8)(x >> 3)) / 3;
  return mix(mix((uint64_t)shorts, whole[0] ^ whole[3]), (uint64_t)((__int128)whole >> 40));
}

template <class T> BOTH uint64_t overflows(uint64_t x) {
  const T a = T(x) << x % (8 * sizeof(T)), b = T(x >> x % 61);
  T sum, difference, product;
  const int flags = __builtin_add_overflow(a, b, &sum) + 2 * __builtin_sub_overflow(a, b, &difference) +
                    4 * __builtin_mul_overflow(a, T(b % 5), &product);
  int mixed;
  const bool isTooLarge = __builtin_add_overflow(x % 3 ? x >> 33 : x, int64_t(b % 9), &mixed);
  return mix(mix(mix(flags + 8 * isTooLarge, sum), difference ^ product), mixed);
}

template <int Bits> BOTH uint64_t oddWidths(uint64_t x) {
  typedef unsigned _BitInt(Bits) Odd;
  typedef _BitInt(Bits) Signed;
  const Odd a = Odd(x) * Odd(x >> 7) << x % Bits ^ Odd(x >> 3), b = Odd(x >> x % 50) | Odd(2);
  const Signed s = a, t = b >> 1;
  Odd memory[3] = {a + b, a - b, a / b ^ Odd(s % t)};
  const Odd all = memory[x % 3] ^ Odd(s >> x % Bits) ^ a >> x / 3 % Bits;
  uint64_t hash = (s < t) + 2 * (a < b) + 4 * __builtin_popcountg(a) + 1024 * __builtin_clzg(b);
  hash = mix(hash, __builtin_ctzg(a, Bits) + __builtin_bit_cast(uint64_t, double(s)));
  return mix(mix(hash, all), all >> (Bits - 1) / 2 ^ all >> (Bits - 8));
}

BOTH uint64_t builtinMath(uint64_t x) {
  const float values[] = {0.f, -0.f, 1e-40f, -2.5f, 3.5f, 1e30f, __builtin_inff(), __builtin_nanf("")};
  const float value = values[x % 8];
  int exponent;
  const double fraction = __builtin_frexp(x * 0.375, &exponent);
  uint64_t hash = __builtin_fpclassify(1, 2, 3, 4, 5, value) + 8 * !!__builtin_signbit(value);
  hash = mix(hash, __builtin_lround(x % 99 * 0.5) + __builtin_lrint(x % 99 * 0.5) * 100);
  hash = mix(hash, __builtin_fmod(x % 1000, 7.5) * 2 + __builtin_ldexp(fraction, 20) + exponent);
  return mix(hash, __builtin_bitreverse16(x) + __builtin_rotateleft8(x, x >> 8) + __builtin_bswap16(x));
}

BOTH double withScratch(unsigned length, uint64_t x) {
  double *scratch = (double *)alloca(length * sizeof(double));
  for (unsigned i = 0; i < length; i++) scratch[i] = i + length;
  return scratch[x % length];
}

BOTH uint64_t lengthsAtRunTime(uint64_t x) {
  int *kept = (int *)alloca(4 + x % 16 * 4);
  for (unsigned i = 0; i <= x % 16; i++) kept[i] = i * i;
  uint64_t hash = 0;
  for (unsigned round = 1; round < 80; round++) hash = mix(hash, withScratch(round, x));
  return hash + kept[x % 16];
}

BOTH uint64_t alignedNew(uint64_t x) {
  struct alignas(128) Line {
    uint64_t value = 5;
  };
  Line *one = new Line{x}, *many = new Line[1 + x % 3];
  const uint64_t hash = one->value + many[x % 3].value + (uintptr_t)one % 128 + (uintptr_t)many % 128;
  delete one;
  delete[] many;
  return hash;
}

struct Tree {
  Tree *left = nullptr, *right = nullptr;
  int value;
  __host__ __device__ explicit Tree(int value) : value(value) {}
  __host__ __device__ ~Tree() { delete left, delete right; }
  __host__ __device__ void add(int more) {
    Tree *&child = more < value ? left : right;
    if (child) child->add(more);
    else child = new Tree(more);
  }
  template <class Visitor> __host__ __device__ void visit(Visitor visitor) {
    if (left) left->visit(visitor);
    visitor(value);
    if (right) right->visit(visitor);
  }
};

BOTH uint64_t trees(uint64_t x) {
  Tree tree(50);
  for (int i = 0; i < 8; i++) tree.add(x >> i * 5 & 127);
  uint64_t hash = 0;
  tree.visit([&](int value) { hash = mix(hash, value); });
  return hash;
}

BOTH uint64_t disguisedPointers(uint64_t x) {
  struct Node {
    uintptr_t neighbours;
    int value;
  } first, middle, last;
  first = {(uintptr_t)&middle, 1};
  middle = {(uintptr_t)&first ^ (uintptr_t)&last, int(x)};
  last = {(uintptr_t)&middle, 3};
  uint64_t hash = 0;
  for (Node *before = nullptr, *node = x & 1 ? &first : &last; node;) {
    hash = mix(hash, node->value);
    Node *next = (Node *)(node->neighbours ^ (uintptr_t)before);
    before = node, node = next;
  }
  int *pointer = x & 2 ? &first.value : &last.value, *copy;
  char bytes[9];
  memcpy(bytes + 1, &pointer, 8);
  memcpy(&copy, bytes + 1, 8);
  return hash + *copy;
}

constexpr int kThreads = 96;
__managed__ uint64_t results[kThreads];
BOTH uint64_t inputOf(int thread) { return (thread + 1) * 0x9E3779B97F4A7C15u >> thread % 5 * 12; }

template <uint64_t Function(uint64_t)> __global__ void evaluate() {
  results[threadIdx.x] = Function(inputOf(threadIdx.x));
}

template <uint64_t Function(uint64_t)> void compare(const char *name) {
  evaluate<Function><<<1, kThreads>>>();
  const cudaError_t error = cudaDeviceSynchronize();
  int equal = 0;
  for (int thread = 0; thread < kThreads; thread++) equal += results[thread] == Function(inputOf(thread));
  printf("%s: %d of %d equal, %s\n", name, equal, kThreads, cudaGetErrorName(error));
}
#define COMPARE(function) compare<function>(#function)

int main() {
  COMPARE(vectors);
  COMPARE(overflows<int>);
  COMPARE(overflows<unsigned long>);
  COMPARE(overflows<signed char>);
  COMPARE(overflows<__int128>);
  COMPARE(oddWidths<13>);
  COMPARE(oddWidths<47>);
  COMPARE(oddWidths<100>);
  COMPARE(builtinMath);
  COMPARE(lengthsAtRunTime);
  COMPARE(alignedNew);
  COMPARE(trees);
  COMPARE(disguisedPointers);
}
