// The memory that generated kernels and the runtime both read and write. Built programs depend on
// these layouts, so a change needs a new image version.
#pragma once

#include <cstdint>

namespace cuport::image {

/// Starts the status buffer; `capacity` bytes of records follow it.
struct StatusHeader {
  uint32_t error;    ///< Zero, or the cudaError_t that a failed kernel leaves.
  uint32_t used;     ///< Record bytes reserved by atomic addition; may pass `capacity`.
  uint32_t capacity; ///< A record that would end past this is dropped.
  uint32_t reserved;
};

/// One printf call or failure message. `argumentCount` 64-bit arguments follow (integers widened,
/// doubles and pointers as their bits), and then the strings that the kernel copied. Where the
/// format or a `%s` argument is below `bytes`, it is an offset from the start of the record;
/// otherwise it is a device address.
struct PrintRecord {
  uint32_t bytes; ///< The whole record; a multiple of 8.
  uint16_t argumentCount;
  uint16_t isError; ///< Goes to stderr, as a failed assert does.
  uint64_t format;
};

/// Starts the heap behind device `malloc`. The runtime zeroes all of the heap and sets `bytes`.
struct HeapHeader {
  uint64_t bytes; ///< The whole heap, this header included.
};

/// Starts a stream's scratch memory. The runtime zeroes it once, and kernels leave it zero, but for
/// `unfinished`, which the runtime clears.
struct ScratchHeader {
  uint32_t ticket;
  uint32_t unfinished;
  uint32_t arrived;    ///< Grid-wide barrier of the thread form: the blocks that wait.
  uint32_t generation; ///< ... and how many such barriers have passed; any value may remain.
};

/// Scratch memory starts at a multiple of this, and so does each part of it.
constexpr uint64_t kScratchAlignment = 128;

/// The distance between two workers' scratch. The first starts at kScratchAlignment.
constexpr uint64_t workerStride(uint64_t workerScratchBytes, uint64_t dynamicSharedBytes) {
  return workerScratchBytes +
         (dynamicSharedBytes + 2 * kScratchAlignment - 1) / kScratchAlignment * kScratchAlignment;
}

/// No allocation may lie at or above this address: the thread form gives such values to pointers
/// into shared and private memory whose space is known only at run time.
constexpr uint64_t kTaggedPointerBase = 0xFFFFFF0000000000;

} // namespace cuport::image
