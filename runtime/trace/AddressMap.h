// Finds the words in a run of bytes that point into known allocations.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <vector>

namespace cuport::trace {

class AddressMap {
public:
  struct Range {
    uint64_t address = 0;
    uint64_t size = 0;
    size_t index = 0; ///< The caller's name for it.
  };

  AddressMap() = default;
  explicit AddressMap(std::vector<Range> unsorted) : ranges(std::move(unsorted)) {
    std::ranges::sort(ranges, {}, &Range::address);
    if (ranges.empty()) return;
    lowest = ranges.front().address;
    span = ranges.back().address + ranges.back().size - lowest;
  }

  /// The range that `address` lies in, or else ends at, as an end iterator does.
  const Range *find(uint64_t address) const {
    if (address - lowest > span) return nullptr;
    const auto after = std::ranges::upper_bound(ranges, address, {}, &Range::address);
    if (after == ranges.begin()) return nullptr;
    const Range &range = *(after - 1);
    return address - range.address <= range.size ? &range : nullptr;
  }

  /// Calls `visit(offset, range, offsetInRange)` for each aligned word that points into a range.
  template <typename Visit> void scan(std::span<const uint8_t> bytes, Visit visit) const {
    for (size_t offset = 0; offset + sizeof(uint64_t) <= bytes.size(); offset += sizeof(uint64_t)) {
      uint64_t word = 0;
      std::memcpy(&word, bytes.data() + offset, sizeof word);
      if (word - lowest > span) continue;
      if (const Range *range = find(word)) visit(offset, *range, word - range->address);
    }
  }

private:
  std::vector<Range> ranges;
  uint64_t lowest = 0;
  uint64_t span = 0;
};

} // namespace cuport::trace
