#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace cuport::block {

/// A failed assert or a trap ends the launch, so the whole gang may stop there. Each such branch
/// gets an Abort marker and leads back to its other side, and so no longer makes all later code,
/// and the loops around it, run under a mask.
void rejoinFailures(llvm::Function &kernel);

} // namespace cuport::block
