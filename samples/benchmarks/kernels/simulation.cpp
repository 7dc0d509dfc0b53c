#include "samples/benchmarks/harness/Plan.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cuport::bench {
namespace {

void blendMatrices(Plan &plan) {
  plan.isMemoryBound = true;
  const int n = plan.size(1200, 7000);
  const std::vector<float> a = randomFloats(n * n, -1, 1, 1);
  const std::vector<float> b = randomFloats(n * n, -1, 1, 2);
  const auto c = plan.output<float>(a.size());
  plan.launch("blendMatrices", {{blocksFor(n, 16), blocksFor(n, 16)}, {16, 16}}, plan.input(a),
              plan.input(b), c, n, 0.25F);
  plan.expectCostly(c, 1e-6, [&](int i) { return 0.25 * a[i] + 0.75 * b[i]; });
}

void laplace3d(Plan &plan) {
  plan.isMemoryBound = true;
  const int n = plan.size(130, 400);
  const std::vector<float> in = randomFloats(n * n * n, -1, 1, 1);
  const auto out = plan.output<float>(in.size());
  plan.launch("laplace3d", {{blocksFor(n, 8), blocksFor(n, 8), blocksFor(n, 4)}, {8, 8, 4}},
              plan.input(in), out, n);
  plan.expectCostly(out, 1e-5, [&](int i) {
    double sum = 0;
    for (int step : {1, n, n * n}) {
      if (i / step % n > 0) sum += in[i - step] - in[i];
      if (i / step % n < n - 1) sum += in[i + step] - in[i];
    }
    return sum;
  });
}

void moveParticles(Plan &plan) {
  plan.isMemoryBound = true;
  const int count = plan.size(400000, 10000000);
  const double step = 0.5;
  const std::vector<float> before = randomFloats(count * 7, 0.1F, 1, 1);
  const auto particles = plan.updated(before);
  plan.launch("moveParticles", {{blocksFor(count, 256)}, {256}}, particles, count,
              static_cast<float>(step));
  plan.expectCostly(particles, 1e-5, [&](int i) -> double {
    const int field = i % 7;
    const float *p = &before[i - field];
    const float vz = p[5] - static_cast<float>(step) / p[6];
    const double z = p[2] + step * vz;
    if (field < 2) return p[field] + step * p[field + 3];
    if (field == 2) return std::abs(z);
    if (field == 5) return z < 0 ? -vz : vz;
    return p[field];
  });
}

void throwDarts(Plan &plan) {
  const int threads = plan.size(16384, 1 << 20);
  const int throws = plan.size(300, 1000);
  const auto hits = plan.output<int>(threads);
  plan.launch("throwDarts", {{threads / 128}, {128}}, hits, throws);
  plan.expectCostly(hits, 0, [&](int i) {
    uint64_t state = i;
    int inside = 0;
    for (int round = 0; round < throws; ++round) {
      state = state * 6364136223846793005U + 1442695040888963407U;
      const uint64_t x = state >> 53;
      const uint64_t y = state >> 42 & 2047;
      inside += x * x + y * y < 1U << 22;
    }
    return inside;
  });
}

void pathsThrough(Plan &plan) {
  const int n = plan.size(1500, 9000);
  const int k = 17;
  const std::vector<int> before = randomInts(n * n, 1, 1000, 1);
  const auto distances = plan.updated(before);
  plan.launch("pathsThrough", {{blocksFor(n, 16), blocksFor(n, 16)}, {16, 16}}, distances, n, k);
  plan.expectCostly(distances, 0, [&](int i) {
    return std::min(before[i], before[i / n * n + k] + before[k * n + i % n]);
  });
}

void visitLevel(Plan &plan) {
  const int nodes = plan.size(1000000, 12000000);
  const int level = 3;
  std::vector<int> firstEdge = randomInts(nodes + 1, 0, 9, 1);
  std::exclusive_scan(firstEdge.begin(), firstEdge.end(), firstEdge.begin(), 0);
  const std::vector<int> targets = randomInts(firstEdge.back(), 0, nodes, 2);
  std::vector<int> levels = randomInts(nodes, -6, level + 1, 3);
  const auto out = plan.updated(levels);
  plan.launch("visitLevel", {{blocksFor(nodes, 256)}, {256}}, plan.input(firstEdge),
              plan.input(targets), out, nodes, level);
  for (int node = 0; node < nodes; ++node)
    for (int edge = firstEdge[node]; levels[node] == level && edge < firstEdge[node + 1]; ++edge)
      if (levels[targets[edge]] < 0) levels[targets[edge]] = level + 1;
  plan.expect(out, 0, [&](int i) { return levels[i]; });
}

void lennardJones(Plan &plan) {
  const int atoms = plan.size(20000, 600000);
  const int each = 64;
  const int reach = 12;
  // On a lattice, no rounding decides which atoms are within reach.
  const std::vector<int> cells = randomInts(atoms * 4, 0, 5, 1);
  const std::vector<int> neighbours = randomInts(atoms * each, 0, atoms, 2);
  const auto forces = plan.output<float>(cells.size());
  plan.launch("lennardJones", {{blocksFor(atoms, 128)}, {128}},
              plan.input(std::vector<float>(cells.begin(), cells.end())), plan.input(neighbours),
              forces, atoms, each, static_cast<float>(reach));
  plan.expectCostly(forces, 1e-5, [&](int i) {
    double sum = 0;
    for (int j = 0; j < each && i % 4 < 3; ++j) {
      const auto apart = [&](int axis) {
        return cells[i / 4 * 4 + axis] - cells[neighbours[j * atoms + i / 4] * 4 + axis];
      };
      const double square = apart(0) * apart(0) + apart(1) * apart(1) + apart(2) * apart(2) + 1;
      if (square < reach) sum += apart(i % 4) * (2 * std::pow(square, -7) - std::pow(square, -4));
    }
    return sum;
  });
}

void reducePairs(Plan &plan) {
  const int blocks = plan.size(4000, 200000);
  const std::vector<int> in = randomInts(blocks * 256, -1000, 1000, 1);
  const auto sums = plan.output<int>(blocks);
  plan.launch("reducePairs", {{blocks}, {256}}, plan.input(in), sums);
  plan.expect(sums, 0, [&](ptrdiff_t i) {
    return std::reduce(in.begin() + i * 256, in.begin() + (i + 1) * 256);
  });
}

} // namespace

std::vector<Benchmark> simulationBenchmarks() {
  return {
      {"simulation", "blendMatrices", blendMatrices}, {"simulation", "laplace3d", laplace3d},
      {"simulation", "moveParticles", moveParticles}, {"simulation", "throwDarts", throwDarts},
      {"simulation", "pathsThrough", pathsThrough},   {"simulation", "visitLevel", visitLevel},
      {"simulation", "lennardJones", lennardJones},   {"simulation", "reducePairs", reducePairs}};
}

} // namespace cuport::bench
