// What generated kernels call to stay clear of undefined values.
#pragma once

using i8 = signed char;
using u8 = unsigned char;
using i16 = short;
using u16 = unsigned short;
using i32 = int;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;
using f32 = float;
using f64 = double;

/// Like CUDA's vector types: aligned to its size where that is a power of two.
template <class T, int N> struct alignas(N == 3 ? sizeof(T) : N * sizeof(T)) Pack {
  T parts[N];
};

template <class T> __device__ T quotient(T a, T b) { return b > 0 ? a / b : a; }
template <class T> __device__ T modulo(T a, T b) { return b > 0 ? a % b : a; }
template <class T> __device__ T lesser(T a, T b) { return a < b ? a : b; }
template <class T> __device__ T greater(T a, T b) { return a > b ? a : b; }

// Products that no compiler may fuse with a sum.
__device__ inline f32 product(f32 a, f32 b) { return __fmul_rn(a, b); }
__device__ inline f64 product(f64 a, f64 b) { return __dmul_rn(a, b); }

__device__ inline i32 whole(f32 x) { return i32(fminf(fmaxf(x, -2e9F), 2e9F)); }
__device__ inline i64 whole(f64 x) { return i64(fmin(fmax(x, -9e18), 9e18)); }

// Machines differ in the bits of a NaN, and in the sign of the lesser of two zeros.
template <class T> __device__ u64 bitsOf(T x) { return u64(x); }
__device__ inline u64 bitsOf(f32 x) { return x < 0 || x > 0 ? __float_as_uint(x) : x == 0; }
__device__ inline u64 bitsOf(f64 x) { return x < 0 || x > 0 ? __double_as_longlong(x) : x == 0; }

template <class A, class B> __device__ u32 mix(A first, B second) {
  const u64 a = bitsOf(first), b = bitsOf(second);
  return (u32(a) + u32(a >> 32)) * 31 + u32(b) + u32(b >> 32);
}

__device__ inline int laneIndex() {
  return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32;
}

// A shuffle from a lane that takes no part is undefined; these give the caller's own value then.
#define GUARDED_SHUFFLE(kind, source)                                                              \
  template <class T> __device__ T shuffle##kind(u32 mask, T value, int operand, int width) {       \
    const int lane = laneIndex();                                                                  \
    const u32 members = __ballot_sync(mask, 1);                                                    \
    const T result = __shfl##kind##_sync(mask, value, operand, width);                             \
    return members >> ((source) & 31) & 1 ? result : value;                                        \
  }
GUARDED_SHUFFLE(, lane / width * width + operand % width)
GUARDED_SHUFFLE(_up, lane - operand)
GUARDED_SHUFFLE(_down, lane + operand)
GUARDED_SHUFFLE(_xor, lane ^ operand)
#undef GUARDED_SHUFFLE

template <class T> __device__ T addByExchange(T *address, T value) {
  T seen = 0, expected;
  do {
    expected = seen;
    seen = atomicCAS(address, expected, T(u32(expected) + u32(value)));
  } while (seen != expected);
  return seen;
}

struct Guarded {
  u32 lock;
  volatile u32 sum;
};

__device__ inline void addUnderLock(Guarded *guarded, u32 value) {
  while (atomicCAS(&guarded->lock, 0U, 1U) != 0) {
  }
  __threadfence();
  guarded->sum = guarded->sum + value;
  __threadfence();
  atomicExch(&guarded->lock, 0U);
}
