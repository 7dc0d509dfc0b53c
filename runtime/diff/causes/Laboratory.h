// Runs one launch again and again, built in other ways.
#pragma once

#include "runtime/diff/causes/Sample.h"
#include "runtime/diff/comparison/Comparison.h"
#include "runtime/diff/report/Progress.h"

namespace cuport::diff {

class Laboratory {
public:
  /// Runs the port as it stands, and samples its outputs.
  Laboratory(const Suspect &suspect, trace::Reader &reference, const Tolerance &tolerance,
             int exitStatus);
  Laboratory(const Laboratory &) = delete;
  Laboratory &operator=(const Laboratory &) = delete;
  ~Laboratory() { port.release(); }

  const Sample &sample() const { return *sampled; }
  const Variation &original() const { return unchanged; }
  const Inputs &inputs() const { return recorded; }

  /// These give nothing if the build or the launch fails.
  std::optional<Outcome> rerun() { return run(nullptr, recorded, sample().probes()); }
  std::optional<Outcome> run(const Variation &variation);
  std::optional<Outcome> run(const std::optional<std::string> &source);
  std::optional<Outcome> run(const Variation *variation, const Inputs &inputs,
                             std::span<const Probe> probes);

private:
  Port &port;
  Variation unchanged;
  Inputs recorded;
  std::string lastWords;
  int exitStatus;
  unsigned patience = 0; ///< In seconds.
  unsigned experiments = 0;
  Progress progress{"looking for the cause"};
  std::optional<Sample> sampled;
};

} // namespace cuport::diff
