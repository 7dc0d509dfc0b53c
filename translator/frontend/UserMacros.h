// A program's `#define N 64` gets along with NVIDIA's headers, and so must with ours, whose
// parameters have other names.
#pragma once

namespace clang {
class Preprocessor;
} // namespace clang

namespace cuport {

/// Undefines the program's macros inside the toolkit's headers, but for those that may be settings.
void hideUserMacrosFromToolkit(clang::Preprocessor &preprocessor);

} // namespace cuport
