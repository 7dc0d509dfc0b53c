#include "samples/benchmarks/harness/Plan.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace cuport::bench {
namespace {

void medianFilter(Plan &plan) {
  const int n = plan.size(700, 6000);
  const std::vector<int> values = randomInts(n * n, 0, 255, 1);
  const Bytes in(values.begin(), values.end());
  const auto out = plan.output<unsigned char>(in.size());
  plan.launch("medianFilter", {{blocksFor(n, 32), blocksFor(n, 8)}, {32, 8}}, plan.input(in), out,
              n, n);
  plan.expectCostly(out, 0, [&](int i) {
    std::array<int, 9> window{};
    for (int k = 0; k < 9; ++k)
      window[k] =
          in[std::clamp(i / n + k / 3 - 1, 0, n - 1) * n + std::clamp(i % n + k % 3 - 1, 0, n - 1)];
    std::ranges::sort(window);
    return window[4];
  });
}

void rotateImage(Plan &plan) {
  const int n = plan.size(1500, 7000);
  const std::vector<float> in = randomFloats(n * n, 0, 1, 1);
  const auto out = plan.output<float>(in.size());
  // With few bits in the factors, float holds the source positions exactly.
  const float cosine = 0.875F;
  const float sine = 0.484375F;
  plan.launch("rotateImage", {{blocksFor(n, 16), blocksFor(n, 16)}, {16, 16}}, plan.input(in), out,
              n, cosine, sine);
  plan.expectCostly(out, 1e-5, [&](int i) {
    const int centre = n / 2;
    const int dx = i % n - centre;
    const int dy = i / n - centre;
    const double u = std::clamp(1.0 * cosine * dx + 1.0 * sine * dy + centre, 0.0, n - 2.0);
    const double v = std::clamp(1.0 * cosine * dy - 1.0 * sine * dx + centre, 0.0, n - 2.0);
    const int corner = static_cast<int>(v) * n + static_cast<int>(u);
    const auto along = [&](int at) { return std::lerp(in[at], in[at + 1], u - std::floor(u)); };
    return std::lerp(along(corner), along(corner + n), v - std::floor(v));
  });
}

void fftShared(Plan &plan) {
  constexpr int kSize = 512;
  const int transforms = plan.size(400, 40000);
  const std::vector<float> in = randomFloats(transforms * kSize * 2, -1, 1, 1);
  std::vector<float> twiddles;
  for (int i = 0; i < kSize; ++i) {
    twiddles.push_back(static_cast<float>(std::cos(2 * std::numbers::pi * i / kSize)));
    twiddles.push_back(static_cast<float>(-std::sin(2 * std::numbers::pi * i / kSize)));
  }
  const auto out = plan.output<float>(in.size());
  plan.launch("fftShared", {{transforms}, {kSize / 2}}, plan.input(in), plan.input(twiddles), out);
  plan.expectCostly(out, 1e-4, [&](int i) {
    const int first = i / (2 * kSize) * 2 * kSize;
    double sum = 0;
    for (int k = 0; k < kSize; ++k) {
      const int turn = k * (i / 2 % kSize) % kSize * 2;
      const double real = in[first + 2 * k];
      const double imaginary = in[first + 2 * k + 1];
      sum += i % 2 == 0 ? real * twiddles[turn] - imaginary * twiddles[turn + 1]
                        : real * twiddles[turn + 1] + imaginary * twiddles[turn];
    }
    return sum;
  });
}

void rmsNorm(Plan &plan) {
  plan.isMemoryBound = true;
  const int rows = plan.size(1000, 12000);
  const int columns = 3072;
  const std::vector<float> in = randomFloats(rows * columns, -1, 1, 1);
  const std::vector<float> gains = randomFloats(columns, 0.5, 2, 2);
  const auto out = plan.output<float>(in.size());
  plan.launch("rmsNorm", {{rows}, {256}}, plan.input(in), plan.input(gains), out, columns / 4);
  std::vector<double> squares(rows);
  for (int i = 0; i < rows * columns; ++i) squares[i / columns] += 1.0 * in[i] * in[i];
  plan.expectCostly(out, 1e-5, [&](int i) {
    return in[i] * gains[i % columns] / std::sqrt(squares[i / columns] / columns + 1e-5);
  });
}

void latticeFlow(Plan &plan) {
  plan.isMemoryBound = true;
  const int n = plan.size(500, 2500);
  const float omega = 1.5F;
  const std::vector<float> in = randomFloats(9 * n * n, 0.1F, 0.2F, 1);
  const auto out = plan.output<float>(in.size());
  plan.launch("latticeFlow", {{blocksFor(n, 64), blocksFor(n, 4)}, {64, 4}}, plan.input(in), out, n,
              omega);
  plan.expectCostly(out, 1e-5, [&](int i) {
    const auto cx = [](int q) { return q % 3 - 1; };
    const auto cy = [](int q) { return q / 3 - 1; };
    const auto pulled = [&](int q) -> double {
      return in[(q * n + (i / n % n - cy(q) + n) % n) * n + (i % n - cx(q) + n) % n];
    };
    double density = 0;
    double mx = 0;
    double my = 0;
    for (int q = 0; q < 9; ++q) {
      density += pulled(q);
      mx += cx(q) * pulled(q);
      my += cy(q) * pulled(q);
    }
    const int q = i / (n * n);
    const std::array<double, 3> weights = {4.0 / 9, 1.0 / 9, 1.0 / 36};
    const double along = (cx(q) * mx + cy(q) * my) / density;
    const double speed = std::hypot(mx, my) / density;
    const double rest = weights[cx(q) * cx(q) + cy(q) * cy(q)] * density *
                        (1 + 3 * along + 4.5 * along * along - 1.5 * speed * speed);
    return pulled(q) + omega * (rest - pulled(q));
  });
}

} // namespace

std::vector<Benchmark> imagingBenchmarks() {
  return {{"imaging", "medianFilter", medianFilter},
          {"imaging", "rotateImage", rotateImage},
          {"imaging", "fftShared", fftShared},
          {"imaging", "rmsNorm", rmsNorm},
          {"imaging", "latticeFlow", latticeFlow}};
}

} // namespace cuport::bench
