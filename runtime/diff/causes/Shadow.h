// A launch with every float made a double, in its source and in its memory.
#pragma once

#include "runtime/diff/causes/Sample.h"
#include "runtime/diff/causes/SourceText.h"

namespace cuport::diff {

struct Shadow {
  std::string source;
  Inputs inputs;
  std::vector<Probe> probes; ///< The given ones, at their new places.
};

/// Nothing if the launch's memory is too large, or holds floats in a way that cannot be widened. A
/// source that counts on the size of a float comes out wrong: the caller must check the results.
std::optional<Shadow> shadowOf(const SourceText &text, const TypedLaunch &launch,
                               const Inputs &inputs, std::span<const Probe> probes);

} // namespace cuport::diff
