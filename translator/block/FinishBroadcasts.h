#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace cuport::block {

/// Adds the barrier that programs often leave out between reading a reduction's result from shared
/// memory and starting the next reduction there. A GPU's warps all read soon after the last
/// barrier, so the race does not show; here the first gang would write before the second has read.
void finishBroadcasts(llvm::Function &kernel);

} // namespace cuport::block
