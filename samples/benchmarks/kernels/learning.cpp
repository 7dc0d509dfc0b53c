#include "samples/benchmarks/harness/Plan.h"

#include <algorithm>
#include <cmath>

namespace cuport::bench {
namespace {

void maxPool(Plan &plan) {
  plan.isMemoryBound = true;
  const int planes = plan.size(64, 1024);
  const int size = 224;
  const int pooled = size / 2;
  const int count = planes * pooled * pooled;
  const std::vector<float> in = randomFloats(planes * size * size, -1, 1, 1);
  const auto out = plan.output<float>(count);
  plan.launch("maxPool", {{4096}, {256}}, plan.input(in), out, count, size, pooled);
  plan.expectCostly(out, 0, [&](int i) {
    float largest = -1;
    for (int k = 0; k < 9; ++k) {
      const int row = std::min(i / pooled % pooled * 2 + k / 3, size - 1);
      const int column = std::min(i % pooled * 2 + k % 3, size - 1);
      largest = std::max(largest, in[(i / (pooled * pooled) * size + row) * size + column]);
    }
    return largest;
  });
}

void convLayer(Plan &plan) {
  const int channels = plan.size(16, 64);
  const int size = plan.size(100, 300);
  const int count = channels * size * size;
  const std::vector<float> in = randomFloats(count, -1, 1, 1);
  const std::vector<float> filters = randomFloats(channels * channels * 9, -1, 1, 2);
  const auto out = plan.output<float>(count);
  plan.launch("convLayer", {{blocksFor(count, 256)}, {256}}, plan.input(in), plan.input(filters),
              out, channels, size, 3);
  plan.expectCostly(out, 1e-4, [&](int i) {
    double sum = 0;
    for (int k = 0; k < channels * 9; ++k) {
      const int row = i / size % size + k / 3 % 3 - 1;
      const int column = i % size + k % 3 - 1;
      if (std::min(row, column) >= 0 && std::max(row, column) < size)
        sum += 1.0 * in[(k / 9 * size + row) * size + column] *
               filters[i / (size * size) * channels * 9 + k];
    }
    return sum;
  });
}

void biasGelu(Plan &plan) {
  const int width = 3000;
  const int count = width * plan.size(300, 15000);
  const std::vector<float> in = randomFloats(count, -3, 3, 1);
  const std::vector<float> bias = randomFloats(width, -1, 1, 2);
  const auto out = plan.output<float>(count);
  plan.launch("biasGelu", {{blocksFor(count, 128)}, {128}}, plan.input(in), plan.input(bias), out,
              count, width);
  plan.expectCostly(out, 1e-5, [&](int i) {
    const double x = in[i] + bias[i % width];
    return x * (1 + std::tanh(0.7978846 * (x + 0.044715 * x * x * x))) / 2;
  });
}

void embedding(Plan &plan) {
  const int width = 768;
  const int length = 512;
  const int vocabulary = 5000;
  const std::vector<int> tokens = randomInts(length * plan.size(6, 150), 0, vocabulary, 1);
  const std::vector<float> words = randomFloats(vocabulary * width, -1, 1, 2);
  const std::vector<float> places = randomFloats(length * width, -1, 1, 3);
  const int count = static_cast<int>(tokens.size()) * width;
  const auto out = plan.output<float>(count);
  plan.launch("embedding", {{blocksFor(count, 512)}, {512}}, plan.input(tokens), plan.input(words),
              plan.input(places), out, count, length, width);
  plan.expectCostly(out, 0, [&](int i) {
    return words[tokens[i / width] * width + i % width] + places[i % (length * width)];
  });
}

void matmulBlocked(Plan &plan) {
  const int n = plan.size(384, 2048);
  plan.operations = 2.0 * n * n * n;
  const std::vector<float> a = randomFloats(n * n, -1, 1, 1);
  const std::vector<float> b = randomFloats(n * n, -1, 1, 2);
  const auto c = plan.output<float>(a.size());
  plan.launch("matmulBlocked", {{n / 64, n / 64}, {256}}, plan.input(a), plan.input(b), c, n);
  plan.expectCostly(c, 1e-3, [&](int i) {
    double sum = 0;
    for (int k = 0; k < n; ++k) sum += 1.0 * a[i / n * n + k] * b[k * n + i % n];
    return sum;
  });
}

void pairDistances(Plan &plan) {
  const int count = plan.size(700, 5000);
  const int dimensions = 50;
  const std::vector<float> points = randomFloats(count * dimensions, -1, 1, 1);
  const auto out = plan.output<float>(static_cast<size_t>(count) * count);
  plan.launch("pairDistances", {{blocksFor(count, 16), blocksFor(count, 16)}, {16, 16}},
              plan.input(points), out, count, dimensions);
  plan.expectCostly(out, 1e-5, [&](int i) {
    double sum = 0;
    for (int d = 0; d < dimensions; ++d)
      sum += std::pow(points[i / count * dimensions + d] - points[i % count * dimensions + d], 2);
    return std::sqrt(sum);
  });
}

void countLabels(Plan &plan) {
  const int count = plan.size(1000000, 30000000);
  const int kinds = 1000;
  const std::vector<int> labels = randomInts(count, 0, kinds, 1);
  const std::vector<int> weights = randomInts(count, 1, 9, 2);
  std::vector<int> totals(kinds);
  const auto out = plan.updated(totals);
  plan.launch("countLabels", {{blocksFor(count, 256)}, {256}}, plan.input(labels),
              plan.input(weights), out, count);
  for (int i = 0; i < count; ++i) totals[labels[i]] += weights[i];
  plan.expect(out, 0, [&](int i) { return totals[i]; });
}

} // namespace

std::vector<Benchmark> learningBenchmarks() {
  return {{"learning", "maxPool", maxPool},
          {"learning", "convLayer", convLayer},
          {"learning", "biasGelu", biasGelu},
          {"learning", "embedding", embedding},
          {"learning", "matmulBlocked", matmulBlocked},
          {"learning", "pairDistances", pairDistances},
          {"learning", "countLabels", countLabels}};
}

} // namespace cuport::bench
