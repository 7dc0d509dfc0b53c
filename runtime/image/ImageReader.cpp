#include "runtime/image/ImageReader.h"
#include "runtime/image/ImageFormat.h"

#include <bit>
#include <cstring>
#include <memory>
#include <zstd.h>

namespace cuport::image {
namespace {

using ByteSpan = std::span<const uint8_t>;

void require(bool condition) {
  if (!condition) throw ImageError("the kernel image is damaged");
}

uint64_t takeInteger(ByteSpan &bytes) {
  uint64_t value = 0;
  for (unsigned shift = 0;; shift += 7) {
    require(!bytes.empty() && shift < 64);
    const uint8_t byte = bytes.front();
    bytes = bytes.subspan(1);
    value |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return value;
  }
}

ByteSpan takeSized(ByteSpan &bytes) {
  const uint64_t size = takeInteger(bytes);
  require(size <= bytes.size());
  const ByteSpan taken = bytes.first(size);
  bytes = bytes.subspan(size);
  return taken;
}

void decodeRecord(ByteSpan bytes, auto &record) {
  while (!bytes.empty()) {
    const uint64_t storedTag = takeInteger(bytes);
    ByteSpan content = takeSized(bytes);
    format::visitFields(record, [&]<class T>(uint32_t tag, T &value) {
      if (tag != storedTag) return;
      if constexpr (format::Scalar<T>)
        value = static_cast<T>(takeInteger(content));
      else if constexpr (format::ByteString<T>)
        value.assign(content.begin(), content.end());
      else
        decodeRecord(content, value.emplace_back());
    });
  }
}

void decodeSection(ByteSpan packed, auto &record) {
  const uint64_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  require(size <= format::kMaxSectionBytes);
  // Left uninitialised, so a damaged size costs no memory.
  const auto bytes = std::make_unique_for_overwrite<uint8_t[]>(size);
  require(ZSTD_decompress(bytes.get(), size, packed.data(), packed.size()) == size);
  decodeRecord({bytes.get(), size}, record);
}

format::Header readHeader(const void *start) {
  format::Header header;
  std::memcpy(&header, start, sizeof header);
  if (header.magic != format::kMagic)
    throw ImageError("the device code was not compiled by cuport-cc");
  if (header.version > format::kVersion)
    throw ImageError("the device code was compiled by a newer cuport; update the runtime");
  require(header.bytes >= sizeof header);
  return header;
}

void validate(const Symbol &symbol, size_t symbolCount) {
  require(symbol.initialBytes.size() <= symbol.size && std::has_single_bit(symbol.alignment));
  for (const Symbol::Relocation &relocation : symbol.relocations)
    require(relocation.target < symbolCount && symbol.size >= sizeof(uint64_t) &&
            relocation.offset <= symbol.size - sizeof(uint64_t));
}

void validate(const Kernel &kernel) {
  for (const Parameter &parameter : kernel.parameters)
    require(!parameter.isPointer || parameter.size == sizeof(uint64_t));
}

bool isValid(const HiddenParameter &parameter, size_t symbolCount) {
  switch (parameter.kind) {
    using enum HiddenParameter::Kind;
  case Symbol: return parameter.index < symbolCount;
  case GridDim:
  case BlockDim: return parameter.index < 3;
  case DynamicShared:
  case DynamicSharedBytes:
  case Status:
  case Heap:
  case Scratch:
  case Phase:
  case BlocksPerWorker: return true;
  }
  return false;
}

bool isValid(const Bound::Factor &factor, const Kernel &kernel) {
  using enum Bound::Factor::Kind;
  if (factor.kind == GridDim || factor.kind == BlockDim) return factor.index < 3;
  return factor.kind == Parameter && factor.index < kernel.parameters.size() &&
         factor.size <= sizeof(uint64_t) &&
         uint64_t{factor.offset} + factor.size <= kernel.parameters[factor.index].size;
}

void validate(const Variant &variant, const Kernel &kernel, size_t symbolCount) {
  require(variant.form <= Form::Block && variant.pointerAlignment != 0 &&
          variant.tuning.mergedBlocks() != 0);
  for (const BlockShapes &shapes : variant.blockShapes) require(shapes.multipleOfX != 0);
  for (const HiddenParameter &parameter : variant.hiddenParameters)
    require(isValid(parameter, symbolCount));
  for (const Bound &bound : variant.bounds)
    for (const Bound::Factor &factor : bound.factors) require(isValid(factor, kernel));
  for (uint64_t rest = variant.tuning.smallParameters; rest; rest &= rest - 1) {
    const size_t index = std::countr_zero(rest);
    require(index < kernel.parameters.size() && kernel.parameters[index].size >= sizeof(uint32_t));
  }
  for (uint64_t rest = variant.tuning.divisorParameters; rest; rest &= rest - 1) {
    const size_t index = std::countr_zero(rest);
    require(index < kernel.parameters.size() && kernel.parameters[index].size <= sizeof(uint64_t));
  }
}

} // namespace

ByteSpan imageBytesAt(const void *start) {
  return {static_cast<const uint8_t *>(start), readHeader(start).bytes};
}

ImageReader::ImageReader(ByteSpan bytes) {
  require(bytes.size() >= sizeof(format::Header));
  const uint64_t size = readHeader(bytes.data()).bytes;
  require(size <= bytes.size());
  ByteSpan sections = bytes.first(size).subspan(sizeof(format::Header));
  decodeSection(takeSized(sections), image);
  for (const Symbol &symbol : image.symbols) validate(symbol, image.symbols.size());
  for (const Kernel &kernel : image.kernels) {
    validate(kernel);
    packedVariants.push_back(takeSized(sections));
  }
}

std::vector<Variant> ImageReader::readVariants(size_t kernelIndex) const {
  std::vector<Variant> variants;
  decodeSection(packedVariants.at(kernelIndex), variants);
  for (const Variant &variant : variants)
    validate(variant, image.kernels[kernelIndex], image.symbols.size());
  return variants;
}

KernelImage deserialize(ByteSpan bytes) {
  const ImageReader reader(bytes);
  KernelImage image = reader.outline();
  for (size_t index = 0; index < image.kernels.size(); ++index)
    image.kernels[index].variants = reader.readVariants(index);
  return image;
}

} // namespace cuport::image
