#include "runtime/diff/report/Progress.h"

#include <cstdio>
#include <unistd.h>

namespace cuport::diff {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

Progress::Progress(std::string activity)
    : activity(std::move(activity)), isTerminal(isatty(STDERR_FILENO) != 0),
      next(Clock::now() + (isTerminal ? 1s : 10s)) {}

Progress::~Progress() {
  if (isShown && isTerminal) std::fputs("\r\x1b[K", stderr);
}

void Progress::show(double share) { show(std::to_string(static_cast<int>(100 * share)) + "%"); }

void Progress::show(const std::string &state) {
  if (Clock::now() < next) return;
  next = Clock::now() + (isTerminal ? 200ms : 10s);
  isShown = true;
  std::fprintf(stderr, isTerminal ? "\r\x1b[Kcuport-diff: %s: %s" : "cuport-diff: %s: %s\n",
               activity.c_str(), state.c_str());
}

} // namespace cuport::diff
