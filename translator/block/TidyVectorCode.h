// A driver's build time grows with the text, and faster than it.
#pragma once

#include <cstddef>

namespace llvm {
class Function;
} // namespace llvm

namespace cuport::block {

/// Removes the variables, dead code and repeats that widening leaves. Of many gathers and scatters,
/// only those in the deepest loops stay inline.
void tidyVectorCode(llvm::Function &kernel);

/// Roughly the instructions that a driver has to compile, once helpers are inlined.
size_t buildEffortOf(const llvm::Function &kernel);

} // namespace cuport::block
