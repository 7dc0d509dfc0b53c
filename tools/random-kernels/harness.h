// Makes a program of a file of generated kernels. It runs the kernels whose seeds are its
// arguments, or else all, and prints a line for each: the seed, then `name[index]=value` for what
// was written.
#pragma once

#ifdef __CUDACC__
#define DYNAMIC_SHARED(name) extern __shared__ u32 name[]
#else
#include "emulator.h"
#endif
#include "operations.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

constexpr u32 kInputs = 16384;
constexpr int kMaxBlocks = 3;
constexpr int kMaxThreads = kMaxBlocks * 1024;
constexpr unsigned kSecondsPerKernel = 120;

struct Totals {
  u32 words[6][4];
  u64 wide;
  f32 real;
  u32 wrapped;
  Guarded guarded[kMaxBlocks];
};

#define PARAMETERS                                                                                 \
  const u32 *in, const f32 *reals, const u8 *bytes, int count, u32 *out, u16 *narrow,              \
      i32 *regions, Totals *totals

struct Launch {
  long seed;
  void (*kernel)(PARAMETERS);
  dim3 grid, block;
  size_t sharedBytes;
  Launch *next;
};

static Launch *firstLaunch;
static Launch **lastLaunch = &firstLaunch;

#define LAUNCH(seed, ...)                                                                          \
  static Launch launch##seed = {seed, kernel##seed, __VA_ARGS__, nullptr};                         \
  static Launch **const end##seed = lastLaunch = &(*lastLaunch = &launch##seed)->next

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

template <class T, size_t Count> struct Buffer {
  T host[Count] = {};
  T *device = nullptr;

  T *upload() {
    if (!device) check(cudaMalloc(&device, sizeof host));
    check(cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice));
    return device;
  }

  /// Prints the words that are no longer zero.
  void print(const char *name) const {
    static u32 words[sizeof host / sizeof(u32)];
    check(cudaMemcpy(words, device, sizeof words, cudaMemcpyDeviceToHost));
    for (size_t i = 0; i < sizeof words / sizeof *words; ++i)
      if (words[i] != 0) std::printf(" %s[%zu]=%x", name, i, words[i]);
  }
};

static void run(const Launch &launch) {
  static Buffer<u32, kInputs> in;
  static Buffer<f32, kInputs> reals;
  static Buffer<u64, kInputs> bytes;
  static Buffer<u32, 8 * kMaxThreads> out;
  static Buffer<u16, kMaxThreads> narrow;
  static Buffer<i32, 2 * kMaxThreads> regions;
  static Buffer<Totals, 1> totals;
  u64 state = 1;
  for (u32 i = 0; i < kInputs; ++i) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    in.host[i] = u32(state >> 32) >> (i % 5 == 0 ? 26 : 0);
    reals.host[i] = f32(i32(state >> 30)) * 1e-8F;
    bytes.host[i] = state ^ state >> 33;
  }
  auto arguments = [&](auto call) {
    call(in.upload(), reals.upload(), reinterpret_cast<u8 *>(bytes.upload()), 37, out.upload(),
         narrow.upload(), regions.upload(), totals.upload());
  };
  alarm(kSecondsPerKernel);
#ifdef __CUDACC__
  arguments([&](auto... values) {
    launch.kernel<<<launch.grid, launch.block, launch.sharedBytes>>>(values...);
  });
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
#else
  arguments([&](auto... values) {
    emulator::launch(launch.grid, launch.block, [&] { launch.kernel(values...); });
  });
#endif
  std::printf("%ld", launch.seed);
  out.print("out");
  narrow.print("narrow");
  regions.print("regions");
  totals.print("totals");
  std::printf(" end\n");
  std::fflush(stdout);
}

int main(int argc, char **argv) {
  for (const Launch *launch = firstLaunch; launch; launch = launch->next) {
    bool isWanted = argc == 1;
    for (int i = 1; i < argc; ++i) isWanted |= std::atol(argv[i]) == launch->seed;
    if (isWanted) run(*launch);
  }
}
