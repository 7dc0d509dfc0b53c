// The parts of the runtime that need no device.
#include "runtime/device/Printf.h"
#include "runtime/opencl/BinaryCache.h"
#include "runtime/opencl/DeviceInfo.h"
#include "runtime/support/KeptRandomState.h"

#include <gtest/gtest.h>

#include <bit>
#include <filesystem>

namespace cuport::runtime {
namespace {

namespace fs = std::filesystem;

std::string format(const std::string &text, std::vector<uint64_t> arguments) {
  return formatPrintf(text, arguments, [](uint64_t) { return "text"; });
}

TEST(Printf, FormatsAsCDoes) {
  const auto minusOne = static_cast<uint64_t>(-1);
  const auto half = std::bit_cast<uint64_t>(0.5);
  EXPECT_EQ(format("%d %u %llu %hhu %zx", {minusOne, minusOne, minusOne, minusOne, minusOne}),
            "-1 4294967295 18446744073709551615 255 ffffffffffffffff");
  EXPECT_EQ(format("%+06.2f|%-8.1e|%lg|%a", {half, half, half, half}),
            "+00.50|5.0e-01 |0.5|0x1p-1");
  EXPECT_EQ(format("%*d|%*d|%.*s|%.*s", {3, 7, minusOne - 2, 7, 2, 1, minusOne, 1}),
            "  7|7  |te|text");
  EXPECT_EQ(format("%c%% %s %p %#o", {'x', 0, 16, 8}), "x% (null) 0x10 010");
}

TEST(Printf, LeavesWhatItCannotFormat) { EXPECT_EQ(format("%n %y %d %d %", {1}), "%n %y 1 %d %"); }

class Cache : public testing::Test {
protected:
  void SetUp() override { ASSERT_TRUE(mkdtemp(folder.data())); }
  void TearDown() override { fs::remove_all(folder); }

  std::string folder = testing::TempDir() + "cache with spaces XXXXXX";
};

TEST_F(Cache, TakesADamagedEntryForAMissingOne) {
  const BinaryCache cache(folder, 1000);
  cache.store("key", "binary");
  EXPECT_EQ(cache.load("key"), "binary");
  const fs::path file = fs::directory_iterator(folder)->path();
  for (const size_t bytes : {fs::file_size(file) - 1, size_t{3}, size_t{0}}) {
    fs::resize_file(file, bytes);
    EXPECT_EQ(cache.load("key"), std::nullopt);
  }
}

TEST_F(Cache, DropsTheLeastRecentlyUsedAndNoOtherFile) {
  const BinaryCache cache(folder, 1000);
  ASSERT_TRUE(writeAtomically(folder + "/notes.txt", std::string(2000, 'n')));
  cache.store("first", std::string(400, '1'));
  cache.store("second", std::string(400, '2'));
  for (const auto &file : fs::directory_iterator(folder))
    fs::last_write_time(file, file.last_write_time() - std::chrono::hours(1));
  EXPECT_TRUE(cache.load("first"));
  cache.store("third", std::string(400, '3'));
  EXPECT_TRUE(cache.load("first") && cache.load("third") && fs::exists(folder + "/notes.txt"));
  EXPECT_FALSE(cache.load("second"));
}

TEST_F(Cache, IsOffInAFolderThatOthersCanWriteTo) {
  EXPECT_TRUE(BinaryCache(folder + "/new", 1000).isUsable());
  EXPECT_EQ(fs::status(folder + "/new").permissions(), fs::perms::owner_all);
  fs::permissions(folder, fs::perms::all);
  EXPECT_FALSE(BinaryCache(folder, 1000).isUsable());
}

TEST(DeviceChoice, FollowsTheSettings) {
  const std::vector<DeviceInfo> devices = {
      {.name = "Xeon", .isCpu = true}, {.name = "RTX 4090"}, {.name = "Radeon 7"}};
  using Indices = std::vector<size_t>;
  EXPECT_EQ(selectDevices(devices, {}), (Indices{1, 2}));
  EXPECT_EQ(selectDevices({devices[0]}, {.visibleGpus = "3"}), Indices{0});
  EXPECT_EQ(selectDevices(devices, {.visibleGpus = "1,5,0"}), Indices{2});
  EXPECT_EQ(selectDevices(devices, {.device = " radeon, 0,4090 ,cpu"}), (Indices{2, 0, 1, 0}));
  EXPECT_THROW(selectDevices(devices, {.device = "7"}), Error);
  EXPECT_THROW(selectDevices(devices, {.visibleGpus = ""}), Error);
  EXPECT_THROW(selectDevices({}, {}), Error);
}

TEST(KeptRandomState, HidesDrawsFromTheProgram) {
  srandom(3);
  const long first = random();
  const long second = random();
  srandom(3);
  EXPECT_EQ(random(), first);
  {
    const KeptRandomState outer;
    {
      const KeptRandomState inner;
    }
    srandom(random());
  }
  EXPECT_EQ(random(), second);
}

} // namespace
} // namespace cuport::runtime
