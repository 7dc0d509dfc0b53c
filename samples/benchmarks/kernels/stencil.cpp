#include "samples/benchmarks/harness/Plan.h"

#include <algorithm>
#include <array>

namespace cuport::bench {
namespace {

bool isEdge(int position, int n) { return position == 0 || position == n - 1; }

void jacobi(Plan &plan) {
  plan.isMemoryBound = true;
  const int n = plan.size(2000, 8000);
  const std::vector<float> in = randomFloats(n * n, 0, 1, 1);
  const auto out = plan.output<float>(in.size());
  plan.launch("jacobi", {{blocksFor(n, 32), blocksFor(n, 8)}, {32, 8}}, plan.input(in), out, n);
  plan.expect(out, 1e-6, [&](int i) {
    if (isEdge(i % n, n) || isEdge(i / n, n)) return in[i];
    return (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]) / 4;
  });
}

void convolution(Plan &plan) {
  const int n = plan.size(1500, 8000);
  const std::vector<float> in = randomFloats(n * n, 0, 1, 1);
  const auto out = plan.output<float>(in.size());
  const int blocks = blocksFor(n, 16);
  plan.launch("convolution", {{blocks, blocks}, {16, 16}}, plan.input(in), out, n);
  plan.expectCostly(out, 1e-5, [&](int i) {
    const std::array<double, 5> binomial = {1, 4, 6, 4, 1};
    const auto near = [&](int centre, int tap) { return std::clamp(centre + tap - 2, 0, n - 1); };
    double sum = 0;
    for (int dy = 0; dy < 5; ++dy)
      for (int dx = 0; dx < 5; ++dx)
        sum += binomial[dy] * binomial[dx] * in[near(i / n, dy) * n + near(i % n, dx)];
    return sum / 256;
  });
}

void heat3d(Plan &plan) {
  plan.isMemoryBound = true;
  const int n = plan.size(128, 384);
  const int plane = n * n;
  const std::vector<float> temperatures = randomFloats(plane * n, 0, 1, 1);
  const std::vector<double> in(temperatures.begin(), temperatures.end());
  const auto out = plan.input(in); // The kernel leaves the faces of the cube as they are.
  plan.launch("heat3d", {{n / 32, n / 4}, {32, 4}}, plan.input(in), out, n);
  plan.expect(out, 1e-12, [&](int i) {
    if (isEdge(i % n, n) || isEdge(i / n % n, n) || isEdge(i / plane, n)) return in[i];
    return 0.4 * in[i] +
           0.1 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - plane] + in[i + plane]);
  });
}

} // namespace

std::vector<Benchmark> stencilBenchmarks() {
  return {{"stencil", "jacobi", jacobi},
          {"stencil", "convolution", convolution},
          {"stencil", "heat3d", heat3d}};
}

} // namespace cuport::bench
