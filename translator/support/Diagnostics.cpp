#include "translator/support/Diagnostics.h"

#include "translator/support/SourceInfo.h"

#include <llvm/IR/Function.h>
#include <llvm/IR/Instruction.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdlib>

using namespace llvm;

namespace cuport {

void Diagnostics::error(const Instruction &where, const Twine &message, const Twine &wayForward) {
  report(positionOf(where).text(), *where.getFunction(), message, wayForward);
}

void Diagnostics::error(const Function &where, const Twine &message, const Twine &wayForward) {
  report(positionOf(where).text(), where, message, wayForward);
}

void Diagnostics::report(const std::string &position, const Function &function,
                         const Twine &message, const Twine &wayForward) {
  std::string line = (position + ": error: " + message).str();
  if (!reported.insert(line).second) return;
  output << line << "\n"
         << positionOf(function).text() << ": note: in '" << sourceNameOf(function) << "'; "
         << wayForward << "\n";
}

void internalError(const Twine &message, const Instruction *where) {
  if (where) errs() << positionOf(*where).text() << ": ";
  errs() << "internal error in cuport: " << message << "\n";
  if (where) errs() << *where << "\n";
  std::exit(70);
}

} // namespace cuport
