#pragma once

#include <cstdint>

namespace cuport::print {

enum class Audience : uint8_t {
  /// Every pointer may alias any other, and rounding is marked with source lines for cuport-diff.
  Runtime,
  /// As few temporaries, casts and attributes as the meaning allows, and the source's comments.
  People,
};

} // namespace cuport::print
