#include "runtime/diff/comparison/Comparison.h"
#include "runtime/trace/Names.h"
#include "runtime/trace/Reader.h"
#include "runtime/trace/Writer.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>

namespace cuport::trace {
namespace {

namespace fs = std::filesystem;

Bytes randomBytes(size_t size) {
  Bytes bytes(size);
  std::minstd_rand random(size);
  for (uint8_t &byte : bytes) byte = random() >> 8;
  return bytes;
}

class TraceTest : public testing::Test {
protected:
  ~TraceTest() override { fs::remove(path); }

  /// Each launch changes the first byte of one buffer.
  void write(unsigned launches, Bytes memory) {
    Writer writer(path, {"test", "a device"});
    const auto kernel = std::make_shared<Kernel>(Kernel{"step", {{.size = 8}}});
    for (unsigned i = 0; i < launches; ++i) {
      Buffer buffer{.address = 0x1000, .before = writer.store(memory)};
      ++memory[0];
      buffer.after = writer.store(memory);
      writer.write({i, kernel, {}, {Bytes(8)}, {buffer}});
    }
    writer.finish();
  }

  /// The launches read, and whether the trace is whole.
  std::pair<unsigned, bool> read() const {
    Reader reader(path);
    unsigned launches = 0;
    while (reader.next()) ++launches;
    return {launches, reader.isWhole()};
  }

  void flipBit(std::streamoff offset) const {
    std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
    const int byte = file.seekg(offset).get();
    file.seekp(offset).put(static_cast<char>(byte ^ 16));
  }

  const std::string path = testing::TempDir() + "cuport-" + std::to_string(getpid()) + ".trace";
};

TEST_F(TraceTest, ReadsBackWhatWasWritten) {
  Bytes memory = randomBytes(2 * kChunkBytes + 5);
  write(1, memory);
  Reader reader(path);
  EXPECT_EQ(reader.header().device, "a device");
  const Launch launch = reader.next().value();
  EXPECT_EQ(launch.kernel->name, "step");
  EXPECT_EQ(reader.readAll(launch.buffers.at(0).before), memory);
  ++memory[0];
  EXPECT_EQ(reader.readAll(launch.buffers.at(0).after), memory);
}

TEST_F(TraceTest, StoresUnchangedChunksOnce) {
  write(3, randomBytes(8 * kChunkBytes));
  EXPECT_LT(fs::file_size(path), (8 + 3) * kChunkBytes + 4096);
}

TEST_F(TraceTest, Compresses) {
  write(1, Bytes(kChunkBytes));
  EXPECT_LT(fs::file_size(path), 2048U);
}

TEST_F(TraceTest, NoticesDamageToAnyByte) {
  write(2, randomBytes(40));
  for (std::streamoff offset = 0; offset < static_cast<std::streamoff>(fs::file_size(path));
       ++offset) {
    flipBit(offset);
    EXPECT_THROW(read(), Error) << "at byte " << offset;
    flipBit(offset);
  }
  EXPECT_EQ(read(), std::pair(2U, true));
}

TEST_F(TraceTest, KeepsTheWholeLaunchesOfATruncatedFile) {
  write(3, randomBytes(40));
  unsigned previous = 3;
  for (uintmax_t size = fs::file_size(path) - 1; previous != 0; --size) {
    fs::resize_file(path, size);
    const auto [launches, isWhole] = read();
    EXPECT_FALSE(isWhole);
    ASSERT_TRUE(launches == previous || launches == previous - 1) << "at size " << size;
    previous = launches;
  }
}

TEST_F(TraceTest, TellsWhatWasNotRecordedWhereLaunchesPart) {
  write(1, Bytes(8));
  const std::string otherPath = path + ".other";
  Writer writer(otherPath, {});
  writer.note("graphs are not recorded");
  writer.write({0, std::make_shared<Kernel>(Kernel{"later"})});
  writer.finish();
  Reader reference(otherPath), port(path);
  fs::remove(otherPath);
  diff::Report report;
  diff::Comparison(reference, {}, {}, report).compareWith(port, nullptr);
  EXPECT_NE(report.divergence, "");
  EXPECT_EQ(report.notes, std::vector<std::string>{"in the reference, graphs are not recorded"});
}

TEST(NamesTest, ChoosesAKernelByAnyOfItsSpellings) {
  const std::string mangled = "_ZN7physics7advanceIfEEv5WorldT_";
  for (const std::string name : {"physics::advance<float>", "physics::advance", "advance"})
    EXPECT_TRUE(Selection{{name}}.choosesKernel(mangled)) << name;
  EXPECT_FALSE(Selection{{"physics"}}.choosesKernel(mangled));
  EXPECT_FALSE(Selection{{"adv"}}.choosesKernel(mangled));
}

TEST(NamesTest, LeavesOutWhatCompilersSpellDifferently) {
  EXPECT_EQ(sourceName("_ZN12_GLOBAL__N_14stepEPf"), "step");
  EXPECT_EQ(sourceName("_ZN37_GLOBAL__N__0a1b2c3d_5_ab_cu_12345678"
                       "4stepEPf"),
            "step");
  EXPECT_EQ(parameterTypes("_Z4stepPKfi"), (std::vector<std::string>{"float const*", "int"}));
}

} // namespace
} // namespace cuport::trace
