// Kernel and variable names, as people write them.
#pragma once

#include <string>
#include <vector>

namespace cuport::trace {

/// `ns::sum<float>` for a mangled name. What nvcc and Clang spell differently is left out.
std::string sourceName(const std::string &mangledName);

/// `sum` for the same.
std::string baseName(const std::string &mangledName);

/// The parameter types that a mangled name spells; none for an `extern "C"` name.
std::vector<std::string> parameterTypes(const std::string &mangledName);

} // namespace cuport::trace
