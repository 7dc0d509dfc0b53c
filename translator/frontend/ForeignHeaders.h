// NVIDIA's own headers, which a machine with a toolkit may have on its search path.
#pragma once

#include "translator/frontend/Frontend.h"

namespace cuport {

bool isNvidiaHeaderFolder(const std::string &folder);

/// Adds a note to a failed compilation that read one of them: its errors would not show the cause.
void explainNvidiaHeaders(FrontendResult &failed);

} // namespace cuport
