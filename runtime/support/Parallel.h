// Shares work out among the cores.
#pragma once

#include "runtime/support/Waiting.h"

#include <functional>

namespace cuport::runtime {

/// The cores that this process may use, after CUPORT_CORES.
size_t coreCount();
/// How many threads are worth using for a copy.
size_t copyThreadCount();

using Task = std::function<void(size_t)>;

/// Where one thread offers tasks to others: to the runtime's helper threads, and to those that wait
/// for the result anyway. Boards are reused and never destroyed, so any thread may look at one.
class Board {
public:
  struct Return {
    void operator()(Board *board) const { board->isLent = false; }
  };
  using Loan = std::unique_ptr<Board, Return>;
  static Loan borrow();

  /// Whether sleeping helpers are woken at once, or only if the tasks turn out to take long.
  enum class Length : uint8_t { Long, Unknown };
  /// Calls `task` with each number below `count`. If tasks throw, one of their exceptions arrives
  /// here once all have ended.
  void run(uint32_t count, const Task &task, Length length);

  bool hasOffer() const { return static_cast<uint32_t>(offer) != 0; }
  /// Takes tasks of the present offer, unless `isTooLate` says so after the offer was made.
  void help(const std::function<bool()> &isTooLate);

private:
  friend class Helpers;

  /// The present offer, or zero if it ends before help would pay.
  uint64_t lastingOffer() const;
  /// Runs tasks while the offer is the one that `seen` belongs to.
  void take(uint64_t seen);

  /// The number of the offer, and in the low half the tasks that nobody has taken.
  alignas(64) std::atomic<uint64_t> offer = 0;
  std::atomic<Length> length = Length::Unknown;
  alignas(64) std::atomic<uint32_t> unfinished = 0;
  uint32_t count = 0;
  const Task *task = nullptr;
  std::atomic_flag hasFailed;
  std::exception_ptr failure;
  Signal finished;
  std::atomic<bool> isLent = true;
  Board *next = nullptr;
};

/// Board::run, for tasks that are known to be long.
void runInParallel(size_t count, const Task &task);

} // namespace cuport::runtime
