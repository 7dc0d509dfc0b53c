// Where in the CUDA source a piece of IR comes from.
#pragma once

#include <string>

namespace llvm {
class DIScope;
class Function;
class Instruction;
} // namespace llvm

namespace cuport {

struct SourcePosition {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;

  /// `file:line:column`, without the parts that are unknown.
  std::string text() const;
};

/// The innermost position in the user's own code: inlined library frames are skipped.
SourcePosition positionOf(const llvm::Instruction &instruction);
SourcePosition positionOf(const llvm::Function &function);

/// Whether `function` comes from cuport's, Clang's or the C++ library's headers.
bool isLibraryFunction(const llvm::Function &function);
bool isLibraryScope(const llvm::DIScope &scope);

/// The demangled name, with template arguments but without parameters: `sum<float>`.
std::string sourceNameOf(const llvm::Function &function);

} // namespace cuport
