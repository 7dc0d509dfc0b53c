#include "samples/benchmarks/harness/Plan.h"

namespace cuport::bench {
namespace {

/// Uniform in [0, 1) with 24 bits. Unlike <random>'s distributions, it is the same in every
/// library.
double nextFraction(uint64_t &state) {
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return static_cast<double>(state >> 40) * 0x1p-24;
}

} // namespace

size_t Plan::addBuffer(const void *data, size_t size, bool isResetEachRun) {
  const auto *bytes = static_cast<const unsigned char *>(data);
  buffers.push_back({Bytes(bytes, bytes + size), isResetEachRun});
  return buffers.size() - 1;
}

std::vector<float> randomFloats(int count, float low, float high, uint64_t seed) {
  std::vector<float> values(count);
  for (float &value : values) value = static_cast<float>(low + (high - low) * nextFraction(seed));
  return values;
}

std::vector<int> randomInts(int count, int low, int high, uint64_t seed) {
  std::vector<int> values(count);
  for (int &value : values) value = low + static_cast<int>((high - low) * nextFraction(seed));
  return values;
}

} // namespace cuport::bench
