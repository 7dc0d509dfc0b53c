// Messages about the user's program, in Clang's format.
#pragma once

#include <set>
#include <string>

namespace llvm {
class Function;
class Instruction;
class Twine;
class raw_ostream;
} // namespace llvm

namespace cuport {

/// Prints each distinct error once, so that one run shows them all.
class Diagnostics {
public:
  explicit Diagnostics(llvm::raw_ostream &output) : output(output) {}

  /// Reports valid CUDA that has no translation, at the innermost line outside cuport's headers.
  /// `wayForward` becomes a note.
  void error(const llvm::Instruction &where, const llvm::Twine &message,
             const llvm::Twine &wayForward);
  void error(const llvm::Function &where, const llvm::Twine &message,
             const llvm::Twine &wayForward);
  bool hasErrors() const { return !reported.empty(); }

private:
  void report(const std::string &position, const llvm::Function &function,
              const llvm::Twine &message, const llvm::Twine &wayForward);

  llvm::raw_ostream &output;
  std::set<std::string> reported;
};

/// Ends the process over a fault of cuport's own, naming the source line of `where` if it has one.
[[noreturn]] void internalError(const llvm::Twine &message,
                                const llvm::Instruction *where = nullptr);

} // namespace cuport
