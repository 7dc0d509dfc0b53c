#include "runtime/diff/numbers/Series.h"

#include <algorithm>

namespace cuport::diff {
namespace {

/// One copy of a buffer, with room for a chunk of it.
class Copy {
public:
  explicit Copy(const ChunkSource &source) : source(source) {}

  std::span<uint8_t> values(const Series &series, uint64_t chunkIndex) {
    if (loaded != chunkIndex) source(chunkIndex, chunk);
    loaded = chunkIndex;
    return series.valuesIn(chunkIndex, chunk, scratch);
  }

private:
  const ChunkSource &source;
  std::optional<uint64_t> loaded;
  Bytes chunk;
  Bytes scratch;
};

template <typename Bits>
void equateUnchanged(const uint8_t *reference, const uint8_t *referenceBefore,
                     const uint8_t *portBefore, std::span<uint8_t> port) {
  uint8_t *const target = port.data();
  const size_t count = port.size() / sizeof(Bits);
#pragma omp simd
  for (size_t i = 0; i < count; ++i) {
    const size_t at = i * sizeof(Bits);
    const auto expected = load<Bits>(reference + at);
    const auto actual = load<Bits>(target + at);
    const bool isUnchanged = ((expected ^ load<Bits>(referenceBefore + at)) |
                              (actual ^ load<Bits>(portBefore + at))) == 0;
    store(target + at, isUnchanged ? expected : actual);
  }
}

class Comparison {
public:
  Comparison(const BufferPair &pair, const Tolerance &tolerance)
      : pair(pair), tolerance(tolerance), reference(pair.reference), port(pair.port),
        referenceBefore(pair.referenceBefore), portBefore(pair.portBefore),
        elsewhere(pair.reference) {}

  void add(uint64_t chunkIndex, Measurement &measurement, std::optional<double> &magnitude) {
    const Series &series = measurement.series;
    const std::span expected = reference.values(series, chunkIndex);
    const std::span actual = port.values(series, chunkIndex);
    if (std::ranges::equal(expected, actual)) return;
    if (pair.differedBefore && pair.differedBefore(chunkIndex))
      passOverUnchanged(series, chunkIndex, expected, actual);
    if (series.type == Scalar::Pointer && pair.isKnownAddress) passOverForeign(expected, actual);
    if (!magnitude) magnitude = magnitudeElsewhere(series, chunkIndex);
    accumulate({series.type, expected, actual, series.countBefore(chunkIndex * kChunkBytes)},
               tolerance, std::max(*magnitude, typicalMagnitude(series.type, expected)),
               measurement.statistics, measurement.map);
  }

private:
  void passOverUnchanged(const Series &series, uint64_t chunkIndex, std::span<uint8_t> expected,
                         std::span<uint8_t> actual) {
    const auto equate = sizeOf(series.type) == 1   ? equateUnchanged<uint8_t>
                        : sizeOf(series.type) == 2 ? equateUnchanged<uint16_t>
                        : sizeOf(series.type) == 4 ? equateUnchanged<uint32_t>
                                                   : equateUnchanged<uint64_t>;
    equate(expected.data(), referenceBefore.values(series, chunkIndex).data(),
           portBefore.values(series, chunkIndex).data(), actual);
  }

  /// Of a pointer to memory outside the trace, only whether it is null can be compared.
  void passOverForeign(std::span<uint8_t> expected, std::span<uint8_t> actual) const {
    for (size_t at = 0; at < expected.size(); at += sizeof(uint64_t)) {
      const auto address = load<uint64_t>(&expected[at]);
      if (address != 0 && load<uint64_t>(&actual[at]) != 0 && !pair.isKnownAddress(address))
        store(&actual[at], address);
    }
  }

  /// A whole chunk may hold nothing but cancelled terms, so the middle of the array has a say too.
  double magnitudeElsewhere(const Series &series, uint64_t chunkIndex) {
    if (!isFloating(series.type)) return 0;
    const uint64_t middle = series.positionOf(series.count() / 2) / kChunkBytes;
    Copy &copy = middle == chunkIndex ? reference : elsewhere;
    return typicalMagnitude(series.type, copy.values(series, middle));
  }

  const BufferPair &pair;
  const Tolerance &tolerance;
  Copy reference, port, referenceBefore, portBefore, elsewhere;
};

} // namespace

Series Series::plain(std::string name, Scalar type, uint64_t begin, uint64_t end) {
  return {.name = std::move(name),
          .type = type,
          .begin = begin,
          .end = end,
          .elementBytes = sizeOf(type),
          .stride = sizeOf(type)};
}

uint64_t Series::countBefore(uint64_t position) const {
  const uint64_t bytes = std::clamp(position, begin, end) - begin;
  const uint64_t rest = bytes % elementBytes;
  const uint64_t firstEnd = offset + sizeOf(type);
  return bytes / elementBytes * valuesPerElement +
         (rest < firstEnd ? 0 : std::min(valuesPerElement, (rest - firstEnd) / stride + 1));
}

uint64_t Series::positionOf(uint64_t index) const {
  return begin + index / valuesPerElement * elementBytes + offset +
         index % valuesPerElement * stride;
}

std::string Series::describe(uint64_t index) const {
  const auto subscript = [](uint64_t value) { return "[" + std::to_string(value) + "]"; };
  return name + subscript(index / valuesPerElement) + member +
         (valuesPerElement > 1 ? subscript(index % valuesPerElement) : "");
}

std::span<uint8_t> Series::valuesIn(uint64_t chunkIndex, Bytes &chunk, Bytes &scratch) const {
  const uint64_t start = chunkIndex * kChunkBytes;
  const uint64_t first = countBefore(start);
  const uint64_t values = countBefore(start + chunk.size()) - first;
  const size_t size = sizeOf(type);
  if (values == 0) return {};
  uint64_t at = positionOf(first) - start;
  if (valuesPerElement * size == elementBytes) return {&chunk[at], values * size};
  scratch.resize(values * size);
  withStorage(type, [&](auto zero) {
    uint64_t place = first % valuesPerElement;
    for (uint64_t i = 0; i < values; ++i) {
      std::memcpy(&scratch[i * sizeof zero], &chunk[at], sizeof zero);
      at += stride;
      if (++place < valuesPerElement) continue;
      place = 0;
      at += elementBytes - valuesPerElement * stride;
    }
  });
  return scratch;
}

std::vector<Measurement> compareBuffers(std::span<const Series> allSeries, const BufferPair &pair,
                                        const Tolerance &tolerance) {
  std::vector<Measurement> measurements;
  for (const Series &series : allSeries)
    if (series.type != Scalar::Handle && series.count() != 0)
      measurements.push_back(
          {series, {series.count()}, ErrorMap(series.count(), series.rowLength)});
  std::vector<std::optional<double>> magnitudes(measurements.size());
  Comparison comparison(pair, tolerance);
  for (uint64_t chunk = 0; chunk < chunkCountOf(pair.size); ++chunk) {
    if (pair.canSkip && pair.canSkip(chunk)) continue;
    for (size_t i = 0; i < measurements.size(); ++i) {
      const Series &series = measurements[i].series;
      if (series.countBefore(chunk * kChunkBytes) != series.countBefore((chunk + 1) * kChunkBytes))
        comparison.add(chunk, measurements[i], magnitudes[i]);
    }
  }
  return measurements;
}

} // namespace cuport::diff
