// Reads a trace launch by launch, holding only an index of its chunks in memory.
#pragma once

#include "runtime/trace/File.h"
#include "runtime/trace/Format.h"

#include <optional>

struct ZSTD_DCtx_s;

namespace cuport::trace {

/// Throws an Error where a checksum fails. A file that only ends early is read as far as it goes.
class Reader {
public:
  explicit Reader(const std::string &path);

  /// Whether the file starts as a trace does.
  static bool isTrace(const std::string &path);

  const std::string &path() const { return file.path(); }
  const Header &header() const { return description; }
  std::optional<Launch> next();
  /// Once `next` has returned nothing: whether the recording ran to its end.
  bool isWhole() const { return endsWell; }
  const std::vector<std::string> &notes() const { return noteTexts; }
  /// The share of the file that `next` has passed.
  double progress() const;

  /// Resizes `target` to the chunk.
  void read(const Contents &contents, uint64_t chunkIndex, Bytes &target);
  Bytes readAll(const Contents &contents);
  Digest digest(const Contents &contents, uint64_t chunkIndex);

private:
  struct Record {
    uint64_t offset = 0;
    RecordHeader header;
    bool isVerified = false;
  };

  std::optional<Record> nextRecord();
  Record &chunk(const Contents &contents, uint64_t chunkIndex);
  void readStored(Record &record, std::span<uint8_t> target);
  void readPlain(Record &record, std::span<uint8_t> target);
  std::string readText(Record &record);
  void verifyUnreadChunks();
  [[noreturn]] void corrupt(uint64_t offset, const std::string &problem) const;

  File file;
  std::unique_ptr<ZSTD_DCtx_s, size_t (*)(ZSTD_DCtx_s *)> decompressor;
  uint64_t position = kFirstRecord;
  bool endsWell = false;
  Header description;
  std::vector<std::shared_ptr<const Kernel>> kernels;
  std::vector<std::string> noteTexts;
  std::vector<Record> chunks; ///< By offset.
  size_t verifiedChunks = 0;
  Bytes stored;
};

} // namespace cuport::trace
