// Clang, run in this process on the OpenCL C that cuport printed.
#pragma once

#include <string>

namespace cuport {

/// LLVM bitcode for a 64-bit OpenCL 1.2 device of no particular vendor. Prints Clang's errors, and
/// throws a Failure if there are any.
std::string compileOpenClToBitcode(const std::string &source);

} // namespace cuport
