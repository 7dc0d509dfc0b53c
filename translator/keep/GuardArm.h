#pragma once

#include "translator/keep/Meetings.h"

namespace llvm {
class BranchInst;
} // namespace llvm

namespace cuport::keep {

/// On a function in which warps now take part in operations that they would have skipped.
constexpr char kMovesWarps[] = "cuport-moves-warps";

/// Lets all threads into the arm of `branch` that has meetings, and guards the rest of that arm.
///
///     if (i >= n) return;             bool isActive = i < n;
///     tile[t] = in[i];                if (isActive) tile[t] = in[i];
///     barrier();                =>    barrier();
///     out[i] = tile[t ^ 1];           if (isActive) out[i] = tile[t ^ 1];
///
/// That is right for barriers which the other threads leave the kernel without, and for warp
/// operations which whole warps skip; the caller vouches for the latter. If the result is false,
/// the arm has no such form, and the function may be left unusable.
bool guardArm(llvm::BranchInst &branch, Meetings &meetings, bool skipsWholeWarps);

} // namespace cuport::keep
