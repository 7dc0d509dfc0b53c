#include "runtime/observe/Faults.h"

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <dlfcn.h>
#include <execinfo.h>
#include <mutex>
#include <string_view>
#include <unistd.h>

namespace cuport::runtime {

/// Never freed, as a signal handler walks the list.
struct FaultNote {
  std::string library; ///< How the file ends that PoCL builds for the kernel.
  std::string kernel;
  const FaultNote *next;
};

namespace {

constexpr std::array kSignals = {SIGSEGV, SIGBUS};
std::array<struct sigaction, kSignals.size()> previous;
std::atomic<const FaultNote *> notes = nullptr, latest = nullptr;

void put(std::string_view text) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
}

/// Speaks if a kernel is among the innermost frames. Drivers load one as a library of its name, or
/// leave its code in no library at all.
void blameKernel(const void *badAddress) {
  std::array<void *, 8> frames = {};
  const int depth = backtrace(frames.data(), frames.size());
  for (int i = 0; i < depth && frames[i] != badAddress; ++i) {
    Dl_info place = {};
    const bool isNamed = dladdr(frames[i], &place) != 0;
    const FaultNote *note = isNamed ? notes.load() : latest.load();
    while (isNamed && note && !std::string_view(place.dli_fname).ends_with(note->library))
      note = note->next;
    if (!note) continue;
    // The kernel's other threads wait for the first to end the process.
    static std::atomic_flag hasSpoken;
    if (hasSpoken.test_and_set()) return void(sleep(1));
    put("cuport: ");
    put(note->kernel);
    put(isNamed || !notes.load()->next ? "" : ", or one launched shortly before it,");
    put(" used an illegal address\n  build with 'cuport-cc --check' to see the line, the thread "
        "and "
        "the allocation\n");
    return;
  }
}

/// Then does what would have happened without it.
void onFault(int signal, siginfo_t *info, void *context) {
  if (info->si_code > 0) blameKernel(info->si_addr);
  const struct sigaction &next = previous[signal == kSignals[0] ? 0 : 1];
  if (next.sa_handler == SIG_DFL || next.sa_handler == SIG_IGN) {
    sigaction(signal, &next, nullptr);
    raise(signal);
  } else if (next.sa_flags & SA_SIGINFO) {
    next.sa_sigaction(signal, info, context);
  } else {
    next.sa_handler(signal);
  }
}

void installHandler() {
  // The first call loads the unwinder, which a handler could not do safely.
  void *frame = nullptr;
  backtrace(&frame, 1);
  struct sigaction action = {};
  action.sa_sigaction = onFault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &action, &previous[i]);
}

} // namespace

const FaultNote *watchForFaults(const std::string &entryName, const std::string &kernel) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (!notes) installHandler();
  for (const FaultNote *note = notes; note; note = note->next)
    if (note->kernel == kernel && note->library == "/" + entryName + ".so") return note;
  return notes = new FaultNote{"/" + entryName + ".so", kernel, notes};
}

void noteLaunch(const FaultNote *note) { latest.store(note, std::memory_order_relaxed); }

} // namespace cuport::runtime
