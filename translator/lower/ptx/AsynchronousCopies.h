#pragma once

#include "translator/lower/ptx/Operation.h"

namespace cuport::ptx {

/// `cp.async`. But for NVIDIA's driver the copy is done at once, and there is nothing to wait for.
void copyAsynchronously(Operation &op);

} // namespace cuport::ptx
