// The names and types of the values in a piece of memory, with which cuport-diff compares it.
#pragma once

#include <string>

namespace llvm {
class DIType;
} // namespace llvm

namespace cuport {

/// The layout of `type` and of all that its pointers lead to, as docs/trace-format.md spells one.
/// An array has the layout of its element. Empty if debug info does not tell.
std::string layoutOf(const llvm::DIType *type);

} // namespace cuport
