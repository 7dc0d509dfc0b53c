#include "runtime/trace/Reader.h"

#include <algorithm>
#include <zstd.h>

namespace cuport::trace {
namespace {

template <typename Value> Value readValue(const File &file, uint64_t offset) {
  Value value{};
  file.read(offset, {reinterpret_cast<uint8_t *>(&value), sizeof value});
  return value;
}

bool startsWith(const File &file, std::string_view magic) {
  if (file.size() < magic.size()) return false;
  Bytes start(magic.size());
  file.read(0, start);
  return std::ranges::equal(start, bytesOf(magic));
}

/// The magic before its line ends.
constexpr std::string_view kName = kMagic.substr(0, 8);

} // namespace

bool Reader::isTrace(const std::string &path) {
  return startsWith(File(path, File::Mode::Read), kName);
}

Reader::Reader(const std::string &path)
    : file(path, File::Mode::Read), decompressor(ZSTD_createDCtx(), &ZSTD_freeDCtx) {
  if (!decompressor) throw std::bad_alloc();
  if (!startsWith(file, kName))
    throw Error("'" + path + "' is not a trace; 'cuport-diff record' makes one");
  const auto version = readValue<uint32_t>(file, kMagic.size());
  if (!startsWith(file, kMagic)) corrupt(kName.size(), "it may have been copied as text");
  if (version == 0 || version > kVersion)
    throw Error("'" + path + "' has trace format " + std::to_string(version) +
                ", and this cuport-diff reads formats up to " + std::to_string(kVersion));
  std::optional<Record> record = nextRecord();
  if (!record) throw Error("'" + path + "' is truncated before its first launch");
  if (record->header.kind != RecordKind::Header) corrupt(record->offset, "it has no header");
  const std::string text = readText(*record);
  try {
    description = decodeHeader(text);
  } catch (const Error &error) {
    corrupt(record->offset, error.what());
  }
}

std::optional<Launch> Reader::next() {
  verifyUnreadChunks();
  while (std::optional<Record> record = nextRecord()) {
    const RecordKind kind = record->header.kind;
    endsWell = kind == RecordKind::End && position == file.size();
    if (kind == RecordKind::Chunk) {
      chunks.push_back(*record);
      continue;
    }
    std::string text = readText(*record);
    if (kind == RecordKind::Note) noteTexts.push_back(text);
    try {
      if (kind == RecordKind::Kernel)
        kernels.push_back(std::make_shared<Kernel>(decodeKernel(text)));
      if (kind == RecordKind::Launch) return decodeLaunch(text, kernels);
    } catch (const Error &error) {
      corrupt(record->offset, error.what());
    }
  }
  return std::nullopt;
}

double Reader::progress() const {
  return static_cast<double>(position) / static_cast<double>(file.size());
}

std::optional<Reader::Record> Reader::nextRecord() {
  if (file.size() - position < sizeof(RecordHeader)) return std::nullopt;
  const Record record{position, readValue<RecordHeader>(file, position)};
  const RecordHeader &header = record.header;
  if (header.headerChecksum != header.computeChecksum()) corrupt(position, "a checksum fails");
  const bool isPlain = header.encoding == Encoding::Plain;
  if (header.plainBytes > kMaxRecordBytes || header.storedBytes > header.plainBytes ||
      (isPlain ? header.storedBytes != header.plainBytes : header.encoding != Encoding::Zstd))
    corrupt(position, "a record has an impossible size or encoding");
  if (file.size() - position - sizeof header < header.storedBytes) return std::nullopt;
  position += sizeof header + header.storedBytes;
  return record;
}

Reader::Record &Reader::chunk(const Contents &contents, uint64_t chunkIndex) {
  const uint64_t offset = contents.chunks.at(chunkIndex);
  const auto found = std::ranges::lower_bound(chunks, offset, {}, &Record::offset);
  if (found == chunks.end() || found->offset != offset ||
      found->header.plainBytes != std::min(kChunkBytes, contents.size - chunkIndex * kChunkBytes))
    corrupt(offset, "a launch names a chunk that is not there");
  return *found;
}

Digest Reader::digest(const Contents &contents, uint64_t chunkIndex) {
  return chunk(contents, chunkIndex).header.digest;
}

void Reader::read(const Contents &contents, uint64_t chunkIndex, Bytes &target) {
  Record &record = chunk(contents, chunkIndex);
  target.resize(record.header.plainBytes);
  readPlain(record, target);
}

Bytes Reader::readAll(const Contents &contents) {
  Bytes all;
  Bytes bytes;
  for (uint64_t i = 0; i < contents.chunks.size(); ++i) {
    read(contents, i, bytes);
    all.insert(all.end(), bytes.begin(), bytes.end());
  }
  return all;
}

void Reader::readStored(Record &record, std::span<uint8_t> target) {
  file.read(record.offset + sizeof record.header, target);
  if (!record.isVerified && digestOf(target).low != record.header.storedChecksum)
    corrupt(record.offset, "a checksum fails");
  record.isVerified = true;
}

void Reader::readPlain(Record &record, std::span<uint8_t> target) {
  if (record.header.encoding == Encoding::Plain) return readStored(record, target);
  stored.resize(record.header.storedBytes);
  readStored(record, stored);
  if (ZSTD_decompressDCtx(decompressor.get(), target.data(), target.size(), stored.data(),
                          stored.size()) != target.size())
    corrupt(record.offset, "a record cannot be decompressed");
}

std::string Reader::readText(Record &record) {
  std::string text(record.header.plainBytes, '\0');
  readPlain(record, {reinterpret_cast<uint8_t *>(text.data()), text.size()});
  return text;
}

// Equal digests spare a comparison the reading of a chunk, but damage must still come to light.
void Reader::verifyUnreadChunks() {
  for (; verifiedChunks < chunks.size(); ++verifiedChunks) {
    Record &record = chunks[verifiedChunks];
    if (record.isVerified) continue;
    stored.resize(record.header.storedBytes);
    readStored(record, stored);
  }
}

void Reader::corrupt(uint64_t offset, const std::string &problem) const {
  throw Error("'" + path() + "' is corrupt at byte " + std::to_string(offset) + ": " + problem);
}

} // namespace cuport::trace
