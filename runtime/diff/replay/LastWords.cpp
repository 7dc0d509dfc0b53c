#include "runtime/diff/replay/LastWords.h"

#include <array>
#include <csignal>
#include <unistd.h>

namespace cuport::diff {
namespace {

constexpr std::array kSignals = {SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGALRM};

std::string text;
int status = 0;
int output = -1; ///< Standard error, which may be silenced later.
std::array<struct sigaction, kSignals.size()> previous;

void speak(int /*signal*/) {
  [[maybe_unused]] const ssize_t written = write(output, text.data(), text.size());
  _exit(status);
}

} // namespace

LastWords::LastWords(const std::string &message, int exitStatus, unsigned seconds) {
  text = "cuport-diff: " + message + "\n";
  status = exitStatus;
  output = dup(STDERR_FILENO);
  struct sigaction action = {};
  action.sa_handler = speak;
  for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &action, &previous[i]);
  alarm(seconds);
}

LastWords::~LastWords() {
  alarm(0);
  close(output);
  for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &previous[i], nullptr);
}

} // namespace cuport::diff
