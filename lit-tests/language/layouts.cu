// Bit-fields, unions, packed structs, 128-bit integers and odd parameters.
#include "Inputs/show.h"

#include <cstdint>

typedef unsigned __int128 Wide;

struct Fields {
  unsigned a : 3;
  int b : 13;
  unsigned c : 8;
  char between;
  long long d : 40;
  unsigned long long e : 50;
  bool f : 1;
};
#pragma pack(push, 1)
struct Packed {
  char tag;
  int value;
  double real;
  short pair[2];
  unsigned long long low : 45, high : 27;
  unsigned three : 24;
};
#pragma pack(pop)
union View {
  double real;
  uint64_t bits;
  float halves[2];
  unsigned char bytes[8];
  struct {
    unsigned low : 20, high : 12;
    short s;
  } parts;
};
struct Empty {};
struct alignas(32) Aligned {
  char c;
  Wide wide;
};

__global__ void bitFields(Fields *out, Fields given) {
  const int t = threadIdx.x;
  Fields &own = out[t];
  own.a = t, own.b = -t * 300, own.c = given.c + t, own.between = 'x';
  own.d = given.d * t, own.e = own.d + given.e, own.f = own.b < -2000;
  given.b -= t;
  own.b += given.b / 3;
}

__global__ void packed(Packed *out, Packed given) {
  __shared__ Packed tile[40];
  const int t = threadIdx.x;
  given.value *= t, given.real += t, given.pair[t % 2] = t;
  given.low = given.low * t << 20, given.high -= t, given.three += t << 19;
  tile[t] = given;
  __syncthreads();
  out[t] = tile[39 - t];
  out[t].high += out[t].low >> 30;
}

__global__ void unions(View *out) {
  const int t = threadIdx.x;
  View view{1.5 * t};
  view.bytes[3] = t;
  view.parts.low += view.bits >> 52;
  View other = view;
  other.halves[1] = view.parts.s + view.bytes[t % 8];
  uint64_t word = other.bits;
  memcpy((char *)&word + 1, &t, 3);
  out[t].bits = word;
}

__global__ void wideIntegers(Wide *out, Wide seed, __int128 negative) {
  const int t = threadIdx.x;
  Wide a = seed * (t * 0x9E3779B97F4A7C15u) + t, b = (seed >> t * 3) | 1;
  __int128 s = negative * t - (__int128)(a >> 40);
  Wide *own = out + 12 * t;
  own[0] = a / b, own[1] = a % b, own[2] = s / (t + 1), own[3] = s % (__int128)b;
  own[4] = a << t * 3, own[5] = s >> t * 3, own[6] = -a ^ ~b;
  own[7] = (a < b) + 2 * (s < negative) + 4 * (s >= (__int128)b) + 8 * (a == seed);
  own[8] = (Wide)((double)a * 0.75), own[9] = (__int128)(float)s;
  own[10] = (Wide)(uint64_t)a * (uint64_t)b % 1000000007;
  for (int i = 0; i < t % 5; i++) own[11] += i % 2 ? a : b;
  switch (b) {
  case 1: own[11] += 5; break;
  case (Wide)1 << 70 | 1: own[11] += 6;
  }
}

__global__ void oddParameters(int *out, bool flag, char c, Empty, short s, Aligned aligned,
                              uchar3 bytes, double3 reals) {
  const unsigned char *view = &bytes.x;
  out[threadIdx.x] = flag + c + s + aligned.c + int(aligned.wide >> 100) + view[threadIdx.x % 3] +
                     (&reals.x)[threadIdx.x % 3];
}

struct Large {
  int values[300];
};
__device__ __noinline__ Large shifted(Large large, int by) {
  for (int &value : large.values) value += by;
  return large;
}
__global__ void largeCopies(int *out, Large large) {
  Large copies[2] = {shifted(large, threadIdx.x), {}};
  const Large chosen = threadIdx.x % 2 ? copies[threadIdx.x % 4 / 2] : large;
  char text[13] = "hello, world";
  memset(text + threadIdx.x % 5, '-', threadIdx.x % 7);
  out[threadIdx.x] = chosen.values[threadIdx.x * 7] + text[6] * 1000;
}

int main() {
  SHOW(Fields, 40, bitFields<<<1, 40>>>(out, {1, -2, 3, 4, -123456789012, 1ull << 49, true}));
  SHOW(Packed, 40, packed<<<1, 40>>>(out, {'p', 77, 0.25, {1, 2}, 123457, 9, 0xABCDEF}));
  SHOW(View, 40, unions<<<1, 40>>>(out));
  SHOW(Wide, 480, wideIntegers<<<1, 40>>>(out, (Wide)0x123456789ABCDEF << 50 | 12345, -((__int128)3 << 90)));
  SHOW(int, 40, oddParameters<<<1, 40>>>(out, true, -3, {}, -300, {5, (Wide)9 << 100}, {1, 2, 200}, {1e3, 1e4, 1e5}));
  Large large;
  for (int i = 0; i < 300; i++) large.values[i] = i * i;
  SHOW(int, 40, largeCopies<<<1, 40>>>(out, large));
}
