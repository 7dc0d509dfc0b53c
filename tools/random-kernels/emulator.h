// The reference: CUDA as its manual defines it, in plain C++ that shares no code with cuport. Each
// thread is a coroutine that runs until it must wait for others. With REVERSED in the environment
// the threads run last to first, so a kernel with a race gives other results.
#pragma once

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#define __global__
#define __device__
#define __shared__ static
#define DYNAMIC_SHARED(name) static unsigned name[2048]

struct dim3 {
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  unsigned x, y, z;
};
inline dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace emulator {

enum class State { Ready, AtBarrier, AtWarpOperation, Done };

struct Thread {
  ucontext_t context;
  State state;
  unsigned mask;
  unsigned long long offered;
  unsigned members;                ///< The lanes that took part in the last warp operation,
  unsigned long long received[32]; ///< and what they offered.
  int votes;                       ///< How many offered a one at the last barrier.
  char stack[32768];
};

inline Thread threads[1024];
inline int threadCount, current;
inline ucontext_t scheduler;

inline Thread &wait(State state, unsigned mask, unsigned long long offered) {
  Thread &self = threads[current];
  self.state = state;
  self.mask = mask;
  self.offered = offered;
  swapcontext(&self.context, &scheduler);
  return self;
}

inline Thread &exchange(unsigned mask, unsigned long long offered) {
  return wait(State::AtWarpOperation, mask, offered);
}

/// Completes the thread's warp operation if every living lane in its mask has arrived.
inline bool releaseWarp(int index) {
  if (threads[index].state != State::AtWarpOperation) return false;
  Thread *warp = &threads[index / 32 * 32];
  const unsigned mask = threads[index].mask;
  unsigned members = 0;
  for (int lane = 0; lane < 32 && index / 32 * 32 + lane < threadCount; ++lane) {
    if (!(mask >> lane & 1) || warp[lane].state == State::Done) continue;
    if (warp[lane].state != State::AtWarpOperation || warp[lane].mask != mask) return false;
    members |= 1U << lane;
  }
  for (int lane = 0; lane < 32; ++lane) {
    if (!(members >> lane & 1)) continue;
    warp[lane].state = State::Ready;
    warp[lane].members = members;
    for (int other = 0; other < 32; ++other) warp[lane].received[other] = warp[other].offered;
  }
  return members != 0;
}

/// Lets the block pass its barrier; false if all threads are done.
inline bool releaseBarrier() {
  int waiting = 0, votes = 0;
  for (int i = 0; i < threadCount; ++i) {
    if (threads[i].state == State::Done) continue;
    if (threads[i].state != State::AtBarrier) {
      fputs("a warp operation waits for a lane that never comes\n", stderr);
      exit(EXIT_FAILURE);
    }
    ++waiting;
    votes += threads[i].offered;
  }
  for (int i = 0; i < threadCount; ++i) {
    if (threads[i].state == State::AtBarrier) threads[i].state = State::Ready;
    threads[i].votes = votes;
  }
  return waiting != 0;
}

inline dim3 position(unsigned index, dim3 shape) {
  return {index % shape.x, index / shape.x % shape.y, index / shape.x / shape.y};
}

inline void runBlock(void (*entry)()) {
  static const bool isReversed = getenv("REVERSED") != nullptr;
  for (int i = 0; i < threadCount; ++i) {
    Thread &thread = threads[i];
    thread.state = State::Ready;
    getcontext(&thread.context);
    thread.context.uc_stack = {thread.stack, 0, sizeof thread.stack};
    thread.context.uc_link = &scheduler;
    makecontext(&thread.context, entry, 0);
  }
  for (bool isRunning = true; isRunning;) {
    for (int i = 0; i < threadCount; ++i) {
      current = isReversed ? threadCount - 1 - i : i;
      if (threads[current].state != State::Ready) continue;
      threadIdx = position(current, blockDim);
      swapcontext(&scheduler, &threads[current].context);
    }
    isRunning = false;
    for (int i = 0; i < threadCount; ++i) isRunning |= releaseWarp(i);
    isRunning = isRunning || releaseBarrier();
  }
}

template <class Body> void launch(dim3 grid, dim3 block, Body body) {
  static Body *running;
  running = &body;
  gridDim = grid;
  blockDim = block;
  threadCount = block.x * block.y * block.z;
  for (unsigned i = 0; i < grid.x * grid.y * grid.z; ++i) {
    blockIdx = position(i, grid);
    runBlock([] {
      (*running)();
      threads[current].state = State::Done;
    });
  }
}

/// Reads lane `source`, or the caller's own if that lies past the caller's segment of `width`
/// lanes.
template <class T> T shuffle(unsigned mask, T value, int source, int width) {
  const int lane = current % 32;
  unsigned long long bits = 0;
  memcpy(&bits, &value, sizeof value);
  const Thread &self = exchange(mask, bits);
  if (source / width <= lane / width) memcpy(&value, &self.received[source], sizeof value);
  return value;
}

/// Folds `combine(result, lane, offered)` over the lanes that take part.
template <class T, class Combine> T fold(unsigned mask, T offered, T result, Combine combine) {
  const Thread &self = exchange(mask, offered);
  for (int lane = 0; lane < 32; ++lane)
    if (self.members >> lane & 1) result = combine(result, lane, T(self.received[lane]));
  return result;
}

template <class T> T replace(T *address, T value) {
  const T old = *address;
  *address = value;
  return old;
}

} // namespace emulator

inline int __syncthreads_count(bool vote) {
  return emulator::wait(emulator::State::AtBarrier, 0, vote).votes;
}
inline void __syncthreads() { __syncthreads_count(false); }
inline int __syncthreads_or(bool vote) { return __syncthreads_count(vote) != 0; }
inline int __syncthreads_and(bool vote) { return __syncthreads_count(!vote) == 0; }
inline void __syncwarp() { emulator::exchange(~0U, 0); }
inline void __threadfence() {}

template <class T> T __shfl_sync(unsigned mask, T value, int source, int width) {
  const int first = emulator::current % 32 / width * width;
  return emulator::shuffle(mask, value, first + source % width, width);
}
template <class T> T __shfl_up_sync(unsigned mask, T value, int delta, int width) {
  const int lane = emulator::current % 32;
  return emulator::shuffle(mask, value, lane % width >= delta ? lane - delta : lane, width);
}
template <class T> T __shfl_down_sync(unsigned mask, T value, int delta, int width) {
  return emulator::shuffle(mask, value, emulator::current % 32 + delta, width);
}
template <class T> T __shfl_xor_sync(unsigned mask, T value, int bits, int width) {
  return emulator::shuffle(mask, value, emulator::current % 32 ^ bits, width);
}

inline unsigned __match_any_sync(unsigned mask, unsigned value) {
  return emulator::fold(mask, value, 0U, [=](unsigned found, int lane, unsigned other) {
    return found | unsigned(other == value) << lane;
  });
}
inline unsigned __ballot_sync(unsigned mask, bool vote) {
  return emulator::fold(mask, unsigned(vote), 0U,
                        [](unsigned found, int lane, unsigned bit) { return found | bit << lane; });
}
inline int __any_sync(unsigned mask, bool vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, bool vote) { return __ballot_sync(mask, !vote) == 0; }

template <class T> T min(T a, T b) { return a < b ? a : b; }
template <class T> T max(T a, T b) { return a > b ? a : b; }
template <class T> T __reduce_add_sync(unsigned mask, T value) {
  return emulator::fold(mask, value, T(0), [](T a, int, T b) { return T(unsigned(a) + b); });
}
template <class T> T __reduce_min_sync(unsigned mask, T value) {
  return emulator::fold(mask, value, value, [](T a, int, T b) { return min(a, b); });
}
template <class T> T __reduce_max_sync(unsigned mask, T value) {
  return emulator::fold(mask, value, value, [](T a, int, T b) { return max(a, b); });
}

template <class T> T atomicAdd(T *at, T value) { return emulator::replace(at, T(*at + value)); }
inline int atomicAdd(int *at, int value) {
  return emulator::replace(at, int(unsigned(*at) + value));
}
template <class T> T atomicMin(T *at, T value) { return emulator::replace(at, min(*at, value)); }
template <class T> T atomicMax(T *at, T value) { return emulator::replace(at, max(*at, value)); }
template <class T> T atomicOr(T *at, T value) { return emulator::replace(at, *at | value); }
template <class T> T atomicXor(T *at, T value) { return emulator::replace(at, *at ^ value); }
template <class T> T atomicExch(T *at, T value) { return emulator::replace(at, value); }
template <class T> T atomicCAS(T *at, T expected, T value) {
  return emulator::replace(at, *at == expected ? value : *at);
}
inline unsigned atomicInc(unsigned *at, unsigned limit) {
  return emulator::replace(at, *at >= limit ? 0 : *at + 1);
}

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __mulhi(int a, int b) { return static_cast<long long>(a) * b >> 32; }
inline unsigned __umulhi(unsigned a, unsigned b) { return 1ULL * a * b >> 32; }
inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return static_cast<unsigned __int128>(a) * b >> 64;
}
inline unsigned __brev(unsigned x) {
  unsigned reversed = 0;
  for (int bit = 0; bit < 32; ++bit) reversed |= (x >> bit & 1) << (31 - bit);
  return reversed;
}
inline float __fmul_rn(float a, float b) { return a * b; }
inline double __dmul_rn(double a, double b) { return a * b; }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }

enum cudaError_t { cudaSuccess, cudaErrorMemoryAllocation };
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
inline const char *cudaGetErrorString(cudaError_t) { return "out of memory"; }
template <class T> cudaError_t cudaMalloc(T **pointer, size_t size) {
  *pointer = static_cast<T *>(malloc(size));
  return *pointer ? cudaSuccess : cudaErrorMemoryAllocation;
}
inline cudaError_t cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind) {
  memcpy(to, from, size);
  return cudaSuccess;
}
