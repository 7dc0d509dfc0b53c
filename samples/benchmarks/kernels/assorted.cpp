#include "samples/benchmarks/harness/Plan.h"

#include <algorithm>
#include <cmath>

namespace cuport::bench {
namespace {

Bytes randomBytes(int count, int end) {
  const std::vector<int> values = randomInts(count, 0, end, 1);
  return {values.begin(), values.end()};
}

uint32_t shiftedByByte(uint32_t crc) {
  for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0xEDB88320;
  return crc;
}

void checksums(Plan &plan) {
  const int count = plan.size(20000, 500000);
  const int length = 200;
  const Bytes messages = randomBytes(count * length, 256);
  std::vector<uint32_t> table(256);
  for (uint32_t byte = 0; byte < table.size(); ++byte) table[byte] = shiftedByByte(byte);
  const auto out = plan.output<uint32_t>(count);
  plan.launch("checksums", {{blocksFor(count, 256)}, {256}}, plan.input(messages),
              plan.input(table), out, count, length);
  plan.expectCostly(out, 0, [&](int i) {
    uint32_t crc = UINT32_MAX;
    for (int k = 0; k < length; ++k) crc = shiftedByByte(crc ^ messages[i * length + k]);
    return ~crc;
  });
}

void cosineBlocks(Plan &plan) {
  const int n = plan.size(1000, 6000);
  const std::vector<float> in = randomFloats(n * n, -1, 1, 1);
  const std::vector<float> basis = randomFloats(64, -1, 1, 2);
  const auto out = plan.output<float>(in.size());
  plan.launch("cosineBlocks", {{n / 8, n / 8}, {8, 8}}, plan.input(in), plan.input(basis), out, n);
  plan.expectCostly(out, 1e-4, [&](int i) {
    const int row = i / n % 8;
    const int column = i % 8;
    double sum = 0;
    for (int k = 0; k < 64; ++k)
      sum += 1.0 * basis[row * 8 + k / 8] * in[i + (k / 8 - row) * n + k % 8 - column] *
             basis[column * 8 + k % 8];
    return sum;
  });
}

void nearestFew(Plan &plan) {
  const int count = plan.size(2000, 100000);
  const int size = 3000;
  const std::vector<int> queries = randomInts(2 * count, 0, 10000, 1);
  const std::vector<int> points = randomInts(2 * size, 0, 10000, 2);
  const auto out = plan.output<int>(size_t{8} * count);
  plan.launch("nearestFew", {{blocksFor(count, 128)}, {128}}, plan.input(queries),
              plan.input(points), out, count, size);
  plan.expectCostly(out, 0, [&](int i) {
    std::vector<double> distances(size);
    for (int j = 0; j < 2 * size; ++j) {
      const int apart = queries[i / 8 * 2 + j % 2] - points[j];
      distances[j / 2] += apart * apart;
    }
    std::ranges::partial_sort(distances, distances.begin() + 8);
    return distances[i % 8];
  });
}

void modularPowers(Plan &plan) {
  const int count = plan.size(100000, 10000000);
  const uint32_t prime = 1000000007;
  const uint32_t exponent = 1003;
  const std::vector<int> bases = randomInts(count, 1, prime, 1);
  const auto out = plan.output<uint32_t>(count);
  plan.launch("modularPowers", {{blocksFor(count, 256)}, {256}}, plan.input(bases), out, count,
              exponent, prime);
  plan.expectCostly(out, 0, [&](int i) {
    uint64_t power = 1;
    for (uint32_t k = 0; k < exponent; ++k) power = power * bases[i] % prime;
    return static_cast<uint32_t>(power);
  });
}

void columnPeaks(Plan &plan) {
  plan.isMemoryBound = true;
  const int rows = plan.size(2000, 20000);
  const int columns = plan.size(1000, 3000);
  const std::vector<float> matrix = randomFloats(rows * columns, 0, 1, 1);
  const auto peaks = plan.output<float>(columns);
  plan.launch("columnPeaks", {{columns}, {128}}, plan.input(matrix), peaks, rows, columns);
  plan.expectCostly(peaks, 0, [&](int i) {
    float peak = 0;
    for (int row = 0; row < rows; ++row) peak = std::max(peak, matrix[row * columns + i]);
    return peak;
  });
}

void moveChannels(Plan &plan) {
  plan.isMemoryBound = true;
  const int channels = 24;
  const int pixels = 3136;
  const int count = plan.size(24, 640) * channels * pixels;
  const std::vector<float> in = randomFloats(count, -1, 1, 1);
  const auto out = plan.output<float>(count);
  plan.launch("moveChannels", {{blocksFor(count, 256)}, {256}}, plan.input(in), out, count,
              channels, pixels);
  plan.expectCostly(out, 0, [&](int i) {
    const int within = i % (channels * pixels);
    return in[i - within + within % channels * pixels + within / channels];
  });
}

void lifeStep(Plan &plan) {
  const int n = plan.size(1500, 9000);
  const Bytes cells = randomBytes(n * n, 2);
  const auto next = plan.output<unsigned char>(cells.size());
  plan.launch("lifeStep", {{blocksFor(n, 16), blocksFor(n, 16)}, {16, 16}}, plan.input(cells), next,
              n);
  plan.expectCostly(next, 0, [&](int i) {
    int alive = 0;
    for (int k = 0; k < 9; ++k)
      alive += cells[(i / n + k / 3 - 1 + n) % n * n + (i % n + k % 3 - 1 + n) % n];
    return alive == 3 || (alive == 4 && cells[i] != 0);
  });
}

void collatzSteps(Plan &plan) {
  const int count = plan.size(60000, 10000000);
  const auto steps = plan.output<int>(count);
  plan.launch("collatzSteps", {{blocksFor(count, 256)}, {256}}, steps, count);
  plan.expectCostly(steps, 0, [](int i) {
    int taken = 0;
    for (uint64_t value = i + 1; value != 1; ++taken) value = value % 2 ? 3 * value + 1 : value / 2;
    return taken;
  });
}

} // namespace

std::vector<Benchmark> assortedBenchmarks() {
  return {{"assorted", "checksums", checksums},     {"assorted", "cosineBlocks", cosineBlocks},
          {"assorted", "nearestFew", nearestFew},   {"assorted", "modularPowers", modularPowers},
          {"assorted", "columnPeaks", columnPeaks}, {"assorted", "moveChannels", moveChannels},
          {"assorted", "lifeStep", lifeStep},       {"assorted", "collatzSteps", collatzSteps}};
}

} // namespace cuport::bench
