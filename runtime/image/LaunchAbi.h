// How a kernel leaves launches, copies and fills for the runtime to run after it. Built programs
// depend on these layouts.
#pragma once

#include <cstdint>
#include <string_view>

namespace cuport::image {

/// A device variable that holds a LaunchQueue. The runtime sets it before each launch.
constexpr std::string_view kLaunchSymbol = "__cuport_launches";

struct LaunchQueue {
  uint64_t records; ///< Their device address.
  uint32_t capacity;
  uint32_t used; ///< Bytes reserved by atomic addition.
  uint64_t hasOverflowed;
};

/// The value of cudaStreamTailLaunch.
constexpr uint64_t kTailStream = 3;
/// Their arguments are the destination, the source or the byte, and the size.
constexpr uint64_t kCopyWork = 0, kFillWork = 1;

/// The arguments follow, each padded to a multiple of kArgumentStep.
struct LaunchRecord {
  uint64_t bytes; ///< With the arguments.
  uint64_t work;  ///< kCopyWork, kFillWork, or launchIdOf a kernel in the same image.
  uint64_t stream;
  uint64_t sharedBytes;
  uint32_t grid[3], block[3];
};
constexpr uint64_t kArgumentStep = 8;

/// FNV-1a, with the top bit set.
constexpr uint64_t launchIdOf(std::string_view kernelName) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const char character : kernelName)
    hash = (hash ^ static_cast<uint8_t>(character)) * 0x100000001B3;
  return hash | uint64_t{1} << 63;
}

} // namespace cuport::image
