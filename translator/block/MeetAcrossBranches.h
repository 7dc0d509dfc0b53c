#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace cuport::block {

/// Since Volta, the lanes that a warp operation names may reach it through different calls, one on
/// each side of a branch. Where that can happen and some members are absent, the lanes leave their
/// values in memory and yield until the other side has done the same. Returns whether it found any.
bool meetAcrossBranches(llvm::Function &kernel);

} // namespace cuport::block
