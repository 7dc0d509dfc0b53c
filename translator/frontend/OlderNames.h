// Names such as `texture` and `saturate`, which older programs use and newer ones may define.
#pragma once

namespace clang {
class CompilerInstance;
} // namespace clang

namespace cuport {

/// Has the names in namespace `__cuport_older` count wherever the program has not
/// declared them itself. Call it before parsing starts.
void offerOlderNames(clang::CompilerInstance &compiler);

} // namespace cuport
