// How much two runs of values differ, and whether that is more than rounding noise.
#pragma once

#include "runtime/diff/numbers/Scalar.h"

#include <array>
#include <span>
#include <vector>

namespace cuport::diff {

/// A floating value passes if it is off by at most `relative` times its magnitude. Rounding noise
/// does not shrink where terms cancel, so the magnitude counts as at least half the typical one of
/// its array, unless `absolute` says what to allow near zero. Integers pass only by `absolute`.
struct Tolerance {
  std::optional<double> relative; ///< Nothing takes the type's default.
  std::optional<double> absolute;

  double relativeFor(Scalar type) const;
  /// The least magnitude that errors are measured against.
  double floorFor(Scalar type, double typicalMagnitude) const;
};

/// The upper quartile of the finite, non-zero magnitudes in a sample of `values`; zero if none.
double typicalMagnitude(Scalar type, std::span<const uint8_t> values);

/// The largest error in each cell of a grid that is laid over an array.
struct ErrorMap {
  ErrorMap() = default;
  /// `rowLength` is zero for an array without rows, which then wraps around the grid like text.
  ErrorMap(uint64_t count, uint64_t rowLength);

  /// The cell of value `index`, and how many values from there on share it.
  std::pair<size_t, uint64_t> locate(uint64_t index) const;

  uint64_t rowLength = 0;
  uint64_t cellWidth = 1;  ///< In values.
  uint64_t cellHeight = 1; ///< In rows.
  uint64_t columns = 0;
  uint64_t cellCount = 0;
  std::vector<float> errors; ///< Empty while nothing differs.
};

struct Extent {
  double max = 0;
  double sum = 0;
};

struct Statistics {
  uint64_t count = 0;
  uint64_t differing = 0; ///< In their bits; any two NaNs are the same.
  uint64_t outside = 0;   ///< Out of tolerance.
  uint64_t nanMismatches = 0;
  uint64_t infinityMismatches = 0;
  /// Over finite pairs. For integers, an ULP is one.
  Extent ulp, absolute, relative;
  /// Entry n counts the finite differing pairs whose ULP distance has n bits.
  std::array<uint64_t, 65> histogram = {};

  struct Worst {
    /// The difference over the magnitude that Tolerance gives; infinite for a NaN or infinity.
    double error = -1;
    uint64_t index = 0;
    std::array<uint8_t, 8> reference = {};
    std::array<uint8_t, 8> port = {};
  } worst; ///< Set if any value differs.

  double maxError() const { return differing != 0 ? worst.error : 0; }
  void merge(const Statistics &other);
};

/// Two runs of values of one type, from position `firstIndex` of their arrays on.
struct ValuePairs {
  Scalar type = Scalar::F32;
  std::span<const uint8_t> reference;
  std::span<const uint8_t> port;
  uint64_t firstIndex = 0;
};

/// Adds the pairs to all of `statistics` but its `count`, and to `map`.
void accumulate(const ValuePairs &pairs, const Tolerance &tolerance, double typicalMagnitude,
                Statistics &statistics, ErrorMap &map);

} // namespace cuport::diff
