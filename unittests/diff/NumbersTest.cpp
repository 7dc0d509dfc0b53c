#include "runtime/diff/numbers/Series.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace cuport::diff {
namespace {

template <typename Value> ChunkSource chunksOf(const std::vector<Value> &values) {
  return [&values](uint64_t chunk, Bytes &target) {
    const auto *bytes = reinterpret_cast<const uint8_t *>(values.data());
    target.assign(bytes + chunk * kChunkBytes,
                  bytes + std::min(values.size() * sizeof(Value), (chunk + 1) * kChunkBytes));
  };
}

template <typename Value>
Statistics compare(Scalar type, const std::vector<Value> &reference, const std::vector<Value> &port,
                   const Tolerance &tolerance = {}) {
  const Series series = Series::plain("x", type, 0, reference.size() * sizeof(Value));
  return compareBuffers({&series, 1}, {series.end, chunksOf(reference), chunksOf(port)}, tolerance)
      .at(0)
      .statistics;
}

Statistics compareFloats(const std::vector<float> &reference, const std::vector<float> &port,
                         const Tolerance &tolerance = {}) {
  return compare(Scalar::F32, reference, port, tolerance);
}

TEST(NumbersTest, CountsUlpsAcrossChunks) {
  const std::vector<float> reference(200000, 1.5F);
  std::vector<float> port = reference;
  port[3] += 0x1p-23F;
  port[150000] -= 5 * 0x1p-23F;
  const Statistics statistics = compareFloats(reference, port);
  EXPECT_EQ(statistics.differing, 2U);
  EXPECT_EQ(statistics.outside, 0U);
  EXPECT_EQ(statistics.ulp.max, 5);
  EXPECT_EQ(statistics.ulp.sum, 6);
  EXPECT_EQ(statistics.absolute.max, 5 * 0x1p-23);
  EXPECT_EQ(statistics.worst.index, 150000U);
  EXPECT_EQ(statistics.histogram[1], 1U);
  EXPECT_EQ(statistics.histogram[3], 1U);
}

TEST(NumbersTest, CountsUlpsThroughZero) {
  EXPECT_EQ(compareFloats({0x1p-149F, 1}, {-0x1p-148F, 1}).ulp.max, 3);
  const Statistics zeros = compareFloats({0.0F}, {-0.0F});
  EXPECT_EQ(zeros.differing, 1U);
  EXPECT_EQ(zeros.outside, 0U);
}

TEST(NumbersTest, PassesTheNoiseOfSumsThatCancel) {
  std::minstd_rand random;
  std::uniform_real_distribution<float> uniform(-1, 1);
  std::vector<float> forwards(4000), backwards(4000), terms(256);
  for (size_t i = 0; i < forwards.size(); ++i) {
    for (float &term : terms) forwards[i] += term = uniform(random);
    for (size_t k = terms.size(); k-- > 0;) backwards[i] += terms[k];
  }
  const Statistics statistics = compareFloats(forwards, backwards);
  EXPECT_GT(statistics.relative.max, 1e-4);
  EXPECT_EQ(statistics.outside, 0U);
}

TEST(NumbersTest, FailsAnErrorOfOneInTenThousandAtAnyScale) {
  for (const float scale : {1e-30F, 1e-6F, 1.0F, 1e20F})
    EXPECT_EQ(compareFloats({scale, 2 * scale, 3 * scale}, {scale * 1.0001F, 2 * scale, 3 * scale})
                  .outside,
              1U)
        << scale;
}

TEST(NumbersTest, TakesTheUsersTolerance) {
  EXPECT_EQ(compareFloats({1, 1}, {1.0001F, 1}, {.relative = 1e-3}).outside, 0U);
  EXPECT_EQ(compareFloats({1, 1}, {1 + 0x1p-23F, 1}, {.relative = 0}).outside, 1U);
  EXPECT_EQ(compareFloats({1, 0}, {1, 1e-7F}, {.absolute = 1e-9}).outside, 1U);
}

TEST(NumbersTest, TellsNanFromInfinity) {
  const Statistics statistics =
      compareFloats({NAN, NAN, INFINITY, INFINITY, 1}, {-NAN, 1, INFINITY, -INFINITY, INFINITY});
  EXPECT_EQ(statistics.nanMismatches, 1U);
  EXPECT_EQ(statistics.infinityMismatches, 2U);
  EXPECT_EQ(statistics.outside, 3U);
}

TEST(NumbersTest, ComparesIntegersExactly) {
  EXPECT_EQ(compare<int64_t>(Scalar::I64, {INT64_MAX, -5}, {INT64_MAX - 1, -5}).outside, 1U);
  EXPECT_EQ(compare<int8_t>(Scalar::I8, {-128}, {127}).absolute.max, 255);
}

TEST(NumbersTest, RoundsToEveryHalfAndBfloat) {
  for (const Scalar type : {Scalar::F16, Scalar::BF16})
    for (uint32_t bits = 0; bits <= UINT16_MAX; ++bits) {
      const double value = toDouble(type, reinterpret_cast<const uint8_t *>(&bits));
      uint32_t rounded = 0;
      storeRounded(type, value * (1 + 0x1p-13), reinterpret_cast<uint8_t *>(&rounded));
      if (!std::isnan(value)) {
        ASSERT_EQ(rounded, bits);
      }
    }
}

} // namespace
} // namespace cuport::diff
