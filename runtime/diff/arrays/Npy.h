// NumPy's .npy files, versions 1 to 3.
#pragma once

#include "runtime/diff/arrays/Array.h"
#include "runtime/trace/File.h"

namespace cuport::diff {

constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// A complex number counts as a last axis of two.
Array openNpy(const std::shared_ptr<trace::File> &file);

} // namespace cuport::diff
