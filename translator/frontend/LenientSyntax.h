// Spellings that nvcc accepts and Clang would not.
#pragma once

namespace clang {
class CompilerInstance;
} // namespace clang

namespace cuport {

/// Mends such tokens on their way to the parser, and makes warnings of the errors after which Clang
/// goes on as nvcc does. Call it before parsing starts.
void acceptNvccSyntax(clang::CompilerInstance &compiler);

} // namespace cuport
