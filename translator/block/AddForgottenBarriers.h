#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace cuport::block {

/// A GPU's warps leave a barrier together and stay close, so some races never show there. Here one
/// gang runs on to the next barrier before another starts. This adds the barrier that is missing
/// in:
///   total = sums[0]; sums[t] = next;
///   counts[t] = 0; atomicAdd(&counts[bin], 1);
///   if (t >= step) sums[t] += sums[t - step];
///   for (...) { tile[t] = next; __syncthreads(); sum += tile[k]; }
void addForgottenBarriers(llvm::Function &kernel);

} // namespace cuport::block
