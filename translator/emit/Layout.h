#pragma once

#include <string>

namespace cuport {

/// OpenCL C or C++, laid out by clang-format in lines of 100 columns.
std::string layOut(const std::string &source);

} // namespace cuport
