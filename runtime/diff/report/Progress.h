// A line on stderr that says how far a long step has come.
#pragma once

#include <chrono>
#include <string>

namespace cuport::diff {

/// Silent for the first second. A terminal gets one line that changes; a log, one every ten
/// seconds.
class Progress {
public:
  explicit Progress(std::string activity);
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress();

  void show(double share);
  void show(const std::string &state);

private:
  std::string activity;
  bool isTerminal;
  bool isShown = false;
  std::chrono::steady_clock::time_point next;
};

} // namespace cuport::diff
