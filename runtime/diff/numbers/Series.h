// Compares the values in two copies of a buffer, chunk by chunk.
#pragma once

#include "runtime/diff/numbers/Statistics.h"
#include "runtime/trace/Launch.h"

#include <functional>

namespace cuport::diff {

using trace::Bytes;
using trace::Error;
using trace::kChunkBytes;

/// Values of one type in a buffer: a plain array, or one member of an array of structs. Each value
/// is aligned to its size, so none lies in two chunks.
struct Series {
  std::string name;   ///< `particles`
  std::string member; ///< `.mass`
  Scalar type = Scalar::U8;
  bool isTyped = true; ///< False if `type` only stands in for an unknown one.
  uint64_t begin = 0;  ///< The bytes of the buffer that the array takes.
  uint64_t end = 0;
  uint64_t elementBytes = 1;
  uint64_t offset = 0; ///< Of the member in an element.
  uint64_t valuesPerElement = 1;
  uint64_t stride = 1;    ///< Between the values of an element.
  uint64_t rowLength = 0; ///< In values, for the map; zero if unknown.

  static Series plain(std::string name, Scalar type, uint64_t begin, uint64_t end);

  uint64_t count() const { return countBefore(end); }
  /// The values that end at or before byte `position` of the buffer.
  uint64_t countBefore(uint64_t position) const;
  uint64_t positionOf(uint64_t index) const;
  /// `particles[12].mass`
  std::string describe(uint64_t index) const;
  /// The values that lie in a chunk of the buffer. They are copied to `scratch` if they have gaps.
  std::span<uint8_t> valuesIn(uint64_t chunkIndex, Bytes &chunk, Bytes &scratch) const;
};

/// Reads a chunk of one copy of a buffer.
using ChunkSource = std::function<void(uint64_t chunkIndex, Bytes &target)>;

struct BufferPair {
  uint64_t size = 0;
  ChunkSource reference;
  ChunkSource port;
  /// Optional: whether a chunk need not be looked at.
  std::function<bool(uint64_t chunkIndex)> canSkip;
  /// Optional: whether the copies already differed in a chunk before the launch. If so, values that
  /// neither launch changed are passed over: they may never have been initialised.
  std::function<bool(uint64_t chunkIndex)> differedBefore;
  ChunkSource referenceBefore;
  ChunkSource portBefore;
  /// Optional: whether a pointer of the reference leads to memory that the trace holds.
  std::function<bool(uint64_t address)> isKnownAddress;
};

struct Measurement {
  Series series;
  Statistics statistics;
  ErrorMap map;
};

std::vector<Measurement> compareBuffers(std::span<const Series> allSeries, const BufferPair &pair,
                                        const Tolerance &tolerance);

inline uint64_t chunkCountOf(uint64_t size) { return (size + kChunkBytes - 1) / kChunkBytes; }

} // namespace cuport::diff
