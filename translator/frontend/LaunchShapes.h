#pragma once

namespace clang {
class ASTContext;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace cuport {

/// Notes in `device` what the file's launches show of its kernels; see support/SingleAxes.h.
void recordLaunchShapes(const clang::ASTContext &context, llvm::Module &device);

} // namespace cuport
