#include "samples/benchmarks/harness/Plan.h"

#include <cmath>
#include <numbers>

namespace cuport::bench {
namespace {

constexpr int kThreads = 256;

double normalCdf(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }

void blackScholes(Plan &plan) {
  const int n = plan.size(1'000'000, 32'000'000);
  const float rate = 0.02F;
  const float volatility = 0.3F;
  const std::vector<float> spot = randomFloats(n, 5, 30, 1);
  const std::vector<float> strike = randomFloats(n, 1, 100, 2);
  const std::vector<float> years = randomFloats(n, 0.25F, 10, 3);
  const auto call = plan.output<float>(n);
  const auto put = plan.output<float>(n);
  plan.launch("blackScholes", {{blocksFor(n, kThreads)}, {kThreads}}, plan.input(spot),
              plan.input(strike), plan.input(years), call, put, rate, volatility, n);
  const auto price = [&](int i, double sign) {
    const double spread = volatility * std::sqrt(double{years[i]});
    const double discounted = strike[i] * std::exp(double{-rate * years[i]});
    const double d1 = std::log(spot[i] / discounted) / spread + spread / 2;
    return sign * (spot[i] * normalCdf(sign * d1) - discounted * normalCdf(sign * (d1 - spread)));
  };
  plan.expectCostly(call, 1e-4, [&](int i) { return price(i, 1); });
  plan.expectCostly(put, 1e-4, [&](int i) { return price(i, -1); });
}

void fourier(Plan &plan) {
  const int samples = 128;
  const int frequencies = plan.size(16'000, 2'000'000);
  const std::vector<float> signal = randomFloats(samples, -1, 1, 1);
  const auto spectrum = plan.output<float>(size_t{2} * frequencies);
  plan.launch("fourier", {{blocksFor(frequencies, kThreads)}, {kThreads}}, plan.input(signal),
              spectrum, samples, frequencies);
  plan.expectCostly(spectrum, 5e-3, [&](int i) {
    const int frequency = i / 2;
    double sum = 0;
    for (int t = 0; t < samples; ++t) {
      const double angle = -2 * std::numbers::pi * frequency * t / frequencies;
      sum += signal[t] * (i % 2 == 0 ? std::cos(angle) : std::sin(angle));
    }
    return sum;
  });
}

void nbody(Plan &plan) {
  const int n = plan.size(4096, 65536);
  plan.operations = 19.0 * n * n;
  const std::vector<float> bodies = randomFloats(4 * n, 0, 20, 1);
  const auto accelerations = plan.output<float>(bodies.size());
  plan.launch("nbody", {{n / kThreads}, {kThreads}}, plan.input(bodies), accelerations, n);
  plan.expectCostly(accelerations, 5e-3, [&](int i) {
    const int axis = i % 4;
    double sum = 0;
    for (int other = 0; axis != 3 && other < 4 * n; other += 4) {
      const auto offset = [&](int along) {
        return bodies[other + along] - bodies[i - axis + along];
      };
      const double squared =
          offset(0) * offset(0) + offset(1) * offset(1) + offset(2) * offset(2) + 0.01;
      sum += offset(axis) * bodies[other + 3] / (squared * std::sqrt(squared));
    }
    return sum;
  });
}

void softmax(Plan &plan) {
  const int rows = plan.size(2048, 65536);
  const int cols = 1000;
  const std::vector<float> in = randomFloats(rows * cols, -5, 5, 1);
  const auto out = plan.output<float>(in.size());
  plan.launch("softmax", {{rows * 32 / kThreads}, {kThreads}}, plan.input(in), out, cols);
  plan.expect(out, 1e-7, [&, sum = 0.0](int i) mutable {
    if (i % cols == 0) {
      sum = 0;
      for (int col = 0; col < cols; ++col) sum += std::exp(in[i + col]);
    }
    return std::exp(in[i]) / sum;
  });
}

} // namespace

std::vector<Benchmark> mathBenchmarks() {
  return {{"math", "blackScholes", blackScholes},
          {"math", "fourier", fourier},
          {"math", "nbody", nbody},
          {"math", "softmax", softmax}};
}

} // namespace cuport::bench
