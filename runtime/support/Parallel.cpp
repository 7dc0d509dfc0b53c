#include "runtime/support/Parallel.h"

#include "runtime/support/Immortal.h"
#include "runtime/support/Settings.h"

#include <algorithm>
#include <sched.h>
#include <thread>
#include <unistd.h>
#include <utility>

namespace cuport::runtime {
namespace {

/// More threads than this no longer raise the speed of memory.
constexpr size_t kMostCopyThreads = 8;
/// Work that ends within this time is quicker alone, with its data in one core's cache.
constexpr std::chrono::nanoseconds kHeadStart{1500};
constexpr std::chrono::microseconds kNap{200};
constexpr unsigned kNapsBeforeSleep = 50;

uint32_t numberOf(uint64_t offer) { return offer >> 32; }

} // namespace

/// A thread for each core but one. All but the first spin for a while after a task. The first
/// would take its core from the program's own thread, so it naps and looks for neglected offers.
class Helpers {
public:
  std::atomic<Board *> boards = nullptr;

  void announce(size_t taskCount, Board::Length length) {
    if (const size_t wanted = std::min(taskCount, coreCount()) - 1; started < wanted) start(wanted);
    ++offers;
    watcherAwakes.notify();
    if (length == Board::Length::Unknown) return;
    callSpinners();
    // With cores to spare, the spinners are enough.
    if (taskCount < coreCount()) return;
    const std::lock_guard lock(mutex);
    isWatcherCalled = true;
    napEnds.notify_one();
  }

  void callSpinners() {
    ++calls;
    spinnersAwake.notify();
  }

private:
  void start(size_t wanted) {
    const std::lock_guard lock(mutex);
    if (!std::exchange(hasWatcher, true)) std::thread([this] { watch(); }).detach();
    for (; started < wanted; ++started)
      if (started + 2 < coreCount()) std::thread([this] { spin(); }).detach();
  }

  void spin() {
    while (true) {
      const uint64_t lastCall = calls, lastOffer = offers;
      bool hasHelped = false;
      for (Board *board = boards; board; board = board->next) {
        hasHelped |= board->hasOffer();
        board->take(board->lastingOffer());
      }
      if (hasHelped || Patience::spin([&] { return offers != lastOffer; })) continue;
      spinnersAwake.sleepUntil([&] { return calls != lastCall; });
    }
  }

  void watch() {
    std::vector<std::pair<Board *, uint64_t>> seen;
    for (unsigned idleNaps = 0;;) {
      const uint64_t lastOffer = offers;
      bool isBusy = false;
      seen.clear();
      for (Board *board = boards; board; board = board->next) {
        const uint64_t offer = board->offer;
        if (static_cast<uint32_t>(offer) == 0) continue;
        isBusy = true;
        callSpinners();
        if (board->length == Board::Length::Long)
          board->take(offer);
        else
          seen.emplace_back(board, offer);
      }
      nap();
      for (const auto &[board, offer] : seen) board->take(offer);
      idleNaps = isBusy || offers != lastOffer ? 0 : idleNaps + 1;
      if (idleNaps >= kNapsBeforeSleep)
        watcherAwakes.sleepUntil([&] { return offers != lastOffer; });
    }
  }

  void nap() {
    std::unique_lock lock(mutex);
    napEnds.wait_for(lock, kNap, [&] { return std::exchange(isWatcherCalled, false); });
  }

  alignas(64) std::atomic<uint64_t> offers = 0;
  alignas(64) std::atomic<uint64_t> calls = 0;
  Signal spinnersAwake, watcherAwakes;
  std::atomic<size_t> started = 0;
  std::mutex mutex;
  std::condition_variable napEnds;
  bool hasWatcher = false, isWatcherCalled = false;
};

Board::Loan Board::borrow() {
  std::atomic<Board *> &first = immortal<Helpers>().boards;
  for (Board *board = first; board; board = board->next)
    if (!board->isLent.exchange(true)) return Loan(board);
  auto *board = new Board;
  while (!first.compare_exchange_weak(board->next, board)) {
  }
  return Loan(board);
}

void Board::run(uint32_t taskCount, const Task &newTask, Length expected) {
  if (taskCount < 2 || coreCount() < 2) {
    for (size_t index = 0; index < taskCount; ++index) newTask(index);
    return;
  }
  task = &newTask;
  count = taskCount;
  unfinished.store(taskCount, std::memory_order_relaxed);
  length.store(expected, std::memory_order_relaxed);
  const uint64_t made = (uint64_t{numberOf(offer)} + 1) << 32 | taskCount;
  offer = made;
  try {
    immortal<Helpers>().announce(taskCount, expected);
  } catch (const std::system_error &) { // NOLINT(bugprone-empty-catch): fewer threads will do.
  }
  take(made);
  finished.waitUntil([&] { return unfinished == 0; });
  if (!failure) return;
  hasFailed.clear();
  std::rethrow_exception(std::exchange(failure, nullptr));
}

void Board::take(uint64_t seen) {
  for (const uint32_t number = numberOf(seen); numberOf(seen) == number;) {
    const auto left = static_cast<uint32_t>(seen);
    if (left == 0) return;
    if (!offer.compare_exchange_weak(seen, seen - 1)) continue;
    try {
      (*task)(count - left);
    } catch (...) {
      if (!hasFailed.test_and_set()) failure = std::current_exception();
    }
    if (--unfinished == 0) finished.notify();
    seen = offer;
  }
}

uint64_t Board::lastingOffer() const {
  const uint64_t seen = offer;
  auto isOver = [&] { return numberOf(offer) != numberOf(seen) || !hasOffer(); };
  return length == Length::Unknown && spinFor(kHeadStart, isOver) ? 0 : seen;
}

void Board::help(const std::function<bool()> &isTooLate) {
  const uint64_t seen = lastingOffer();
  if (static_cast<uint32_t>(seen) == 0 || isTooLate()) return;
  if (static_cast<uint32_t>(seen) > 1) immortal<Helpers>().callSpinners();
  take(seen);
}

size_t coreCount() {
  static const size_t count = [] {
    cpu_set_t allowed;
    const size_t cores = sched_getaffinity(getpid(), sizeof allowed, &allowed) == 0
                             ? CPU_COUNT(&allowed)
                             : std::max(std::thread::hardware_concurrency(), 1U);
    return settings().cores ? std::min(cores, settings().cores) : cores;
  }();
  return count;
}

size_t copyThreadCount() { return std::min(coreCount(), kMostCopyThreads); }

void runInParallel(size_t count, const Task &task) {
  Board::borrow()->run(count, task, Board::Length::Long);
}

} // namespace cuport::runtime
