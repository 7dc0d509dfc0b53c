// Clang's messages, held back so that one which both halves give is shown once.
#pragma once

#include <string>
#include <vector>

namespace cuport {

/// Each entry is a whole warning or error, with its source line and its notes.
struct Message {
  std::string key; ///< Position and wording: equal for the same message from either half.
  std::string text;
};
using Messages = std::vector<Message>;

/// Prints `first`, and then those of `second` that it lacks, to standard error.
void printMessages(const Messages &first, const Messages &second = {});

} // namespace cuport
