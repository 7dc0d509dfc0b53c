// CUDA has no call that lists a module's variables, but the module is an ELF file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cuport::trace {

/// The names of the data objects in `cubin`; none if it is not a whole 64-bit ELF file.
std::vector<std::string> variablesIn(std::string_view cubin);

} // namespace cuport::trace
