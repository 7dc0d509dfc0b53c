#pragma once

namespace cuport::diff {

/// The whole of cuport-diff. Returns the exit status.
int runDiffTool(int argc, char **argv);

} // namespace cuport::diff
