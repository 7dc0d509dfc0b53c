#include "translator/driver/Program.h"

#include "translator/frontend/Frontend.h"
#include "translator/system/Failure.h"

#include <llvm/Support/Signals.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/thread.h>

#include <cstdlib>

using namespace llvm;

namespace cuport {
namespace {
const char *programName = "cuport";
} // namespace

void runProgram(const char *name, int argc, char **argv, int (*body)(const Arguments &)) {
  programName = name;
  sys::PrintStackTraceOnErrorSignal(argv[0]);
  initializeFrontend();
  int status = 1;
  llvm::thread(std::optional(kStackBytes), [&] {
    try {
      status = body(Arguments(argv + 1, argv + argc));
    } catch (const Failure &failure) {
      if (*failure.what()) errs() << name << ": error: " << failure.what() << "\n";
    }
  }).join();
  outs().flush();
  if (outs().has_error()) {
    errs() << name << ": error: cannot write the output: " << outs().error().message() << "\n";
    status = 1;
  }
  // LLVM's static destructors take milliseconds, and do nothing that outlasts the process.
  std::_Exit(status);
}

void warn(const std::string &message) { errs() << programName << ": warning: " << message << "\n"; }

} // namespace cuport
