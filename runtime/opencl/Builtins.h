// PoCL spends most of a small build on the 13,000 declarations in Clang's header. It skips that
// header if its guard is defined, and the source then declares the few functions that it names.
#pragma once

#include <string>
#include <string_view>

namespace cuport::runtime {

constexpr const char *kSkipBuiltinHeader = "-D_OPENCL_H_";

/// One line with every overload, but for `half`, of each OpenCL C function that `source` names.
std::string declareBuiltinsOf(std::string_view source);

} // namespace cuport::runtime
