// NVIDIA's own headers, which a machine with a toolkit may have on its search path.
#pragma once

#include "translator/frontend/Frontend.h"

namespace cuport {

bool isNvidiaHeaderFolder(const std::string &folder);

/// Replaces the errors of a compilation that failed in one of them, which would not show the cause.
void explainNvidiaHeaders(FrontendResult &failed);

} // namespace cuport
