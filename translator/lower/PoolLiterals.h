#pragma once

#include "translator/support/PassContext.h"

namespace cuport {

/// The variable that holds them.
constexpr char kLiteralPoolName[] = ".literals";

/// Puts all string literals into one variable. Each would otherwise take a kernel parameter and an
/// allocation of its own, and OpenCL promises room for only 128 pointers.
void poolLiterals(llvm::Module &module, PassContext &context);

} // namespace cuport
