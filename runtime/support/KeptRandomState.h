// NVIDIA's OpenCL driver draws from the C library's random numbers, which CUDA leaves alone. A
// program that seeds them, calls CUDA and draws again would get other data than under CUDA.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <mutex>

namespace cuport::runtime {

/// While one lives, `rand` and `srand` work on a spare state instead of the program's.
class KeptRandomState {
public:
  KeptRandomState() {
    const std::lock_guard lock(mutex);
    if (holders++ == 0) kept = initstate(1, reinterpret_cast<char *>(spare.data()), sizeof spare);
  }
  ~KeptRandomState() {
    const std::lock_guard lock(mutex);
    if (--holders == 0) setstate(kept);
  }
  KeptRandomState(const KeptRandomState &) = delete;
  KeptRandomState &operator=(const KeptRandomState &) = delete;

private:
  static inline std::mutex mutex;
  static inline int holders = 0;
  static inline char *kept = nullptr;
  static inline std::array<int32_t, 32> spare;
};

} // namespace cuport::runtime
