#include "samples/benchmarks/harness/Plan.h"

#include <algorithm>
#include <cmath>

namespace cuport::bench {
namespace {

constexpr int kThreads = 256;

/// A matrix in compressed rows of up to `longestRow` entries, which lie near the diagonal.
void spmv(Plan &plan, const char *kernel, int longestRow, int threadsPerRow) {
  const int rows = plan.size(12'000'000, 96'000'000) / longestRow;
  const int band = 4096;
  std::vector<int> rowStart = {0};
  for (const int length : randomInts(rows, 1, longestRow, 1))
    rowStart.push_back(rowStart.back() + length);
  std::vector<int> columns = randomInts(rowStart.back(), 0, band, 2);
  for (int row = 0; row < rows; ++row)
    for (int j = rowStart[row]; j < rowStart[row + 1]; ++j) columns[j] = (row + columns[j]) % rows;
  const std::vector<float> values = randomFloats(rowStart.back(), -1, 1, 3);
  const std::vector<float> x = randomFloats(rows, -1, 1, 4);
  const auto y = plan.output<float>(rows);
  plan.launch(kernel, {{blocksFor(rows * threadsPerRow, kThreads)}, {kThreads}},
              plan.input(rowStart), plan.input(columns), plan.input(values), plan.input(x), y,
              rows);
  plan.expect(y, 1e-4, [&](int row) {
    double sum = 0;
    for (int j = rowStart[row]; j < rowStart[row + 1]; ++j) sum += values[j] * x[columns[j]];
    return sum;
  });
}

void binarySearch(Plan &plan) {
  const int n = 100'000;
  const int count = plan.size(250'000, 16'000'000);
  std::vector<int> sorted = randomInts(n, 0, 2, 1);
  for (int i = 0; i < n; ++i) sorted[i] += 2 * i;
  const std::vector<int> keys = randomInts(count, 0, 2 * n, 2);
  const auto positions = plan.output<int>(count);
  plan.launch("binarySearch", {{blocksFor(count, kThreads)}, {kThreads}}, plan.input(sorted), n,
              plan.input(keys), positions, count);
  plan.expect(positions, 0,
              [&](int i) { return sorted[keys[i] / 2] == keys[i] ? keys[i] / 2 : n; });
}

void mandelbrot(Plan &plan) {
  const int n = plan.size(500, 6000);
  const int limit = 256;
  const float step = 2.5F / static_cast<float>(n);
  const auto counts = plan.output<int>(static_cast<size_t>(n) * n);
  const int blocks = blocksFor(n, 16);
  plan.launch("mandelbrot", {{blocks, blocks}, {16, 16}}, counts, n, step, limit);
  plan.expectCostly(counts, 0, [&](int i) {
    const int row = i / n;
    const float real = std::fma(static_cast<float>(i % n), step, -2.0F);
    const float imaginary = std::fma(static_cast<float>(row), step, -1.25F);
    float x = 0;
    float y = 0;
    int count = 0;
    for (; count < limit && std::fma(x, x, y * y) <= 4; ++count) {
      const float nextX = std::fma(x, x, std::fma(-y, y, real));
      y = std::fma(2 * x, y, imaginary);
      x = nextX;
    }
    return count;
  });
}

void nearestCentre(Plan &plan) {
  const int count = plan.size(100'000, 3'000'000);
  const int centreCount = 32;
  const int dimensions = 16;
  // Whole coordinates make every distance exact, and so the nearest centre certain.
  const auto coordinates = [](int size, uint64_t seed) {
    const std::vector<int> whole = randomInts(size, 0, 500, seed);
    return std::vector<float>(whole.begin(), whole.end());
  };
  const std::vector<float> points = coordinates(count * dimensions, 1);
  const std::vector<float> centres = coordinates(centreCount * dimensions, 2);
  const auto nearest = plan.output<int>(count);
  plan.launch("nearestCentre", {{blocksFor(count, kThreads)}, {kThreads}}, plan.input(points),
              plan.input(centres), nearest, count, centreCount, dimensions);
  plan.expectCostly(nearest, 0, [&](int i) {
    std::vector<double> distances(centreCount);
    for (int centre = 0; centre < centreCount; ++centre)
      for (int d = 0; d < dimensions; ++d)
        distances[centre] += std::pow(points[d * count + i] - centres[centre * dimensions + d], 2);
    return static_cast<int>(std::min_element(distances.begin(), distances.end()) -
                            distances.begin());
  });
}

} // namespace

std::vector<Benchmark> irregularBenchmarks() {
  return {{"irregular", "spmvRow", [](Plan &plan) { spmv(plan, "spmvRow", 24, 1); }},
          {"irregular", "spmvWarp", [](Plan &plan) { spmv(plan, "spmvWarp", 160, 32); }},
          {"irregular", "binarySearch", binarySearch},
          {"irregular", "mandelbrot", mandelbrot},
          {"irregular", "nearestCentre", nearestCentre}};
}

} // namespace cuport::bench
