// Runs a pass by the name that Passes.def gives it.
#pragma once

#include "translator/support/PassContext.h"

#include <string_view>
#include <vector>

namespace cuport {

/// False if there is no such pass.
bool runNamedPass(std::string_view name, llvm::Module &module, PassContext &context);

std::vector<std::string_view> passNames();

} // namespace cuport
