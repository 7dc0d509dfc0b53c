// Kernels are built for the features that the program's textures have had so far. The set only
// grows, so it covers every texture that a launch can get, and few builds are needed.
#pragma once

#include <atomic>
#include <string_view>

namespace cuport::runtime {

constexpr std::string_view kTexturesLackMacro = "CUPORT_TEXTURES_LACK";

/// Bits of __cuport::TextureFeature. Nothing is known before the first texture is made, since
/// cuport-diff replays textures as plain memory.
class TextureFeatures {
public:
  static void note(unsigned features) { present |= features | kKnown; }
  static unsigned absent() {
    const unsigned bits = present;
    return bits & kKnown ? ~bits : 0;
  }

private:
  static constexpr unsigned kKnown = 1U << 31;
  static inline std::atomic<unsigned> present = 0;
};

} // namespace cuport::runtime
