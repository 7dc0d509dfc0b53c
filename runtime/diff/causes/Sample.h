// A sample of a launch's outputs, small enough to be held for every experiment.
#pragma once

#include "runtime/diff/replay/Port.h"

namespace cuport::diff {

struct Probe {
  enum class Kind : uint8_t { Same, Differs, Outside };

  size_t buffer = 0;
  uint64_t position = 0; ///< In bytes.
  Scalar type = Scalar::F32;
  Kind kind = Kind::Same;
  double before = 0;
  double reference = 0;
  double port = 0;
  double scale = 1;  ///< What errors are measured against.
  double limit = 0;  ///< The largest such error within tolerance.
  double weight = 1; ///< How many of the launch's values it stands for.

  double errorOf(double value) const { return distance(reference, value); }
  /// Large but finite if only one is a number, so that sums stay meaningful.
  double distance(double first, double second) const;
};

/// Any two NaNs are the same, and the two zeros are not.
bool isSame(double first, double second);

/// What one run left at each probe.
using Outcome = std::vector<double>;

/// How far an outcome is from the reference, estimated for all of the launch's values.
struct Score {
  double differing = 0;
  double outside = 0;
  double error = 0; ///< The root mean square.
};

class Sample {
public:
  /// `port` has just run the launch.
  Sample(const TypedLaunch &launch, trace::Reader &trace, Port &port, const Tolerance &tolerance);

  /// In the order of their places.
  const std::vector<Probe> &probes() const { return all; }
  Outcome portOutcome() const;
  Score scoreOf(const Outcome &outcome) const;
  /// The root mean square of the distance between two outcomes.
  double distance(const Outcome &first, const Outcome &second) const;

private:
  std::vector<Probe> all;
};

/// What `port` left at the probes' places in its last run.
Outcome readOutcome(Port &port, std::span<const Probe> probes);

} // namespace cuport::diff
