#pragma once

#include "translator/lower/builder/Emitter.h"
#include "translator/support/PassContext.h"

namespace cuport {

/// `%globaltimer`, as a marker that goes if nothing uses it.
Term readTimer(Emitter &emit);

/// Turns the markers on which a kernel's results depend into reads. Not every device has the timer,
/// and libcu++ reads it in each waiting loop, only to choose how long to sleep.
void keepUsedTimerReads(llvm::Module &module, PassContext &context);

} // namespace cuport
