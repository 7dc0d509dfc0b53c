#pragma once

#include <vector>

namespace clang {
class ASTContext;
class FunctionDecl;
class Stmt;
} // namespace clang

namespace cuport {

/// The functions that are defined outside system headers. A template is there as it is written, and
/// in each of its instances.
std::vector<const clang::FunctionDecl *> userFunctionsOf(const clang::ASTContext &context);

/// `whole`, and all the statements and expressions in it.
std::vector<const clang::Stmt *> partsOf(const clang::Stmt *whole);

} // namespace cuport
