// Finds out why a launch differs, by running it again in ways that each round differently.
#pragma once

#include "runtime/diff/comparison/Comparison.h"

namespace cuport::diff {

/// If an experiment crashes or hangs, the process ends with `exitStatus`.
Diagnosis diagnose(const Suspect &suspect, trace::Reader &reference, const Tolerance &tolerance,
                   int exitStatus);

} // namespace cuport::diff
