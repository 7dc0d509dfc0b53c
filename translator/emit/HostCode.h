#pragma once

#include "runtime/image/KernelImage.h"

namespace cuport {

/// A C++ header that holds `openClSource` and launches its kernels through Khronos's bindings.
std::string hostCodeOf(const image::KernelImage &description, const std::string &openClSource,
                       const std::string &sourceFile);

} // namespace cuport
