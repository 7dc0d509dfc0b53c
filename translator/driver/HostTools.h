// The programs that cuport-cc runs: the host compiler for C and C++, the linker and the archiver.
#pragma once

#include "translator/driver/NvccCommand.h"

namespace cuport {

/// Prints a command the way `nvcc -v` does, which CMake reads.
void showCommand(const Arguments &commandLine);

/// Prints the settings that `nvcc -v` starts with, where build systems look for the toolkit.
void showToolkit();

/// Compiles a C or C++ source. `goalFlags` say into what: `-c -o x.o`.
void runHostCompiler(const NvccCommand &command, const std::string &file,
                     const Arguments &goalFlags);

/// Links `operands`, in which sources have given way to their objects, with the runtime.
void runLinker(const NvccCommand &command, const std::vector<Operand> &operands,
               const std::string &output);

void runArchiver(const NvccCommand &command, const Arguments &objects, const std::string &output);

} // namespace cuport
