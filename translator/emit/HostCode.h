#pragma once

#include "translator/pipeline/Translate.h"

namespace cuport {

/// A C++ header that holds `openClSource` and launches its kernels through Khronos's bindings.
std::string hostCodeOf(const SourceFile &source, const std::string &openClSource,
                       const std::string &sourceFile);

} // namespace cuport
