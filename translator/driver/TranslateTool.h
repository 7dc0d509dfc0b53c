// cuport-translate: a CUDA file's kernels as files to keep.
#pragma once

#include "translator/frontend/SourceOptions.h"

namespace cuport {

/// The exit status. Throws a Failure.
int runTranslateTool(const Arguments &arguments);

} // namespace cuport
