#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

namespace cuport::runtime {

/// What CUDA's device printf prints for a format and its arguments, each widened to 64 bits.
/// `stringAt` gives the text that a `%s` argument refers to.
std::string formatPrintf(const std::string &format, std::span<const uint64_t> arguments,
                         const std::function<std::string(uint64_t)> &stringAt);

} // namespace cuport::runtime
