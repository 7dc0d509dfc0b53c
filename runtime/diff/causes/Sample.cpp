#include "runtime/diff/causes/Sample.h"

#include "runtime/trace/Reader.h"

#include <cmath>
#include <random>
#include <utility>

namespace cuport::diff {
namespace {

constexpr size_t kProbesOfAKind = 16384;
constexpr double kLargestError = 1e6;

/// Keeps an even sample of the probes that it is offered.
class Reservoir {
public:
  void offer(const Probe &probe) {
    if (++offered <= kProbesOfAKind) return kept.push_back(probe);
    if (const uint64_t place = random() % offered; place < kProbesOfAKind) kept[place] = probe;
  }

  void pourInto(std::vector<Probe> &probes) {
    for (Probe &probe : kept) {
      probe.weight = static_cast<double>(offered) / static_cast<double>(kept.size());
      probes.push_back(probe);
    }
  }

private:
  std::vector<Probe> kept;
  uint64_t offered = 0;
  std::mt19937_64 random;
};

struct Chunks {
  uint64_t index = 0;
  Bytes before, reference, port;
};

void offerValues(size_t buffer, const Series &series, Chunks &chunks, const Tolerance &tolerance,
                 std::array<Reservoir, 3> &reservoirs) {
  Bytes scratch;
  const Scalar type = series.type;
  const double floor = tolerance.floorFor(
      type, typicalMagnitude(type, series.valuesIn(chunks.index, chunks.reference, scratch)));
  const uint64_t start = chunks.index * kChunkBytes;
  for (uint64_t i = series.countBefore(start), end = series.countBefore(start + kChunkBytes);
       i < end; ++i) {
    Probe probe{buffer, series.positionOf(i), type};
    probe.before = toDouble(type, &chunks.before[probe.position - start]);
    probe.reference = toDouble(type, &chunks.reference[probe.position - start]);
    probe.port = toDouble(type, &chunks.port[probe.position - start]);
    const bool differs = !isSame(probe.reference, probe.port);
    if (!differs && isSame(probe.reference, probe.before)) continue;
    probe.scale =
        std::isfinite(probe.reference) ? std::max(std::abs(probe.reference), floor) : floor;
    probe.limit =
        std::max(tolerance.relativeFor(type), tolerance.absolute.value_or(0) / probe.scale);
    if (differs)
      probe.kind =
          probe.errorOf(probe.port) > probe.limit ? Probe::Kind::Outside : Probe::Kind::Differs;
    reservoirs[static_cast<size_t>(probe.kind)].offer(probe);
  }
}

} // namespace

bool isSame(double first, double second) {
  return (first == second && std::signbit(first) == std::signbit(second)) ||
         (std::isnan(first) && std::isnan(second));
}

double Probe::distance(double first, double second) const {
  return isSame(first, second) ? 0 : std::fmin(std::abs(first - second) / scale, kLargestError);
}

Sample::Sample(const TypedLaunch &launch, trace::Reader &trace, Port &port,
               const Tolerance &tolerance) {
  std::array<Reservoir, 3> reservoirs;
  Chunks chunks;
  for (size_t i = 0; i < launch.buffers.size(); ++i) {
    const trace::Buffer &buffer = launch.launch.buffers[i];
    for (chunks.index = 0; chunks.index < chunkCountOf(buffer.size()); ++chunks.index) {
      trace.read(buffer.before, chunks.index, chunks.before);
      trace.read(buffer.after, chunks.index, chunks.reference);
      port.output(i)(chunks.index, chunks.port);
      if (chunks.before == chunks.reference && chunks.before == chunks.port) continue;
      for (const Series &series : launch.buffers[i].series)
        if (series.type != Scalar::Handle) offerValues(i, series, chunks, tolerance, reservoirs);
    }
  }
  for (Reservoir &reservoir : reservoirs) reservoir.pourInto(all);
  std::ranges::sort(all, {},
                    [](const Probe &probe) { return std::pair(probe.buffer, probe.position); });
}

Outcome Sample::portOutcome() const {
  Outcome outcome;
  for (const Probe &probe : all) outcome.push_back(probe.port);
  return outcome;
}

Score Sample::scoreOf(const Outcome &outcome) const {
  Score score;
  Outcome reference;
  for (size_t i = 0; i < all.size(); ++i) {
    reference.push_back(all[i].reference);
    if (!isSame(all[i].reference, outcome[i])) score.differing += all[i].weight;
    if (all[i].errorOf(outcome[i]) > all[i].limit) score.outside += all[i].weight;
  }
  score.error = distance(reference, outcome);
  return score;
}

double Sample::distance(const Outcome &first, const Outcome &second) const {
  double squares = 0, weights = 0;
  for (size_t i = 0; i < all.size(); ++i) {
    squares += all[i].weight * std::pow(all[i].distance(first[i], second[i]), 2);
    weights += all[i].weight;
  }
  return weights == 0 ? 0 : std::sqrt(squares / weights);
}

Outcome readOutcome(Port &port, std::span<const Probe> probes) {
  Outcome outcome;
  Bytes chunk;
  std::optional<std::pair<size_t, uint64_t>> loaded;
  for (const Probe &probe : probes) {
    const std::pair wanted(probe.buffer, probe.position / kChunkBytes);
    if (std::exchange(loaded, wanted) != wanted) port.output(wanted.first)(wanted.second, chunk);
    outcome.push_back(toDouble(probe.type, &chunk[probe.position % kChunkBytes]));
  }
  return outcome;
}

} // namespace cuport::diff
