// Runs a program with a recorder inside it.
#pragma once

#include "runtime/trace/Launch.h"

namespace cuport::diff {

struct Ending {
  std::string text; ///< `exited with status 1`; empty for success.
  bool isCrash = false;
};

/// The recorder creates `tracePath`, which must not exist, at the first launch; it is an Error if
/// there is none. With `isQuiet`, the program's standard output goes to standard error.
Ending runRecorded(const std::vector<std::string> &program, const std::string &tracePath,
                   const trace::Selection &selection, bool isQuiet);

} // namespace cuport::diff
