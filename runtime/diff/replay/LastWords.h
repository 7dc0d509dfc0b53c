// Kernels on a CPU device run inside this process, so one that crashes or hangs takes it along.
#pragma once

#include <string>

namespace cuport::diff {

/// While one lives, a crash prints `message` and ends the process with `exitStatus`. So does
/// running for more than `seconds`, unless that is zero. They do not nest.
class LastWords {
public:
  LastWords(const std::string &message, int exitStatus, unsigned seconds = 0);
  LastWords(const LastWords &) = delete;
  LastWords &operator=(const LastWords &) = delete;
  ~LastWords();
};

} // namespace cuport::diff
