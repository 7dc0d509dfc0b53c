// The device variable through which kernels built with --check and the runtime talk. The helpers in
// translator/devicelib/check.cl count on these layouts too.
#pragma once

#include <cstdint>
#include <string_view>

namespace cuport::image {

constexpr std::string_view kCheckSymbol = "__cuport_check";
constexpr uint64_t kMaxCheckedAllocations = 1 << 18;

/// Starts the variable. The sites' texts follow it, and then the table of allocations.
struct CheckHeader {
  uint64_t tableOffset;
  uint64_t allocationCount;
  /// Zero, or where two strings describe the first bad access: what it is, as `a.cu:3:7: read`, and
  /// the variable that it was meant for, which is empty for global memory.
  uint64_t site;
  uint64_t bytes;
  uint64_t address; ///< Or the offset in that variable.
  uint64_t base;    ///< The pointer that the address was computed from, or the variable's size.
  uint64_t thread;  ///< x + (y << 32) + (z << 48)
  uint64_t block;   ///< The same.
};

/// An entry of the table, which is sorted.
struct CheckedRange {
  uint64_t start;
  uint64_t bytes;
};

} // namespace cuport::image
