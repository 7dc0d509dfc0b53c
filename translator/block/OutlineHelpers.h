#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace cuport::block {

/// Where a kernel has many gathers or long math functions, only those in the deepest loops stay
/// inline. The others call one copy, which is a little slower and much quicker to build.
void outlineHelpers(llvm::Function &kernel);

} // namespace cuport::block
