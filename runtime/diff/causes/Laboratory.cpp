#include "runtime/diff/causes/Laboratory.h"

#include "runtime/diff/replay/LastWords.h"
#include "runtime/diff/replay/Silence.h"
#include "runtime/trace/Names.h"

namespace cuport::diff {

Laboratory::Laboratory(const Suspect &suspect, trace::Reader &reference, const Tolerance &tolerance,
                       int exitStatus)
    : port(*suspect.port), unchanged(port.original()),
      recorded(inputsOf(*suspect.launch, reference)),
      lastWords("the search for a cause has stopped, as a changed version of " +
                trace::sourceName(suspect.launch->launch.kernel->name) + " crashed or hung"),
      exitStatus(exitStatus) {
  const auto start = std::chrono::steady_clock::now();
  const LastWords words(lastWords, exitStatus);
  port.run(recorded);
  // An experiment needs a build, and its plain form may run some tens of times slower.
  patience = 120 + (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(10);
  sampled.emplace(*suspect.launch, reference, port, tolerance);
}

std::optional<Outcome> Laboratory::run(const Variation &variation) {
  return run(&variation, recorded, sample().probes());
}

std::optional<Outcome> Laboratory::run(const std::optional<std::string> &source) {
  if (!source) return std::nullopt;
  return run(Variation{*source, unchanged.flushesDenormals, unchanged.dividesExactly});
}

std::optional<Outcome> Laboratory::run(const Variation *variation, const Inputs &inputs,
                                       std::span<const Probe> probes) {
  progress.show("experiment " + std::to_string(++experiments));
  const LastWords words(lastWords, exitStatus, patience);
  // A version that does not build is no news to the user.
  const Silence silence(stderr);
  try {
    port.run(inputs, variation);
    return readOutcome(port, probes);
  } catch (const Error &) {
    return std::nullopt;
  }
}

} // namespace cuport::diff
