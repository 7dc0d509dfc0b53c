#pragma once

#include <cstdint>

namespace clang {
class ASTContext;
} // namespace clang

namespace cuport {

/// The largest size that the file's host code passes to `cudaDeviceSetLimit(cudaLimitStackSize)`,
/// or zero. A kernel's stack is fixed when it is translated, so the call itself comes too late.
uint64_t findStackLimit(const clang::ASTContext &context);

} // namespace cuport
