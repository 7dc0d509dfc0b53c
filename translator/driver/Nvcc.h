// cuport-cc: nvcc's command line, carried out.
#pragma once

#include "translator/frontend/SourceOptions.h"

namespace cuport {

/// The exit status. Throws a Failure.
int runAsNvcc(const Arguments &arguments);

} // namespace cuport
