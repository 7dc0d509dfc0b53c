// NVIDIA's own headers, which a machine with a toolkit may have on its search path.
#pragma once

#include "translator/frontend/Frontend.h"

namespace cuport {

bool isNvidiaHeaderFolder(const std::string &folder);

/// Gives the cause where a compilation failed for lack of one of them, or inside one.
void explainNvidiaHeaders(FrontendResult &failed);

} // namespace cuport
