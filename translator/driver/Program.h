// What the compiler's programs have in common.
#pragma once

#include "translator/frontend/SourceOptions.h"

namespace cuport {

/// Clang and the translator recurse over expressions, and so does generated code's depth.
constexpr unsigned kStackBytes = 256U << 20;

/// Runs `body` on the arguments after the program's name, reports a Failure, and ends the process.
[[noreturn]] void runProgram(const char *name, int argc, char **argv,
                             int (*body)(const Arguments &));

/// Prints `name: warning: message`.
void warn(const std::string &message);

} // namespace cuport
