// From the host half's IR to an object file.
#pragma once

#include "translator/frontend/Frontend.h"

namespace cuport {

/// Runs the passes that the host flags ask for. It clears `host.succeeded` if they fail.
void optimizeHost(FrontendResult &host);

/// The bytes of the object file; nothing on an error, which is printed.
std::optional<std::string> emitHostObject(const FrontendResult &host);

/// A C++ file that any compiler makes the same object of: its assembly, in an `asm` declaration.
std::optional<std::string> emitHostSource(const FrontendResult &host);

} // namespace cuport
