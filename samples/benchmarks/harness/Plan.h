// A benchmark as data: buffers, launches and expected results, which any backend can then run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

namespace cuport::bench {

using Bytes = std::vector<unsigned char>;

struct Extent {
  int x = 1;
  int y = 1;
  int z = 1;
};

struct Shape {
  Extent grid;
  Extent block;
  /// Dynamic shared memory, which the twin takes as a last `__local` argument.
  size_t sharedBytes = 0;
};

struct Argument {
  bool isBuffer = false;
  size_t buffer = 0;
  uint32_t bits = 0; ///< A scalar: all of them have four bytes.
};

struct Launch {
  const char *kernel = nullptr;
  Shape shape;
  std::vector<Argument> arguments;
};

struct Buffer {
  Bytes initial;
  bool isResetEachRun = false;
};

template <class T> struct BufferId {
  size_t index = 0;
};

/// Element `i * stride` of `buffer` lies within `tolerance * max(1, |values[i]|)` of `values[i]`.
struct Expectation {
  size_t buffer = 0;
  size_t stride = 1;
  double tolerance = 0;
  std::vector<double> values;
  double (*element)(const Bytes &bytes, size_t index) = nullptr;
};

struct Plan {
  bool isLarge = false;
  /// Streams through its buffers once, and does little else.
  bool isMemoryBound = false;
  /// Floating-point operations, for a kernel that arithmetic bounds; a multiply-add is two.
  double operations = 0;
  std::vector<Buffer> buffers;
  std::vector<Launch> launches;
  std::vector<Expectation> expectations;

  /// The size for a CPU, or the one for a GPU.
  [[nodiscard]] int size(int small, int large) const { return isLarge ? large : small; }

  template <class T> BufferId<T> input(const std::vector<T> &values) {
    return {addBuffer(values.data(), values.size() * sizeof(T), false)};
  }

  /// A buffer that the kernel changes, so that every run must start from `values` again.
  template <class T> BufferId<T> updated(const std::vector<T> &values) {
    return {addBuffer(values.data(), values.size() * sizeof(T), true)};
  }

  /// A buffer that the kernel overwrites. It starts with all bits set, which no result has.
  template <class T> BufferId<T> output(size_t count) {
    buffers.push_back({Bytes(count * sizeof(T), UINT8_MAX), false});
    return {buffers.size() - 1};
  }

  template <class... Values> void launch(const char *kernel, Shape shape, Values... values) {
    launches.push_back({kernel, shape, {toArgument(values)...}});
  }

  /// Expects `compute(i)` at index `i`; it is called in the order of `i`, for every element.
  template <class T, class Compute> void expect(BufferId<T> id, double tolerance, Compute compute) {
    expectEvery(1, id, tolerance, compute);
  }

  /// The same for results that would take the host minutes: large sizes check one element in 257.
  template <class T, class Compute>
  void expectCostly(BufferId<T> id, double tolerance, Compute compute) {
    expectEvery(isLarge ? 257 : 1, id, tolerance, compute);
  }

private:
  size_t addBuffer(const void *data, size_t size, bool isResetEachRun);

  template <class T> static Argument toArgument(BufferId<T> id) { return {true, id.index, 0}; }

  template <class T> static Argument toArgument(T scalar) {
    static_assert(std::is_arithmetic_v<T> && sizeof(T) == sizeof(uint32_t));
    Argument argument;
    std::memcpy(&argument.bits, &scalar, sizeof scalar);
    return argument;
  }

  template <class T> static double elementOf(const Bytes &bytes, size_t index) {
    T value;
    std::memcpy(&value, &bytes[index * sizeof value], sizeof value);
    return static_cast<double>(value);
  }

  template <class T, class Compute>
  void expectEvery(int stride, BufferId<T> id, double tolerance, Compute &compute) {
    const int count = static_cast<int>(buffers[id.index].initial.size() / sizeof(T));
    Expectation &added = expectations.emplace_back(
        Expectation{id.index, static_cast<size_t>(stride), tolerance, {}, elementOf<T>});
    added.values.reserve(count / stride + 1);
    for (int i = 0; i < count; i += stride) added.values.push_back(compute(i));
  }
};

/// Uniform in [low, high), and the same in every process for one `seed`.
std::vector<float> randomFloats(int count, float low, float high, uint64_t seed);
std::vector<int> randomInts(int count, int low, int high, uint64_t seed);

constexpr int blocksFor(int count, int blockSize) { return (count + blockSize - 1) / blockSize; }

struct Benchmark {
  const char *family; ///< The stem of the .cu and .cl files that hold the kernel and its twin.
  const char *name;
  void (*describe)(Plan &plan);
};

std::vector<Benchmark> denseBenchmarks();
std::vector<Benchmark> stencilBenchmarks();
std::vector<Benchmark> reductionBenchmarks();
std::vector<Benchmark> orderingBenchmarks();
std::vector<Benchmark> irregularBenchmarks();
std::vector<Benchmark> mathBenchmarks();
std::vector<Benchmark> imagingBenchmarks();
std::vector<Benchmark> discreteBenchmarks();
std::vector<Benchmark> learningBenchmarks();
std::vector<Benchmark> simulationBenchmarks();
std::vector<Benchmark> assortedBenchmarks();

} // namespace cuport::bench
