// The order in which the rows of a triangular matrix can be solved.
#pragma once

#include "runtime/cusparse/Views.h"

namespace cuport::sparse {

/// A level holds the rows that need only those of earlier levels.
struct Triangle {
  /// Waits for the stream, and looks at the pattern on the host.
  Triangle(Work &work, const Sparse &matrix, bool isLower);

  /// Copies what a solve reads from the values of such a matrix.
  void takeValues(Work &work, AnyMatrix values, bool hasUnitDiagonal);

  Work memory;
  /// The rows, level by level, and where each level starts among them.
  Indices order, levels;
  std::vector<int> levelsOnHost;
  /// What lies off the diagonal, with the rows in that order.
  Sparse rest;
  /// Where each of those entries, and each row's diagonal element, lies in the matrix; or -1.
  Indices sources, diagonalSources;
  /// It has no start if it holds ones.
  AnyMatrix diagonal;
  /// The first row with no diagonal element.
  int firstGap = kNowhere;
};

} // namespace cuport::sparse
