#include "unittests/fuzz/Fuzz.h"

#include <gtest/gtest.h>

#include <array>
#include <cstdlib>

namespace cuport::fuzz {
namespace {

constexpr const char *kDigits = "0123456789";
constexpr std::array kEdges = {"0",
                               "1",
                               "2",
                               "3",
                               "7",
                               "8",
                               "-1",
                               "255",
                               "65536",
                               "2147483648",
                               "4294967295",
                               "4294967296",
                               "9223372036854775807",
                               "18446744073709551608",
                               "18446744073709551615",
                               "1e999",
                               "0.5"};

} // namespace

std::string Mutator::damage(std::string text, const std::vector<std::string> &words) {
  for (size_t changes = 1 + below(3); changes > 0; --changes) {
    const size_t at = below(text.size() + 1), length = 1 + below(8);
    const size_t number = text.find_first_of(kDigits, at);
    switch (below(8)) {
    case 0: text.erase(at, below(8) ? length : text.size()); break;
    case 1: text.replace(at, 1, 1, static_cast<char>(random())); break;
    case 2: text.insert(at, text.substr(below(text.size() + 1), length)); break;
    case 3: text.insert(at, pick(words)); break;
    case 4: text.replace(at, length, pick(words)); break;
    default:
      if (number != std::string::npos)
        text.replace(number, text.find_first_not_of(kDigits, number) - number, pick(kEdges));
    }
  }
  return text;
}

void run(size_t rounds, const std::function<bool(Mutator &)> &isTaken) {
  if (const char *scale = std::getenv("FUZZ_SCALE")) rounds *= std::stoul(scale);
  size_t taken = 0;
  for (size_t seed = 0; seed < rounds && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Mutator mutator(seed);
    EXPECT_NO_THROW(taken += isTaken(mutator));
  }
  EXPECT_GT(taken, 0U);
  EXPECT_LT(taken, rounds);
}

} // namespace cuport::fuzz
