#include "samples/benchmarks/harness/Limits.h"

#include <cmath>

namespace cuport::bench {
namespace {

constexpr int kGroupSize = 256;
// As in limits.cl.
constexpr int kRounds = 256;
constexpr int kChains = 12;

bool hasWideVectors() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx512f");
#else
  return false;
#endif
}

} // namespace

double workOf(const Plan &plan) {
  if (!plan.isMemoryBound) return plan.operations;
  size_t bytes = 0;
  for (const Buffer &buffer : plan.buffers)
    bytes += buffer.initial.size() * (buffer.isResetEachRun ? 2 : 1);
  return static_cast<double>(bytes);
}

std::optional<Plan> limitOf(const Plan &plan, bool isGpu) {
  if (workOf(plan) == 0) return std::nullopt;
  // The chains must fit the registers.
  const int cpuWidth = plan.isMemoryBound || hasWideVectors() ? 16 : 8;
  const int width = isGpu ? 4 : cpuWidth;
  const double workPerLane = plan.isMemoryBound ? 2 * sizeof(float) : 2 * kRounds * kChains;
  const int groups = static_cast<int>(std::ceil(workOf(plan) / workPerLane / width / kGroupSize));
  const int lanes = groups * kGroupSize * width;
  const Shape shape = {{groups}, {kGroupSize}};

  Plan limit;
  limit.isLarge = plan.isLarge;
  limit.isMemoryBound = plan.isMemoryBound;
  limit.operations = workPerLane * lanes;
  const auto out = limit.output<float>(lanes);
  if (plan.isMemoryBound) {
    limit.launch(isGpu ? "copy4" : "copy16", shape, limit.input(std::vector<float>(lanes, 1)), out);
    limit.expectCostly(out, 0, [](int) { return 1; });
  } else {
    limit.launch(isGpu           ? "multiplyAdd4"
                 : cpuWidth == 8 ? "multiplyAdd8"
                                 : "multiplyAdd16",
                 shape, out, 1.0F, 1.0F);
    limit.expectCostly(out, 0, [&](int lane) {
      const int starts = kChains * (kChains - 1) / 2 + kChains * (lane / width % 2);
      return starts + kChains * kRounds;
    });
  }
  return limit;
}

} // namespace cuport::bench
