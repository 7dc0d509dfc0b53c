#pragma once

namespace clang {
class ASTContext;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace cuport {

/// Notes in `device` the kernels that the file may launch in blocks of more than one row; see
/// support/SeveralRows.h.
void recordLaunchShapes(const clang::ASTContext &context, llvm::Module &device);

} // namespace cuport
