// A kernel image as a module file. It is text, because programs keep PTX in strings.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cuport::image {

std::string toText(std::span<const uint8_t> image);

/// Nothing if `text` does not start with a whole module. It reads no further than the first
/// character that is out of place.
std::optional<std::vector<uint8_t>> fromText(const char *text);

} // namespace cuport::image
