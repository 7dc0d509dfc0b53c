#pragma once

#include "translator/optimize/Notes.h"

namespace cuport {

/// Joins neighbouring loads, and stores, into accesses of up to 16 bytes, as nvcc does for a
/// `float4`. Legal where the first of them is known to be aligned for the whole.
void widenAccesses(llvm::Function &kernel, Notes &notes);

/// Computes addresses that are a fixed distance apart from one another, which the driver cannot do
/// where an index might wrap. Legal below kAllocationLimit.
void shareAddresses(llvm::Function &kernel);

/// A bit for each pointer parameter through which one thread may reach neighbouring elements, as in
/// an array of structs. CUDA promises too little alignment to join them, but a launch can tell.
uint64_t pointersWorthAligning(llvm::Function &kernel, Notes &notes);

} // namespace cuport
