#pragma once

#include "runtime/support/Parallel.h"

#include <deque>
#include <thread>

namespace cuport::runtime {

/// The work of a stream that needs the host, done in order by a thread of its own. A thread that
/// waits for it lends a hand, which saves waking others and leaves no core idle.
class Backlog {
public:
  struct Item {
    std::function<void()> work; ///< Throws nothing.
    bool needsOwnThread = true; ///< If not, a thread that waits for it may do it.
  };

  void add(Item item);
  /// Does what is left, and ends the thread.
  void close();

  uint64_t addedCount() const { return added; }
  uint64_t doneCount() const { return done; }
  bool isEmpty() const { return doneCount() >= addedCount(); }
  /// Returns once so many items are done.
  void waitFor(uint64_t count);

  /// Where the running item may offer tasks.
  const Board::Loan board = Board::borrow();

private:
  void serve();
  bool hasUnstartedItem() const { return started == done && started < added; }
  /// False if the first item has been started, comes after `count` others, or is not for this
  /// thread.
  bool tryRunFirst(uint64_t count, bool isOwnThread);

  std::mutex mutex;
  std::deque<Item> items; ///< Those that have not started.
  std::thread thread;
  alignas(64) std::atomic<uint64_t> added = 0;
  std::atomic<bool> isClosing = false;
  Signal hasWork;
  alignas(64) std::atomic<uint64_t> started = 0, done = 0;
  Signal hasProgressed;
};

} // namespace cuport::runtime
