// Seeded damage to valid inputs. A parser must take the result or refuse it with its own error.
#pragma once

#include <functional>
#include <random>
#include <string>
#include <vector>

namespace cuport::fuzz {

class Mutator {
public:
  explicit Mutator(uint64_t seed) : random(seed) {}

  size_t below(size_t limit) { return random() % limit; }
  template <class Items> const auto &pick(const Items &items) {
    return items[below(std::size(items))];
  }
  /// `text` with a few changes, some of which bring in one of `words`.
  std::string damage(std::string text, const std::vector<std::string> &words);

private:
  std::mt19937_64 random;
};

/// Calls `isTaken` that often, or FUZZ_SCALE times as often. The test fails if it throws, and
/// unless some inputs are taken and some are not.
void run(size_t rounds, const std::function<bool(Mutator &)> &isTaken);

/// The same for a parser that throws a `Refusal`.
template <class Refusal> void run(size_t rounds, const std::function<void(Mutator &)> &round) {
  run(rounds, [&](Mutator &mutator) {
    try {
      round(mutator);
      return true;
    } catch (const Refusal &) {
      return false;
    }
  });
}

} // namespace cuport::fuzz
