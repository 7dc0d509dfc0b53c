// What decides how cuport's own kernels divide their work.
#pragma once

#include <cstddef>

namespace cuport::blas {

struct Processor {
  bool isCpu;
  /// A CPU with 32 registers of 64 bytes.
  bool hasWideVectors;
  bool hasTensorCores;
  /// Cores, or multiprocessors.
  size_t units;
  /// How many CUDA threads keep it busy.
  size_t threads;
};

/// The calling thread's current device.
Processor processor();

} // namespace cuport::blas
