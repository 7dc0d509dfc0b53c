// Identifiers that OpenCL C accepts.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <set>
#include <string>

namespace cuport::print {

/// `wanted` as an identifier that is no keyword, type or macro of OpenCL C, and none of cuport's.
std::string legalName(llvm::StringRef wanted);

/// The same at file scope, where a name must also differ from every builtin function. Few programs
/// would want one of a driver's macros there, so it keeps other names in capitals.
std::string legalGlobalName(llvm::StringRef wanted);

/// Adds the identifiers of a piece of C, but for its comments and the names of fields.
void addWords(llvm::StringRef code, std::set<std::string> &words);

/// The length of the string or character literal that `code` starts with, or zero.
size_t literalLength(llvm::StringRef code);

/// A C++ function's name without what no identifier has: `plus` for `operator+`.
std::string readableFunctionName(llvm::StringRef demangled);

/// `f<C>` for `f<A::B<int>::C>`.
std::string withoutScopes(llvm::StringRef name);

/// `name`, or `name_2` and so on: the first that `taken` lacks, which it then has.
std::string claimName(const std::string &name, std::set<std::string> &taken);

} // namespace cuport::print
