// Writes a trace record by record, so that what was written survives a crash.
#pragma once

#include "runtime/trace/File.h"
#include "runtime/trace/Format.h"

#include <functional>
#include <map>
#include <unordered_map>

struct ZSTD_CCtx_s;

namespace cuport::trace {

class Writer {
public:
  /// Fills `target` with the bytes that start at `offset`.
  using Source = std::function<void(uint64_t offset, std::span<uint8_t> target)>;

  Writer(const std::string &path, const Header &header, File::Mode mode = File::Mode::CreateNew);

  /// Stores those chunks that the trace does not hold yet.
  Contents store(uint64_t size, const Source &source);
  Contents store(std::span<const uint8_t> bytes);
  void write(const Launch &launch);
  /// Tells the reader of something that could not be recorded.
  void note(const std::string &text);
  /// Marks the trace as whole. More may be written, if this is then called again.
  void finish();

private:
  struct DigestHash {
    size_t operator()(const Digest &digest) const { return digest.low; }
  };

  uint64_t storeChunk(std::span<const uint8_t> bytes);
  void writeRecord(RecordKind kind, std::span<const uint8_t> bytes, const Digest &digest);
  void writeText(RecordKind kind, const std::string &text);

  File file;
  std::unique_ptr<ZSTD_CCtx_s, size_t (*)(ZSTD_CCtx_s *)> compressor;
  std::unordered_map<Digest, uint64_t, DigestHash> chunkOffsets;
  std::map<std::shared_ptr<const Kernel>, uint32_t> kernelIndices;
  Bytes batch;
  Bytes record;
};

} // namespace cuport::trace
