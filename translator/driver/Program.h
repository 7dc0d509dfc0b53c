// What the compiler's programs have in common.
#pragma once

#include "translator/frontend/SourceOptions.h"
#include "translator/support/ThreadStack.h"

namespace cuport {

/// Runs `body` on the arguments after the program's name, reports a Failure, and ends the process.
[[noreturn]] void runProgram(const char *name, int argc, char **argv,
                             int (*body)(const Arguments &));

/// Prints `name: warning: message`.
void warn(const std::string &message);

} // namespace cuport
