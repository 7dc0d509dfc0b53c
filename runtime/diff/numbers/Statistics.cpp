#include "runtime/diff/numbers/Statistics.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace cuport::diff {
namespace {

constexpr size_t kBlock = 512;
constexpr size_t kSampleSize = 256;
constexpr uint64_t kMapColumns = 64;
constexpr uint64_t kMapRows = 32;

uint64_t divideUp(uint64_t dividend, uint64_t divisor) {
  return (dividend + divisor - 1) / divisor;
}

struct Limits {
  double relative = 0;
  double absolute = 0;
  double floor = 0;
};

/// The largest error of some pairs, and the first pair that has it; negative if none differs.
struct Peak {
  double error = -1;
  size_t index = 0;
};

/// Numbers the values of a floating type in order, with both zeros alike.
template <typename Bits> Bits ordinal(Bits bits) {
  constexpr Bits kSign = Bits{1} << (8 * sizeof(Bits) - 1);
  return (bits & kSign) != 0 ? static_cast<Bits>(-bits) : bits | kSign;
}

template <typename Value> Value distance(Value a, Value b) {
  return std::max(a, b) - std::min(a, b);
}

void add(Extent &extent, double max, double sum) {
  extent.max = std::max(extent.max, max);
  extent.sum += sum;
}

/// The general case, one pair at a time.
template <typename Storage>
Peak measureEach(Scalar type, const uint8_t *reference, const uint8_t *port, size_t count,
                 const Limits &limits, Statistics &statistics) {
  using Bits =
      std::conditional_t<std::is_same_v<Storage, float>, uint32_t,
                         std::conditional_t<std::is_same_v<Storage, double>, uint64_t, Storage>>;
  using Unsigned = std::make_unsigned_t<Bits>;
  const bool floating = isFloating(type);
  Peak peak;
  for (size_t i = 0; i < count; ++i) {
    const auto a = load<Bits>(reference + i * sizeof(Bits));
    const auto b = load<Bits>(port + i * sizeof(Bits));
    if (a == b) continue;
    const double expected = toDouble(type, reference + i * sizeof(Bits));
    const double actual = toDouble(type, port + i * sizeof(Bits));
    if (std::isnan(expected) && std::isnan(actual)) continue;
    ++statistics.differing;
    double error = std::numeric_limits<double>::infinity();
    if (!std::isfinite(expected) || !std::isfinite(actual)) {
      ++(std::isnan(expected) || std::isnan(actual) ? statistics.nanMismatches
                                                    : statistics.infinityMismatches);
      ++statistics.outside;
    } else {
      const Unsigned ulps =
          floating ? distance(ordinal<Unsigned>(a), ordinal<Unsigned>(b))
                   : static_cast<Unsigned>(std::max(a, b)) - static_cast<Unsigned>(std::min(a, b));
      const auto steps = static_cast<double>(ulps);
      const double difference = floating ? std::abs(expected - actual) : steps;
      const double magnitude = std::max(std::abs(expected), limits.floor);
      const double relative = expected != 0 ? difference / std::abs(expected) : 0;
      error = difference / magnitude;
      statistics.outside += difference > std::max(limits.relative * magnitude, limits.absolute);
      ++statistics.histogram[std::bit_width(ulps)];
      add(statistics.ulp, steps, steps);
      add(statistics.absolute, difference, difference);
      add(statistics.relative, relative, relative);
    }
    if (error > peak.error) peak = {error, i};
  }
  return peak;
}

/// The same for floats and doubles, written so that it runs as vectors. Gives up, having added
/// nothing, on a block in which something is not finite.
template <typename Real, typename Bits>
[[gnu::always_inline]] inline std::optional<Peak>
measureFinite(const uint8_t *reference, const uint8_t *port, size_t count, const Limits &limits,
              Statistics &statistics) {
  std::array<Bits, kBlock> ulps;
  std::array<Bits, kBlock> errors;
  const auto floor = static_cast<Real>(limits.floor);
  const auto relativeLimit = static_cast<Real>(limits.relative);
  const auto absoluteLimit = static_cast<Real>(limits.absolute);
  // Non-negative numbers are ordered as their bits are, and integer maxima vectorise.
  Bits maxUlps = 0, maxDifference = 0, maxRelative = 0, maxError = 0, differing = 0, outside = 0;
  Real sumDifference = 0, sumRelative = 0;
#pragma omp simd reduction(max : maxUlps, maxDifference, maxRelative, maxError)                    \
    reduction(+ : differing, outside, sumDifference, sumRelative)
  for (size_t i = 0; i < count; ++i) {
    const auto a = load<Bits>(reference + i * sizeof(Bits));
    const auto b = load<Bits>(port + i * sizeof(Bits));
    const Real size = std::abs(std::bit_cast<Real>(a));
    const Real difference = std::abs(std::bit_cast<Real>(a) - std::bit_cast<Real>(b));
    const Real magnitude = size > floor ? size : floor;
    const Real relative = difference / (size > 0 ? size : std::numeric_limits<Real>::infinity());
    ulps[i] = distance(ordinal(a), ordinal(b));
    errors[i] = std::bit_cast<Bits>(difference / magnitude);
    differing += a != b;
    outside += (difference > relativeLimit * magnitude) & (difference > absoluteLimit);
    maxUlps = maxUlps > ulps[i] ? maxUlps : ulps[i];
    maxError = maxError > errors[i] ? maxError : errors[i];
    const auto differenceBits = std::bit_cast<Bits>(difference);
    const auto relativeBits = std::bit_cast<Bits>(relative);
    maxDifference = maxDifference > differenceBits ? maxDifference : differenceBits;
    maxRelative = maxRelative > relativeBits ? maxRelative : relativeBits;
    sumDifference += difference;
    sumRelative += relative;
  }
  if (!std::isfinite(sumDifference) || !std::isfinite(sumRelative) || maxError == 0)
    return std::nullopt;

  // Most distances have few bits, so a pass for each bit beats a scattered increment.
  Bits atLeast = differing;
  double sumUlps = 0;
  for (int bit = 0; bit < static_cast<int>(std::bit_width(maxUlps)); ++bit) {
    Bits above = 0, set = 0;
#pragma omp simd reduction(+ : above, set)
    for (size_t i = 0; i < count; ++i) {
      above += (ulps[i] >> bit) != 0;
      set += (ulps[i] >> bit) & 1;
    }
    statistics.histogram[bit] += atLeast - above;
    sumUlps += static_cast<double>(set) * static_cast<double>(Bits{1} << bit);
    atLeast = above;
  }
  statistics.histogram[std::bit_width(maxUlps)] += atLeast;
  statistics.differing += differing;
  statistics.outside += outside;
  add(statistics.ulp, static_cast<double>(maxUlps), sumUlps);
  add(statistics.absolute, std::bit_cast<Real>(maxDifference), sumDifference);
  add(statistics.relative, std::bit_cast<Real>(maxRelative), sumRelative);
  Peak peak{std::bit_cast<Real>(maxError)};
  if (peak.error > statistics.worst.error)
    peak.index = std::ranges::find(errors, maxError) - errors.begin();
  return peak;
}

#ifdef __x86_64__
template <typename Real, typename Bits, typename... Arguments>
[[gnu::target("avx2")]] std::optional<Peak> measureWithAvx2(Arguments &...arguments) {
  return measureFinite<Real, Bits>(arguments...);
}
#endif

template <typename Real, typename Bits, typename... Arguments>
std::optional<Peak> measureAsVectors(Arguments &...arguments) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return measureWithAvx2<Real, Bits>(arguments...);
#endif
  return measureFinite<Real, Bits>(arguments...);
}

Peak measure(Scalar type, const uint8_t *reference, const uint8_t *port, size_t count,
             const Limits &limits, Statistics &statistics) {
  std::optional<Peak> peak;
  if (type == Scalar::F32)
    peak = measureAsVectors<float, uint32_t>(reference, port, count, limits, statistics);
  if (type == Scalar::F64)
    peak = measureAsVectors<double, uint64_t>(reference, port, count, limits, statistics);
  if (peak) return *peak;
  return withStorage(type, [&](auto zero) {
    return measureEach<decltype(zero)>(type, reference, port, count, limits, statistics);
  });
}

} // namespace

double Tolerance::relativeFor(Scalar type) const {
  return isFloating(type) ? relative.value_or(factsOf(type).tolerance) : 0;
}

double Tolerance::floorFor(Scalar type, double typicalMagnitude) const {
  if (!isFloating(type)) return 1;
  const double floor =
      absolute && relativeFor(type) > 0 ? *absolute / relativeFor(type) : typicalMagnitude / 2;
  return std::max(floor, factsOf(type).smallestNormal);
}

double typicalMagnitude(Scalar type, std::span<const uint8_t> values) {
  if (!isFloating(type)) return 0;
  const size_t size = sizeOf(type);
  const size_t count = values.size() / size;
  std::vector<double> sample;
  // An odd step does not fall in with the rows of an image. Sparse values need a closer look.
  for (const size_t step : {count / kSampleSize | 1, size_t{1}}) {
    sample.clear();
    for (size_t i = 0; i < count; i += step) {
      const double magnitude = std::abs(toDouble(type, &values[i * size]));
      if (magnitude > 0 && std::isfinite(magnitude)) sample.push_back(magnitude);
    }
    if (step == 1 || sample.size() >= kSampleSize / 16) break;
  }
  if (sample.empty()) return 0;
  const auto quartile = sample.begin() + static_cast<ptrdiff_t>(sample.size() * 3 / 4);
  std::ranges::nth_element(sample, quartile);
  return *quartile;
}

ErrorMap::ErrorMap(uint64_t count, uint64_t rowLength)
    : rowLength(rowLength > 1 && rowLength < count ? rowLength : 0) {
  if (count == 0) return;
  if (this->rowLength == 0) {
    cellWidth = divideUp(count, kMapColumns * kMapRows);
    cellCount = divideUp(count, cellWidth);
    const auto fitting = static_cast<uint64_t>(std::sqrt(2.0 * static_cast<double>(cellCount)));
    columns = std::min({cellCount, std::bit_ceil(fitting), kMapColumns});
    return;
  }
  const uint64_t rows = divideUp(count, rowLength);
  cellWidth = divideUp(rowLength, kMapColumns);
  cellHeight = divideUp(rows, kMapColumns);
  columns = divideUp(rowLength, cellWidth);
  cellCount = columns * divideUp(rows, cellHeight);
}

std::pair<size_t, uint64_t> ErrorMap::locate(uint64_t index) const {
  if (rowLength == 0) return {index / cellWidth, cellWidth - index % cellWidth};
  const uint64_t column = index % rowLength;
  return {index / rowLength / cellHeight * columns + column / cellWidth,
          std::min(cellWidth - column % cellWidth, rowLength - column)};
}

void Statistics::merge(const Statistics &other) {
  count += other.count;
  differing += other.differing;
  outside += other.outside;
  nanMismatches += other.nanMismatches;
  infinityMismatches += other.infinityMismatches;
  add(ulp, other.ulp.max, other.ulp.sum);
  add(absolute, other.absolute.max, other.absolute.sum);
  add(relative, other.relative.max, other.relative.sum);
  for (size_t i = 0; i < histogram.size(); ++i) histogram[i] += other.histogram[i];
  if (other.worst.error > worst.error) worst = other.worst;
}

void accumulate(const ValuePairs &pairs, const Tolerance &tolerance, double typicalMagnitude,
                Statistics &statistics, ErrorMap &map) {
  const Limits limits{tolerance.relativeFor(pairs.type), tolerance.absolute.value_or(0),
                      tolerance.floorFor(pairs.type, typicalMagnitude)};
  const size_t size = sizeOf(pairs.type);
  const size_t total = pairs.reference.size() / size;
  for (size_t start = 0, count = 0; start < total; start += count) {
    const auto [cell, inCell] = map.locate(pairs.firstIndex + start);
    count = std::min<uint64_t>({total - start, inCell, kBlock});
    const uint8_t *reference = &pairs.reference[start * size];
    const uint8_t *port = &pairs.port[start * size];
    if (std::memcmp(reference, port, count * size) == 0) continue;
    const Peak peak = measure(pairs.type, reference, port, count, limits, statistics);
    if (peak.error < 0) continue;
    map.errors.resize(map.cellCount);
    // Zero is kept for cells in which nothing differs.
    map.errors[cell] = std::max(
        {map.errors[cell], static_cast<float>(peak.error), std::numeric_limits<float>::min()});
    if (peak.error <= statistics.worst.error) continue;
    statistics.worst = {peak.error, pairs.firstIndex + start + peak.index};
    std::memcpy(statistics.worst.reference.data(), reference + peak.index * size, size);
    std::memcpy(statistics.worst.port.data(), port + peak.index * size, size);
  }
}

} // namespace cuport::diff
