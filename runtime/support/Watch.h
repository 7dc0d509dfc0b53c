#pragma once

#include <chrono>

namespace cuport::runtime {

/// Spins until `hasHappened` is true, for events that come sooner than a thread could sleep and
/// wake. It gives up after a short time, since the event may be behind long work, or never come.
template <class Test> bool watchBriefly(Test hasHappened) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
  while (!hasHappened())
    if (std::chrono::steady_clock::now() > end) return false;
  return true;
}

} // namespace cuport::runtime
