#pragma once

#include <cstddef>
#include <cstdint>

namespace cuport::runtime {

constexpr size_t kKibibyte = 1024;
constexpr size_t kMebibyte = 1024 * kKibibyte;

constexpr size_t divideRoundingUp(size_t value, size_t divisor) {
  return value / divisor + (value % divisor != 0);
}

constexpr size_t roundUp(size_t value, size_t multiple) {
  return divideRoundingUp(value, multiple) * multiple;
}

/// Sizes come from the program; one that overflows must stay too large, and not become small.
constexpr size_t saturatingMultiply(size_t left, size_t right) {
  size_t product = 0;
  return __builtin_mul_overflow(left, right, &product) ? SIZE_MAX : product;
}

constexpr size_t saturatingAdd(size_t left, size_t right) {
  return left > SIZE_MAX - right ? SIZE_MAX : left + right;
}

} // namespace cuport::runtime
