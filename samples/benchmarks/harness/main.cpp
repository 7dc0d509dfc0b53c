// Checks and times the benchmarks, and prints a tab-separated line for each result. People use it
// through tools/benchmark. With WITHOUT_TWINS, as nvcc builds it, it needs no OpenCL.
#include "samples/benchmarks/harness/Backend.h"
#include "samples/benchmarks/harness/Limits.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

using namespace cuport::bench;

namespace {

constexpr int kMinRounds = 3;
constexpr int kMaxRounds = 30;
constexpr double kMillisecondsPerBenchmark = 700;

struct Contender {
  const char *label;
  const Plan &plan;
  std::unique_ptr<Instance> instance;
  double bestMilliseconds = HUGE_VAL;
};

void checkResults(const Contender &contender) {
  for (const Expectation &expectation : contender.plan.expectations) {
    const Bytes bytes = contender.instance->read(expectation.buffer);
    for (size_t i = 0; i < expectation.values.size(); ++i) {
      const size_t index = i * expectation.stride;
      const double expected = expectation.values[i];
      const double actual = expectation.element(bytes, index);
      if (std::abs(actual - expected) <= expectation.tolerance * std::max(1.0, std::abs(expected)))
        continue;
      throw std::runtime_error(std::string(contender.label) + " gave " + std::to_string(actual) +
                               " for " + std::to_string(expected) + " in buffer " +
                               std::to_string(expectation.buffer) + " at index " +
                               std::to_string(index));
    }
  }
}

double timeOneRun(const Plan &plan, Instance &instance) {
  for (size_t i = 0; i < plan.buffers.size(); ++i)
    if (plan.buffers[i].isResetEachRun) instance.reset(i);
  const auto start = std::chrono::steady_clock::now();
  instance.run();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

/// Starts from fresh buffers, so that no earlier run's output can pass for this one's.
void runAndCheck(const Contender &contender) {
  for (size_t i = 0; i < contender.plan.buffers.size(); ++i) contender.instance->reset(i);
  contender.instance->run();
  checkResults(contender);
}

/// The contenders take turns, so that a noisy moment falls on both.
void race(std::vector<Contender> &contenders) {
  double spent = 0;
  for (int round = 0; round < kMaxRounds; ++round) {
    if (round >= kMinRounds && spent > kMillisecondsPerBenchmark) break;
    for (Contender &contender : contenders) {
      const double milliseconds = timeOneRun(contender.plan, *contender.instance);
      contender.bestMilliseconds = std::min(contender.bestMilliseconds, milliseconds);
      spent += milliseconds;
    }
  }
}

void measure(const Benchmark &benchmark, bool isLarge, [[maybe_unused]] const std::string &twins) {
  Plan plan;
  plan.isLarge = isLarge;
  benchmark.describe(plan);
  std::optional<Plan> limit;
  std::vector<Contender> contenders;
  contenders.push_back({"cuda", plan, makeCudaInstance(plan)});
#ifndef WITHOUT_TWINS
  if (!twins.empty())
    contenders.push_back(
        {"twin", plan, makeTwinInstance(plan, twins + "/" + benchmark.family + ".cl")});
  if (!twins.empty()) limit = limitOf(plan, isTwinDeviceGpu());
  if (limit)
    contenders.push_back({"limit", *limit, makeTwinInstance(*limit, twins + "/limits.cl")});
#endif
  for (const Contender &contender : contenders) runAndCheck(contender);
  race(contenders);
  // A runtime may change to a specialised kernel after the first launch.
  runAndCheck(contenders.front());
  for (const Contender &contender : contenders)
    std::printf("%s\t%.6f\n", contender.label, contender.bestMilliseconds);
  if (!limit) return;
  const char *unit = plan.isMemoryBound ? "GB/s" : "GFLOP/s";
  std::printf("cuda %s\t%f\n", unit, workOf(plan) / contenders.front().bestMilliseconds / 1e6);
  std::printf("limit %s\t%f\n", unit, workOf(*limit) / contenders.back().bestMilliseconds / 1e6);
}

std::vector<Benchmark> allBenchmarks() {
  std::vector<Benchmark> all;
  for (auto *family : {denseBenchmarks, stencilBenchmarks, reductionBenchmarks, orderingBenchmarks,
                       irregularBenchmarks, mathBenchmarks, imagingBenchmarks, discreteBenchmarks,
                       learningBenchmarks, simulationBenchmarks, assortedBenchmarks})
    for (const Benchmark &benchmark : family()) all.push_back(benchmark);
  return all;
}

void runCommand(const std::vector<std::string> &arguments) {
  if (arguments.size() == 1 && arguments[0] == "list") {
    for (const Benchmark &benchmark : allBenchmarks()) std::printf("%s\n", benchmark.name);
    return;
  }
#ifndef WITHOUT_TWINS
  if (arguments.size() == 1 && arguments[0] == "device") {
    std::printf("%s\t%s\n", cudaDeviceName().c_str(), isTwinDeviceGpu() ? "large" : "small");
    return;
  }
#endif
  if ((arguments.size() == 2 || arguments.size() == 3) &&
      (arguments[1] == "small" || arguments[1] == "large")) {
    for (const Benchmark &benchmark : allBenchmarks()) {
      if (arguments[0] != benchmark.name) continue;
      measure(benchmark, arguments[1] == "large", arguments.size() == 3 ? arguments[2] : "");
      return;
    }
  }
  throw std::runtime_error("usage: benchmark list | device | NAME small|large [FOLDER-OF-TWINS]");
}

} // namespace

int main(int argc, char **argv) {
  try {
    runCommand({argv + 1, argv + argc});
    return EXIT_SUCCESS;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
  }
}
