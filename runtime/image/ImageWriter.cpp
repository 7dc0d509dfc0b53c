#include "runtime/image/ImageFormat.h"

#include <cstring>
#include <memory>
#include <stdexcept>
#include <zstd.h>

namespace cuport::image {
namespace {

using Bytes = std::vector<uint8_t>;

constexpr int kCompressionLevel = 3;

void appendInteger(Bytes &out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) out.push_back(static_cast<uint8_t>(value | 0x80));
  out.push_back(static_cast<uint8_t>(value));
}

void appendSized(Bytes &out, const auto &bytes) {
  appendInteger(out, bytes.size());
  out.insert(out.end(), bytes.begin(), bytes.end());
}

Bytes encodeRecord(const auto &record) {
  Bytes out;
  auto appendField = [&](uint32_t tag, const auto &bytes) {
    appendInteger(out, tag);
    appendSized(out, bytes);
  };
  format::visitFields(record, [&]<class T>(uint32_t tag, const T &value) {
    if constexpr (format::Scalar<T>) {
      Bytes integer;
      appendInteger(integer, static_cast<uint64_t>(value));
      appendField(tag, integer);
    } else if constexpr (format::ByteString<T>) {
      appendField(tag, value);
    } else {
      for (const auto &element : value) appendField(tag, encodeRecord(element));
    }
  });
  return out;
}

void appendSection(Bytes &out, const Bytes &record) {
  if (record.size() > format::kMaxSectionBytes)
    throw std::length_error("a kernel image holds at most 4 GB of initial values");
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, kCompressionLevel);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  Bytes packed(ZSTD_compressBound(record.size()));
  const size_t size =
      ZSTD_compress2(context.get(), packed.data(), packed.size(), record.data(), record.size());
  if (ZSTD_isError(size)) throw std::runtime_error(ZSTD_getErrorName(size));
  packed.resize(size);
  appendSized(out, packed);
}

} // namespace

std::vector<uint8_t> serialize(const KernelImage &image) {
  Bytes out(sizeof(format::Header));
  appendSection(out, encodeRecord(image));
  for (const Kernel &kernel : image.kernels) appendSection(out, encodeRecord(kernel.variants));
  const format::Header header{.bytes = out.size()};
  std::memcpy(out.data(), &header, sizeof header);
  return out;
}

} // namespace cuport::image
