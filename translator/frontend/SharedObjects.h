// nvcc runs no constructor on a `__shared__` variable, where Clang refuses one that does anything.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class Sema;
class VarDecl;
} // namespace clang

namespace cuport {

/// Changes such a variable, before Clang checks it, into one that passes.
void hideSharedConstruction(clang::Sema &sema, clang::VarDecl &variable);

/// Finishes that work. It has to see each function before the code generator does.
std::unique_ptr<clang::ASTConsumer> makeSharedObjectRestorer();

} // namespace cuport
