// Runs the kept text on the cases where putting the source's form back could change its meaning.
// The host's compiler gives the expected values.
// RUN: cuport-cc --kept-source -w %s -o %t
// RUN: %each-device 'env CUPORT_FORM=thread CUPORT_LOG=1 %t 2>&1 | FileCheck %s'
// RUN: cuport-translate -q -w %s | FileCheck %s --check-prefix=KEPT

// CHECK: launch run{{.*}} as 'thread'
// CHECK: 0 of 2048 differ
// KEPT: void swapped(
// KEPT: void ordered(
// KEPT: void lazy(
// KEPT: void jumps(
// KEPT: void conversions(
// KEPT: void structs(
// KEPT: void punned(

#include <cstdio>
#include <cstring>

#define BOTH __host__ __device__

constexpr int kThreads = 32, kWords = 64;

BOTH void swapped(int *out, int n) {
  int a = n, b = 1, c = 2, last;
  for (int i = 0; i < n; i++) {
    int t = a;
    a = b, b = c, c = t + i;
    last = a;
  }
  int copy = a, k = 3;
  a += 5;
  out[0] = copy * 100 + a, out[1] = b - c, out[2] = n ? last : 0;
  out[k++] = n--;
  out[k++] = n;
  out[k] = k;
}

BOTH int bump(int &x) { return x += 3; }
BOTH int peek(const int *x) { return *x; }

BOTH void ordered(int *out, int n) {
  int own = n, array[3] = {1, 2, 3};
  int before = own, seen = peek(&own);
  int after = bump(own);
  out[0] = before + seen * 10 + after * 100 + own * 1000;
  out[1] = n;
  auto old = [](int value, int &place) { return place = 9, value; };
  out[2] = old(out[1], out[1]) + old(array[n % 3], array[n % 3]);
  out[3] = old(n > 3 ? array[1] : peek(out + 1), array[1]);
  if (bump(out[4]) > 0) {}
  out[5] = n % 2 && bump(out[4]) > 4;
  while (bump(own) < 20) out[6]++;
}

BOTH void lazy(int *out, int n, const int *nothing) {
  out[0] = n ? 100 / n : -1;
  out[1] = nothing && *nothing > 3;
  out[2] = !(n < 4 || 64 % n) ? (nothing ? nothing[n] : out[0]) : out[1];
  bool flag = !!(n & 6);
  out[3] = flag + !n;
}

BOTH void jumps(int *out, int n) {
  auto search = [&](int key) {
    for (int i = 0; i < 6; i++) {
      for (int j = 0; j < i; j++) switch ((i + j + n) % 5) {
        case 0: continue;
        case 1:
          if (i * j == key) return i;
        case 2: out[0] += j; break;
        case 3: out[1]++;
        default: out[2] += i;
        }
      out[3]++;
    }
    return -1;
  };
  for (int key = 0; key < 7; key++) {
    if (search(key) < 0) continue;
    out[4] += key;
  }
  int k = 0, carried[2];
  do {
    if (k == 0) carried[n & 1] = n;
    if ((k + n) % 3 == 0) continue;
    out[5] += carried[n & 1]++;
  } while (++k < 5);
}

BOTH int narrow(signed char c, unsigned short s, bool b) { return c + s + b; }

BOTH void conversions(int *out, int n) {
  unsigned char byte = 250 + n;
  short half = -1000 * n;
  unsigned word = 5 - n;
  long wide = half;
  byte += 200, half >>= 1;
  out[0] = byte, out[1] = half < word, out[2] = wide < word;
  out[3] = (unsigned long)half / 3 >> 20, out[4] = word / 7 + (n - 9) / 2;
  out[5] = narrow(n * 20, half, n & 4), out[6] = (float)word / half > -1e3;
  out[7] = (long)(unsigned)half >> 8, out[8] = (n & 1 ? byte : half) * 3;
  out[9] = (double)n / 4 * 8 + (unsigned short)half * (unsigned)byte % 11;
}

struct Pair {
  int a, b;
};
struct Padded {
  char tag;
  Pair pair;
};

BOTH Pair flipped(Pair p) { return {p.b, p.a}; }
BOTH Pair shifted(Pair p, Pair &other) {
  other.a += 7, p.b++;
  if (p.a & 1) return other;
  return p;
}

BOTH void structs(int *out, int n) {
  Pair *pairs = (Pair *)out, p = {n, 2 * n + 1};
  p = {p.b, p.a};
  pairs[0] = p;
  pairs[0] = Pair{pairs[0].b, pairs[0].a};
  pairs[1] = flipped(pairs[0]);
  pairs[1] = shifted(pairs[1], pairs[1]);
  Pair q = p;
  p.a = 0;
  pairs[2] = shifted(q, q), pairs[3] = q, pairs[4] = flipped(flipped(p));
  Padded padded = {1, q}, copy = padded;
  padded.pair.b = 5;
  pairs[5] = copy.pair, pairs[6] = padded.pair;
}

BOTH int writeThenRead(float *real, int *bits) {
  *bits = 1;
  *real = 2;
  int seen;
  memcpy(&seen, bits, sizeof seen);
  return seen;
}

BOTH void punned(int *out, int n) {
  out[1] = writeThenRead((float *)out, out);
  union {
    float real;
    int bits;
    char bytes[4];
  } both;
  both.real = n;
  both.bytes[n & 1] = 1;
  out[2] = both.bits;
}

#define ALL_ONES 0xffff
#define ODD 16777217
constexpr unsigned char kByte = -1;

// A name stands for a number only where no conversion has changed that.
BOTH void named(int *out, int n) {
  out[0] = n - 9 < (short)ALL_ONES;
  out[1] = n + kByte;
  out[2] = n + -8 / 0x2u;
  out[3] = (n + 1.0) * (float)ODD - (n + 1.0) * (1.0f * ODD) + (n + 0.5) * ODD;
}

BOTH void all(int *out, int n, const int *nothing) {
  swapped(out, n), ordered(out + 8, n), lazy(out + 16, n, nothing), jumps(out + 20, n);
  conversions(out + 28, n), structs(out + 40, n), punned(out + 56, n), named(out + 60, n);
}

__global__ void run(int *out, const int *nothing) {
  all(out + threadIdx.x * kWords, threadIdx.x, nothing);
}

int main() {
  static int expected[kThreads * kWords], actual[kThreads * kWords];
  for (int n = 0; n < kThreads; n++) all(expected + n * kWords, n, nullptr);
  int *out = nullptr, wrong = 0;
  cudaMalloc(&out, sizeof actual);
  cudaMemset(out, 0, sizeof actual);
  run<<<1, kThreads>>>(out, nullptr);
  cudaMemcpy(actual, out, sizeof actual, cudaMemcpyDeviceToHost);
  for (int at = 0; at < kThreads * kWords; at++)
    if (actual[at] != expected[at] && wrong++ < 10)
      printf("word %d of thread %d: %d, not %d\n", at % kWords, at / kWords, actual[at], expected[at]);
  printf("%d of %d differ\n", wrong, kThreads * kWords);
}
