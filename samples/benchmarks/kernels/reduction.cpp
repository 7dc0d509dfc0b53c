#include "samples/benchmarks/harness/Plan.h"

namespace cuport::bench {
namespace {

constexpr int kThreads = 256;

template <class T> double segmentSum(const std::vector<T> &values, size_t segment, size_t length) {
  double sum = 0;
  for (size_t i = segment * length; i < (segment + 1) * length && i < values.size(); ++i)
    sum += values[i];
  return sum;
}

void reduceShared(Plan &plan) {
  plan.isMemoryBound = true;
  const int n = plan.size(4'000'000, 64'000'000);
  const int segment = 2 * kThreads;
  const int blocks = blocksFor(n, segment);
  const std::vector<float> in = randomFloats(n, 0, 1, 1);
  const auto sums = plan.output<float>(blocks);
  plan.launch("reduceShared", {{blocks}, {kThreads}, kThreads * sizeof(float)}, plan.input(in),
              sums, n);
  plan.expect(sums, 1e-5, [&](int block) { return segmentSum(in, block, segment); });
}

void reduceShuffle(Plan &plan) {
  plan.isMemoryBound = true;
  const int n = plan.size(4'000'000, 64'000'000);
  const int blocks = blocksFor(n, kThreads);
  const std::vector<int> in = randomInts(n, 0, 1000, 1);
  const auto sums = plan.output<int>(blocks);
  plan.launch("reduceShuffle", {{blocks}, {kThreads}}, plan.input(in), sums, n);
  plan.expect(sums, 0, [&](int block) { return segmentSum(in, block, kThreads); });
}

void dotProduct(Plan &plan) {
  plan.isMemoryBound = true;
  const int n = plan.size(8'000'000, 64'000'000);
  const std::vector<float> a = randomFloats(n, 0, 1, 1);
  const std::vector<float> b = randomFloats(n, 0, 1, 2);
  const auto result = plan.updated(std::vector<float>(1));
  plan.launch("dotProduct", {{1024}, {kThreads}}, plan.input(a), plan.input(b), result, n);
  plan.expect(result, 1e-4, [&](int) {
    double sum = 0;
    for (int i = 0; i < n; ++i) sum += a[i] * b[i];
    return sum;
  });
}

void histogram(Plan &plan) {
  const int n = plan.size(8'000'000, 128'000'000);
  const std::vector<int> values = randomInts(n, 0, 256, 1);
  std::vector<unsigned> counts(256);
  const auto bins = plan.updated(counts);
  plan.launch("histogram", {{1024}, {kThreads}}, plan.input(Bytes(values.begin(), values.end())),
              bins, n);
  for (const int value : values) ++counts[value];
  plan.expect(bins, 0, [&](int bin) { return counts[bin]; });
}

} // namespace

std::vector<Benchmark> reductionBenchmarks() {
  return {{"reduction", "reduceShared", reduceShared},
          {"reduction", "reduceShuffle", reduceShuffle},
          {"reduction", "dotProduct", dotProduct},
          {"reduction", "histogram", histogram}};
}

} // namespace cuport::bench
