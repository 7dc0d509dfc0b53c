// The direction vectors of Sobol's sequence, from Joe and Kuo's numbers as Boost ships them.
#pragma once

#include <cstddef>

namespace cuport::random {

constexpr size_t kSobolDimensions = 3667, kNvidiaSobolDimensions = 20000;

bool hasSobolDirections();

/// A word for each bit, for each dimension. Reading one of NVIDIA's further dimensions faults.
template <class Word> Word *sobolDirections();

} // namespace cuport::random
