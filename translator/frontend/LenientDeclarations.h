// Declarations that nvcc accepts and Clang would not.
#pragma once

namespace clang {
class CompilerInstance;
} // namespace clang

namespace cuport {

/// Has Clang adjust each of the user's functions and variables before it checks them. Call it
/// before parsing starts.
void acceptNvccDeclarations(clang::CompilerInstance &compiler, bool unmarkedRunAnywhere);

} // namespace cuport
