// What the programs that time the libraries share.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

inline void require(bool holds, const char *what) {
  if (holds) return;
  std::fprintf(stderr, "%s failed\n", what);
  std::exit(EXIT_FAILURE);
}

/// Prints milliseconds: the best of ten runs, and of a first one before them. `prepare` is not
/// timed.
template <class Prepare, class Run> void report(const char *name, Prepare prepare, Run run) {
  double times[11];
  for (double &each : times) {
    prepare();
    const auto start = std::chrono::steady_clock::now();
    run();
    each =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }
  std::printf("%-22s %9.3f ms, first %7.0f\n", name, *std::min_element(times + 1, times + 11),
              times[0]);
  std::fflush(stdout);
}

template <class Prepare, class Run> void reportCuda(const char *name, Prepare prepare, Run run) {
  auto finish = [&] { require(cudaDeviceSynchronize() == cudaSuccess, name); };
  report(name, [&] { prepare(), finish(); }, [&] { run(), finish(); });
}
