// Numbers as OpenCL C spells them.
#pragma once

#include "translator/print/Expr.h"

namespace llvm {
class APFloat;
class Constant;
} // namespace llvm

namespace cuport::print {

Expr plainInteger(CTypes &types, int64_t number, const CType *type);
/// `type` must hold `value` exactly.
Expr plainReal(llvm::APFloat value, const CType *type);

/// `{1, 2}`, for an array of numbers.
std::string initializerOf(CTypes &types, const llvm::Constant &values, const CType *type);

/// In double quotes.
std::string stringLiteral(llvm::StringRef text);

} // namespace cuport::print
