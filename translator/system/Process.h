// Running other programs.
#pragma once

#include <string>
#include <vector>

namespace cuport {

using Arguments = std::vector<std::string>;

inline void append(Arguments &arguments, const Arguments &more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
}

/// Runs a program from the PATH, and gives its exit status. Throws if it is missing or crashes.
int execute(const Arguments &commandLine);

/// The words as `argv` holds them; they point into `arguments`.
std::vector<const char *> pointersTo(const Arguments &arguments);

} // namespace cuport
