// Calls and marks that only kept source has; see translator/keep.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace cuport {

/// On an integer division that is printed as an operator, with no test of its divisor.
constexpr llvm::StringLiteral kPlainDivision = "cuport.plain";

/// The helper that stands for OpenCL's printf. Its format is an attribute of the call.
constexpr llvm::StringLiteral kPrint = "printf";
constexpr llvm::StringLiteral kPrintFormat = "cuport-format";

/// The helper that reads an element of a table at file scope, given its indices. An attribute of
/// the call says which entry of the module's list has the table's variable and its values.
constexpr llvm::StringLiteral kTableElement = "table";
constexpr llvm::StringLiteral kTableNumber = "cuport-table";
constexpr llvm::StringLiteral kTables = "cuport.tables";

/// Whether the printer spells this helper's calls by itself.
inline bool isPrintersOwn(llvm::StringRef helper) {
  return helper == kPrint || helper == kTableElement;
}

/// On a function: the macros of the device library that its head starts with, parted by spaces.
constexpr llvm::StringLiteral kHeadMacro = "cuport-head";

/// On a sum: the position of the product to fuse into it, or any other node for none.
constexpr llvm::StringLiteral kImposedProduct = "cuport.imposed";

} // namespace cuport
