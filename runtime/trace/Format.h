// The bytes of a trace, shared by its reader and its writer. docs/trace-format.md describes them.
// Every later release must read what this one writes: add record kinds and keys, change none.
#pragma once

#include "runtime/trace/Launch.h"

#include <bit>
#include <span>

namespace cuport::trace {

static_assert(std::endian::native == std::endian::little);

/// The line ends show a transfer that took the file for text.
constexpr std::string_view kMagic = "\x89"
                                    "CUTRACE\r\n\x1a\n";
constexpr uint32_t kVersion = 1;
constexpr uint64_t kFirstRecord = kMagic.size() + sizeof kVersion;
constexpr uint32_t kMaxRecordBytes = 256 << 20;

enum class RecordKind : uint16_t {
  Header = 1,
  Chunk = 2,
  Kernel = 3,
  Launch = 4,
  Note = 5,
  End = 6
};
enum class Encoding : uint16_t { Plain = 0, Zstd = 1 };

struct Digest {
  uint64_t low = 0;
  uint64_t high = 0;

  bool operator==(const Digest &) const = default;
};

Digest digestOf(std::span<const uint8_t> bytes);

struct RecordHeader {
  RecordKind kind = RecordKind::End;
  Encoding encoding = Encoding::Plain;
  uint32_t storedBytes = 0;
  uint32_t plainBytes = 0;
  uint32_t reserved = 0;
  Digest digest;               ///< Of the plain bytes.
  uint64_t storedChecksum = 0; ///< The low half of the stored bytes' digest.
  uint64_t headerChecksum = 0; ///< The same of the fields above.

  uint64_t computeChecksum() const;
};
static_assert(sizeof(RecordHeader) == 48);

/// The text of records other than chunks. A kernel is known by its place among the kernel records.
std::string encode(const Header &header);
std::string encode(const Kernel &kernel);
std::string encode(const Launch &launch, uint32_t kernelIndex);

/// These throw an Error for text that is not such a record.
Header decodeHeader(std::string_view text);
Kernel decodeKernel(std::string_view text);
Launch decodeLaunch(std::string_view text, std::span<const std::shared_ptr<const Kernel>> kernels);

} // namespace cuport::trace
