#include "runtime/trace/Writer.h"

#include <algorithm>
#include <cstring>
#include <zstd.h>

namespace cuport::trace {
namespace {

/// Negative levels skip entropy coding, which saves a tenth on floats at several times the cost.
constexpr int kChunkLevel = -1;
constexpr int kTextLevel = 1;
/// Device memory is read in pieces large enough to hide a copy's latency.
constexpr uint64_t kBatchBytes = 16 * kChunkBytes;

} // namespace

Writer::Writer(const std::string &path, const Header &header, File::Mode mode)
    : file(path, mode), compressor(ZSTD_createCCtx(), &ZSTD_freeCCtx) {
  if (!compressor) throw std::bad_alloc();
  file.append(bytesOf(kMagic));
  file.append(bytesOf(std::array{kVersion}));
  writeText(RecordKind::Header, encode(header));
}

Contents Writer::store(uint64_t size, const Source &source) {
  Contents contents{size, {}};
  batch.resize(std::max<uint64_t>(batch.size(), std::min(size, kBatchBytes)));
  for (uint64_t offset = 0; offset < size; offset += kBatchBytes) {
    const std::span bytes(batch.data(), std::min(size - offset, kBatchBytes));
    source(offset, bytes);
    const Contents part = store(bytes);
    contents.chunks.insert(contents.chunks.end(), part.chunks.begin(), part.chunks.end());
  }
  return contents;
}

Contents Writer::store(std::span<const uint8_t> bytes) {
  Contents contents{bytes.size(), {}};
  for (uint64_t offset = 0; offset < bytes.size(); offset += kChunkBytes)
    contents.chunks.push_back(
        storeChunk(bytes.subspan(offset, std::min(bytes.size() - offset, kChunkBytes))));
  return contents;
}

uint64_t Writer::storeChunk(std::span<const uint8_t> bytes) {
  const Digest digest = digestOf(bytes);
  const auto [entry, isNew] = chunkOffsets.try_emplace(digest, file.size());
  if (isNew) writeRecord(RecordKind::Chunk, bytes, digest);
  return entry->second;
}

void Writer::write(const Launch &launch) {
  const auto [entry, isNew] = kernelIndices.try_emplace(launch.kernel, kernelIndices.size());
  if (isNew) writeText(RecordKind::Kernel, encode(*launch.kernel));
  writeText(RecordKind::Launch, encode(launch, entry->second));
}

void Writer::note(const std::string &text) { writeText(RecordKind::Note, text); }

void Writer::finish() { writeText(RecordKind::End, ""); }

void Writer::writeText(RecordKind kind, const std::string &text) {
  if (text.size() > kMaxRecordBytes)
    throw Error("a launch reaches more allocations than a trace can describe in 256 MB");
  writeRecord(kind, bytesOf(text), digestOf(bytesOf(text)));
}

void Writer::writeRecord(RecordKind kind, std::span<const uint8_t> bytes, const Digest &digest) {
  RecordHeader header{.kind = kind, .digest = digest};
  header.plainBytes = bytes.size();
  record.resize(std::max(record.size(), sizeof header + ZSTD_compressBound(bytes.size())));
  uint8_t *const payload = record.data() + sizeof header;
  const size_t compressed =
      ZSTD_compressCCtx(compressor.get(), payload, record.size() - sizeof header, bytes.data(),
                        bytes.size(), kind == RecordKind::Chunk ? kChunkLevel : kTextLevel);
  if (!ZSTD_isError(compressed) && compressed < bytes.size() - bytes.size() / 8) {
    header.encoding = Encoding::Zstd;
    header.storedBytes = compressed;
    header.storedChecksum = digestOf({payload, compressed}).low;
  } else {
    std::ranges::copy(bytes, payload);
    header.storedBytes = bytes.size();
    header.storedChecksum = digest.low;
  }
  header.headerChecksum = header.computeChecksum();
  std::memcpy(record.data(), &header, sizeof header);
  file.append({record.data(), sizeof header + header.storedBytes});
}

} // namespace cuport::trace
