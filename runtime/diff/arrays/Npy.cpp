#include "runtime/diff/arrays/Npy.h"

#include <algorithm>
#include <charconv>

namespace cuport::diff {
namespace {

constexpr uint32_t kMaxHeaderBytes = 1 << 20;
/// An array in Fortran order is turned round in memory.
constexpr uint64_t kMaxFortranBytes = uint64_t{2} << 30;

/// The text after `'key':` in the header's Python dictionary.
std::string_view valueOf(std::string_view header, std::string_view key) {
  const size_t start = header.find_first_not_of(": ", header.find(':', header.find(key)));
  return start == std::string_view::npos ? std::string_view() : header.substr(start);
}

std::optional<std::vector<uint64_t>> parseShape(std::string_view text) {
  if (!text.starts_with('(')) return std::nullopt;
  std::vector<uint64_t> shape;
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of("(, L"), text.size()));
    if (text.starts_with(')')) return shape;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), shape.emplace_back());
    if (error != std::errc()) return std::nullopt;
    text.remove_prefix(end - text.begin());
  }
}

/// `f4` and the like.
std::optional<Scalar> scalarOf(std::string_view code) {
  if (code == "b1") return Scalar::U8;
  if (code == "c8") return Scalar::F32;
  if (code == "c16") return Scalar::F64;
  if (code.size() != 2 || std::isdigit(static_cast<unsigned char>(code[1])) == 0) return {};
  return parseScalar(code[0] + std::to_string(8 * (code[1] - '0')));
}

Bytes toRowMajor(const Bytes &columnMajor, std::span<const uint64_t> shape, size_t elementBytes) {
  Bytes result(columnMajor.size());
  for (uint64_t source = 0; source < columnMajor.size() / elementBytes; ++source) {
    uint64_t rest = source;
    uint64_t target = 0;
    for (const uint64_t extent : shape) {
      target = target * extent + rest % extent;
      rest /= extent;
    }
    std::memcpy(&result[target * elementBytes], &columnMajor[source * elementBytes], elementBytes);
  }
  return result;
}

} // namespace

Array openNpy(const std::shared_ptr<trace::File> &file) {
  const auto fail = [&](const std::string &problem) {
    return Error("'" + file->path() + "' " + problem);
  };
  std::array<uint8_t, 12> start = {};
  file->read(0, start);
  const uint8_t version = start[kNpyMagic.size()];
  if (version < 1 || version > 3) throw fail("has unknown .npy version " + std::to_string(version));
  const uint64_t headerStart = version == 1 ? 10 : 12;
  const uint32_t headerBytes = version == 1 ? load<uint16_t>(&start[8]) : load<uint32_t>(&start[8]);
  if (headerBytes > kMaxHeaderBytes) throw fail("has a .npy header of over 1 MB");
  std::string header(headerBytes, '\0');
  file->read(headerStart, {reinterpret_cast<uint8_t *>(header.data()), header.size()});

  const std::string_view description = valueOf(header, "descr");
  const std::optional<std::vector<uint64_t>> shape = parseShape(valueOf(header, "shape"));
  if (description.size() < 4 || !shape) throw fail("has a damaged .npy header");
  const std::string_view code = description.substr(2, description.find(description[0], 2) - 2);
  Array array{".npy", scalarOf(code), *shape};
  if (!array.type) throw fail("holds records, objects, text or numbers of over 64 bits");
  const size_t size = sizeOf(*array.type);
  const bool isComplex = code.starts_with('c');
  if (isComplex) array.shape.push_back(2);

  const uint64_t dataStart = headerStart + headerBytes;
  uint64_t bytes = size;
  for (const uint64_t extent : array.shape)
    if (__builtin_mul_overflow(bytes, extent, &bytes)) throw fail("has an impossible shape");
  if (bytes > file->size() - dataStart) throw fail("is truncated");
  array.read = [=, isBigEndian = description[1] == '>'](uint64_t offset,
                                                        std::span<uint8_t> target) {
    file->read(dataStart + offset, target);
    for (size_t at = 0; isBigEndian && at < target.size(); at += size)
      std::ranges::reverse(target.subspan(at, size));
  };
  if (valueOf(header, "fortran_order").starts_with("True") && shape->size() > 1) {
    if (bytes > kMaxFortranBytes) throw fail("is in Fortran order, which is read up to 2 GB only");
    Bytes columnMajor(bytes);
    array.read(0, columnMajor);
    holdInMemory(array, toRowMajor(columnMajor, *shape, isComplex ? 2 * size : size));
  }
  return array;
}

} // namespace cuport::diff
