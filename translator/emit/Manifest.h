#pragma once

#include "translator/pipeline/Translate.h"

namespace cuport {

/// JSON with all that a host needs to launch the kernels, which have one variant each.
/// docs/cuport-translate.md describes it.
std::string manifestOf(const SourceFile &source, const std::string &sourceFile);

} // namespace cuport
