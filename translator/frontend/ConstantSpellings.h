#pragma once

namespace clang {
class ASTContext;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace cuport {

/// Notes in `device` where its functions use macros, enumerators and const variables, which its IR
/// has only as numbers; see support/SpelledConstants.h.
void recordConstantSpellings(const clang::ASTContext &context, llvm::Module &device);

} // namespace cuport
