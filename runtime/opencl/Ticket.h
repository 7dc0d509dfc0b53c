#pragma once

#include <atomic>
#include <memory>

namespace cuport::runtime {

/// A position in a queue: everything that had been issued when it was taken.
class Ticket {
public:
  Ticket() = default;
  Ticket(std::shared_ptr<std::atomic<uint64_t>> finished, uint64_t position)
      : finished(std::move(finished)), position(position) {}

  /// Whether someone has seen this work end. It asks no driver.
  bool isKnownDone() const { return !finished || *finished >= position; }
  void noteDone() const {
    if (!finished) return;
    uint64_t known = *finished;
    while (known < position && !finished->compare_exchange_weak(known, position)) {
    }
  }
  bool isOfSameQueue(const Ticket &other) const { return finished == other.finished; }

private:
  std::shared_ptr<std::atomic<uint64_t>> finished;
  uint64_t position = 0;
};

} // namespace cuport::runtime
