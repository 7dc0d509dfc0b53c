#include "samples/benchmarks/harness/Plan.h"

#include <algorithm>

namespace cuport::bench {
namespace {

constexpr int kThreads = 256;

void scan(Plan &plan, const char *kernel, int segment, bool isInclusive) {
  const int n = plan.size(1 << 21, 1 << 26);
  const std::vector<int> in = randomInts(n, 0, 1000, 1);
  const auto out = plan.output<int>(n);
  plan.launch(kernel, {{n / segment}, {kThreads}}, plan.input(in), out);
  plan.expect(out, 0, [&, sum = 0](int i) mutable {
    sum = i % segment == 0 ? in[i] : sum + in[i];
    return isInclusive ? sum : sum - in[i];
  });
}

void bitonicSort(Plan &plan) {
  const int n = plan.size(1 << 19, 1 << 24);
  std::vector<int> keys = randomInts(n, 0, 1 << 24, 1);
  const auto out = plan.output<int>(n);
  plan.launch("bitonicSort", {{n / kThreads}, {kThreads}}, plan.input(keys), out);
  for (auto segment = keys.begin(); segment != keys.end(); segment += kThreads)
    std::sort(segment, segment + kThreads);
  plan.expect(out, 0, [&](int i) { return keys[i]; });
}

} // namespace

std::vector<Benchmark> orderingBenchmarks() {
  return {
      {"ordering", "scanTree", [](Plan &plan) { scan(plan, "scanTree", 2 * kThreads, false); }},
      {"ordering", "scanShuffle", [](Plan &plan) { scan(plan, "scanShuffle", kThreads, true); }},
      {"ordering", "bitonicSort", bitonicSort}};
}

} // namespace cuport::bench
