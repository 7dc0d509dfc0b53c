// Clang lets no device function name a kernel, and so rejects launches from device code.
#pragma once

#include <functional>

namespace clang {
class CompilerInstance;
class Token;
} // namespace clang

namespace cuport {

/// A function that must see each token before the parser does. In relocatable code it lets such
/// launches through; they become plain calls of the kernel, for lowerDeviceLaunches.
std::function<void(const clang::Token &)> makeLaunchWatcher(clang::CompilerInstance &compiler);

} // namespace cuport
