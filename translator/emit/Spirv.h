// SPIR-V, made of the printed OpenCL C so that there is one back end.
#pragma once

#include "runtime/image/KernelImage.h"

#include <llvm/ADT/StringRef.h>

namespace cuport {

constexpr llvm::StringRef kSpirvVersions[] = {"1.0", "1.1", "1.2", "1.3", "1.4"};
/// Every device that takes SPIR-V takes this one.
constexpr llvm::StringRef kDefaultSpirvVersion = "1.0";

/// A validated module of at most `version`. Throws a Failure.
std::string compileToSpirv(const std::string &openClSource, llvm::StringRef version);

/// Gives each variant that needs no driver's own warp operations its SPIR-V. Throws a Failure.
void addSpirv(image::KernelImage &image);

} // namespace cuport
