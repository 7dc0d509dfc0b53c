#include "runtime/device/Printf.h"
#include "runtime/image/ImageFormat.h"
#include "runtime/image/ImageReader.h"
#include "runtime/image/ImageText.h"
#include "unittests/fuzz/Fuzz.h"

#include <gtest/gtest.h>
#include <zstd.h>

#include <array>
#include <cstring>

namespace cuport {
namespace {

using fuzz::Mutator;
using namespace image;

KernelImage smallImage() {
  using enum HiddenParameter::Kind;
  Variant variant{
      .label = "a", .hiddenParameters = {{Symbol, 0, "s"}, {GridDim, 2, "g"}}, .blockShapes = {{}}};
  variant.bounds = {{{{Bound::Factor::Kind::Parameter, 1}}, 1, 9}};
  variant.tuning = {.isOptional = true, .blocksX = 2, .smallParameters = 2, .divisorParameters = 2};
  Kernel kernel{
      .name = "k", .parameters = {{"p", "", 8, 8, true}, {"n", "", 4, 4}}, .variants = {variant}};
  return {{{"s", 16, 8, {1, 2}, {{8, 0, -4}}}}, {kernel}};
}

/// Damages what one section holds, and packs it again so that its checksum is right.
std::vector<uint8_t> withDamagedSection(const std::vector<uint8_t> &whole, Mutator &mutator) {
  std::vector<uint8_t> result(sizeof(format::Header));
  const size_t chosen = mutator.below(2);
  for (size_t at = result.size(), section = 0; at < whole.size(); ++section) {
    while (whole[at++] >= 0x80) continue;
    const size_t packedBytes = ZSTD_findFrameCompressedSize(&whole[at], whole.size() - at);
    std::string record(ZSTD_getFrameContentSize(&whole[at], packedBytes), '\0');
    ZSTD_decompress(record.data(), record.size(), &whole[at], packedBytes);
    at += packedBytes;
    if (section == chosen && mutator.below(2))
      record[mutator.below(record.size())] = static_cast<char>(mutator.below(12));
    else if (section == chosen)
      record = mutator.damage(record, {"\xFF\xFF\xFF\xFF\x0F", "\x80"});
    std::array<uint8_t, 1024> packed{};
    const size_t bytes =
        ZSTD_compress(packed.data(), packed.size(), record.data(), record.size(), 1);
    result.insert(result.end(),
                  {static_cast<uint8_t>(bytes | 0x80), static_cast<uint8_t>(bytes >> 7)});
    result.insert(result.end(), packed.begin(), packed.begin() + bytes);
  }
  const format::Header header{.bytes = result.size()};
  std::memcpy(result.data(), &header, sizeof header);
  return result;
}

/// What a launch divides by, or indexes with.
void expectLaunchable(const Kernel &kernel) {
  for (const Parameter &parameter : kernel.parameters)
    EXPECT_TRUE(!parameter.isPointer || parameter.size == sizeof(void *));
  for (const Variant &variant : kernel.variants) {
    EXPECT_NE(variant.tuning.mergedBlocks(), 0U);
    for (const Bound &bound : variant.bounds)
      for (const Bound::Factor &factor : bound.factors)
        EXPECT_TRUE(factor.kind != Bound::Factor::Kind::Parameter ||
                    factor.offset + factor.size <= kernel.parameters.at(factor.index).size);
    for (uint64_t bits = variant.tuning.smallParameters, index = 0; bits; bits >>= 1, ++index)
      EXPECT_TRUE(!(bits & 1) || kernel.parameters.at(index).size >= sizeof(int));
    for (uint64_t bits = variant.tuning.divisorParameters, index = 0; bits; bits >>= 1, ++index)
      EXPECT_TRUE(!(bits & 1) || kernel.parameters.at(index).size <= sizeof(uint64_t));
  }
}

TEST(RuntimeFuzz, ImageRecords) {
  const std::vector<uint8_t> whole = serialize(smallImage());
  fuzz::run<ImageError>(5000, [&](Mutator &mutator) {
    for (const Kernel &kernel : deserialize(withDamagedSection(whole, mutator)).kernels)
      expectLaunchable(kernel);
  });
}

TEST(RuntimeFuzz, ModuleFiles) {
  const std::vector<uint8_t> whole = serialize(smallImage());
  fuzz::run<ImageError>(5000, [&](Mutator &mutator) {
    const auto bytes = fromText(mutator.damage(toText(whole), {"00", "ff", ";", "\r\n"}).c_str());
    if (!bytes) throw ImageError("no module");
    EXPECT_EQ(serialize(deserialize(*bytes)), whole);
  });
}

TEST(RuntimeFuzz, PrintfFormats) {
  const std::vector<std::string> formats = {"%d %-8.3f|%s", "%*.*e %llx%%", "%#08hhx %c %p %+Lg",
                                            "%5.2s %zu %a"};
  const std::vector<std::string> words = {"%", "%n", "%hhn", "%ls", "%1$s",
                                          "*", ".",  "l",    "-",   "%m"};
  const std::array<uint64_t, 4> values = {0, 5, ~uint64_t{4}, 0x7FF8000000000001};
  fuzz::run(500, [&](Mutator &mutator) {
    std::vector<uint64_t> arguments(mutator.below(5));
    for (uint64_t &argument : arguments) argument = mutator.pick(values);
    const std::string format = "<" + mutator.damage(mutator.pick(formats), words);
    const std::string text =
        runtime::formatPrintf(format, arguments, [](uint64_t) { return "text"; });
    EXPECT_TRUE(text.starts_with(format.substr(0, format.find('%'))));
    EXPECT_LT(text.size(), (arguments.size() + 1) << 21);
    return text.find('%') == std::string::npos;
  });
}

} // namespace
} // namespace cuport
