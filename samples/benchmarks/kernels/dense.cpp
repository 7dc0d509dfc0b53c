#include "samples/benchmarks/harness/Plan.h"

namespace cuport::bench {
namespace {

void matmul(Plan &plan, const char *kernel) {
  const int n = plan.size(500, 2040);
  plan.operations = 2.0 * n * n * n;
  const std::vector<float> a = randomFloats(n * n, -1, 1, 1);
  const std::vector<float> b = randomFloats(n * n, -1, 1, 2);
  const auto c = plan.output<float>(a.size());
  const int blocks = blocksFor(n, 16);
  plan.launch(kernel, {{blocks, blocks}, {16, 16}}, plan.input(a), plan.input(b), c, n);
  plan.expectCostly(c, 1e-3, [&](int i) {
    double sum = 0;
    for (int k = 0; k < n; ++k) sum += a[i / n * n + k] * b[k * n + i % n];
    return sum;
  });
}

void matrixVector(Plan &plan) {
  plan.isMemoryBound = true;
  const int rows = plan.size(4000, 64000);
  const int cols = 1000;
  const std::vector<float> matrix = randomFloats(rows * cols, -1, 1, 1);
  const std::vector<float> x = randomFloats(cols, -1, 1, 2);
  const auto y = plan.output<float>(rows);
  plan.launch("matrixVector", {{blocksFor(rows, 256)}, {256}}, plan.input(matrix), plan.input(x), y,
              rows, cols);
  plan.expect(y, 1e-3, [&](int row) {
    double sum = 0;
    for (int col = 0; col < cols; ++col) sum += matrix[row * cols + col] * x[col];
    return sum;
  });
}

void transpose(Plan &plan) {
  plan.isMemoryBound = true;
  const int n = plan.size(2000, 8000);
  const std::vector<float> in = randomFloats(n * n, -1, 1, 1);
  const auto out = plan.output<float>(in.size());
  const int blocks = blocksFor(n, 32);
  plan.launch("transpose", {{blocks, blocks}, {32, 8}}, plan.input(in), out, n);
  plan.expect(out, 0, [&](int i) { return in[i % n * n + i / n]; });
}

void saxpy(Plan &plan) {
  plan.isMemoryBound = true;
  const int n = plan.size(8'000'000, 64'000'000);
  const float a = 2.5F;
  const std::vector<float> x = randomFloats(n, -1, 1, 1);
  const std::vector<float> y = randomFloats(n, -1, 1, 2);
  const auto result = plan.updated(y);
  plan.launch("saxpy", {{4096}, {256}}, n, a, plan.input(x), result);
  plan.expect(result, 1e-6, [&](int i) { return a * x[i] + y[i]; });
}

void grayscale(Plan &plan) {
  plan.isMemoryBound = true;
  const int width = plan.size(3840, 10000);
  const int height = plan.size(2160, 8000);
  const std::vector<int> image = randomInts(width * height, 0, 1 << 24, 1);
  const auto gray = plan.output<uint8_t>(image.size());
  plan.launch("grayscale", {{blocksFor(width, 16), blocksFor(height, 16)}, {16, 16}},
              plan.input(image), gray, width, height);
  plan.expect(gray, 0, [&](int i) {
    return (77 * (image[i] & 255) + 150 * (image[i] >> 8 & 255) + 29 * (image[i] >> 16)) >> 8;
  });
}

} // namespace

std::vector<Benchmark> denseBenchmarks() {
  return {{"dense", "matmulNaive", [](Plan &plan) { matmul(plan, "matmulNaive"); }},
          {"dense", "matmulTiled", [](Plan &plan) { matmul(plan, "matmulTiled"); }},
          {"dense", "matrixVector", matrixVector},
          {"dense", "transpose", transpose},
          {"dense", "saxpy", saxpy},
          {"dense", "grayscale", grayscale}};
}

} // namespace cuport::bench
