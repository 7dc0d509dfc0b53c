#include "translator/system/Process.h"

#include "translator/system/Failure.h"

#include <llvm/Support/Program.h>

using namespace llvm;

namespace cuport {

int execute(const Arguments &commandLine) {
  const ErrorOr<std::string> program = sys::findProgramByName(commandLine.front());
  if (!program) throw Failure("cannot find the program '" + commandLine.front() + "'");
  std::string problem;
  const std::vector<StringRef> words(commandLine.begin(), commandLine.end());
  const int status = sys::ExecuteAndWait(*program, words, std::nullopt, {}, 0, 0, &problem);
  if (status < 0) throw Failure("'" + commandLine.front() + "' failed: " + problem);
  return status;
}

std::vector<const char *> pointersTo(const Arguments &arguments) {
  std::vector<const char *> pointers;
  for (const std::string &argument : arguments) pointers.push_back(argument.c_str());
  return pointers;
}

} // namespace cuport
