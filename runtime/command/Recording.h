// Records launches when cuport-diff has started the program.
#pragma once

#include "runtime/kernel/KernelLaunch.h"

namespace cuport::runtime {

class Stream;

bool isRecording();

/// Calls `submit`, which must put the launch into the stream. A launch that is recorded runs alone.
void recordAround(Stream &stream, KernelLaunch launch, bool isOfGraph,
                  void (*submit)(Stream &, KernelLaunch));

} // namespace cuport::runtime
