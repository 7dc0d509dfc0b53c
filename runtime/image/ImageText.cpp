#include "runtime/image/ImageText.h"

#include <cstring>
#include <string_view>

namespace cuport::image {
namespace {

/// The image's bytes follow in hexadecimal, and then kEnd. The image holds the version.
constexpr std::string_view kStart = "// cuport kernel image: ";
constexpr char kEnd = ';';
constexpr std::string_view kDigits = "0123456789abcdef";

} // namespace

std::string toText(std::span<const uint8_t> image) {
  std::string text(kStart);
  for (const uint8_t byte : image) text += {kDigits[byte >> 4], kDigits[byte & 15]};
  return text + kEnd + "\n";
}

std::optional<std::vector<uint8_t>> fromText(const char *text) {
  if (std::strncmp(text, kStart.data(), kStart.size()) != 0) return std::nullopt;
  std::vector<uint8_t> image;
  for (text += kStart.size(); *text != kEnd; text += 2) {
    const size_t high = kDigits.find(text[0]);
    const size_t low = high == kDigits.npos ? high : kDigits.find(text[1]);
    if (low == kDigits.npos) return std::nullopt;
    image.push_back(high << 4 | low);
  }
  return image;
}

} // namespace cuport::image
