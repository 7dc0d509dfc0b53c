// The templates `texture` and `surface`, which older programs use and newer ones may define.
#pragma once

namespace clang {
class CompilerInstance;
} // namespace clang

namespace cuport {

/// Has those two names mean the templates in namespace `__cuport` wherever the program has not
/// declared them itself. Call it before parsing starts.
void offerReferenceNames(clang::CompilerInstance &compiler);

} // namespace cuport
