#pragma once

namespace cuport {

/// Clang and the translator recurse over expressions, and so does generated code's depth.
constexpr unsigned kStackBytes = 256U << 20;

} // namespace cuport
