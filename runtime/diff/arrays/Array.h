// An array of numbers in a file: NumPy's format, raw binary, or text.
#pragma once

#include "runtime/diff/numbers/Series.h"

namespace cuport::diff {

struct Array {
  std::string format;         ///< In words, for the report.
  std::optional<Scalar> type; ///< Nothing for raw bytes of unknown type, which `shape` then counts.
  std::vector<uint64_t> shape; ///< The last axis is the fastest.
  /// Fills `target` with the little-endian bytes that start at `offset`.
  std::function<void(uint64_t offset, std::span<uint8_t> target)> read;
  std::vector<std::string> notes;

  uint64_t count() const;
};

/// `type`, if given, is that of the values in a raw or text file.
Array openArray(const std::string &path, std::optional<Scalar> type);

/// Makes `array` read from memory.
void holdInMemory(Array &array, Bytes bytes);

} // namespace cuport::diff
