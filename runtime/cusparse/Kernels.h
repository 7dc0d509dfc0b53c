// What runs on the device. Numbers in one call have one type, of the four that BLAS has.
#pragma once

#include "runtime/cusparse/Views.h"

#include <span>

namespace cuport::sparse {

/// Whether the current device's processors run one block at a time.
bool isOnCpu();

// kernels/Structure.cuh

/// to[i] = from[order[i]] / divisor
void copyIndices(Work &work, int count, Indices from, Indices to, Indices order = {},
                 int divisor = 1);
/// Replaces `count` numbers and a spare place by the sums of those before each, up to INT_MAX.
void accumulate(Work &work, int count, int *numbers);
/// Between the offsets of `rows` and the row of each of `count` entries, which are in order.
void expandOffsets(Work &work, int rows, int count, Indices offsets, Indices to);
void compressRows(Work &work, int rows, int count, Indices from, Indices offsets);
Coordinates coordinatesOf(Work &work, const Sparse &matrix);

struct Sorted : Coordinates {
  /// Where each entry came from.
  Indices order;
};
/// By rows and then columns; equal entries keep their order. Where the rows are in order already,
/// the length of the longest saves most of the work.
Sorted sortEntries(Work &work, int count, Coordinates entries, int longestRow = INT_MAX);
/// Waits for the stream.
int findLongestRow(Work &work, int rows, Indices offsets);
/// For each of the sorted entries and for their end, the number of distinct ones before it.
int *rankEntries(Work &work, int count, Coordinates entries);

// kernels/Moves.cuh, which takes elements of any type

/// to(toRows[i], j) = from(fromRows[i], j), or zero where `from` has no start or no such row.
void move(Work &work, dim3 size, AnyMatrix from, AnyMatrix to, Indices fromRows = {},
          Indices toRows = {});
/// Copies `count` values to their places in a dense matrix, or from them.
void moveEntries(Work &work, int count, Coordinates places, AnyMatrix values, AnyMatrix dense,
                 bool toDense);
/// Puts each sorted entry of `a` into the block of `blocks` that `ranks` gives it.
void fillBlocks(Work &work, const Sparse &a, Coordinates places, Indices order, const int *ranks,
                const Sparse &blocks);
/// Finds the elements that are not zero, row by row, and returns the offsets of the rows. Fills
/// `to`, if that has values.
int *findNonZeros(Work &work, AnyMatrix dense, const Sparse &to);
/// counts[i] = offsets[i + 1] - offsets[i]
void countEntries(Work &work, int rows, Indices offsets, Indices counts);

// kernels/Products.cuh

/// c = alpha * a * b + beta * c, where `a` is by rows, and the others have `columns`.
void multiplyRows(Work &work, int columns, Factor alpha, const Sparse &a, AnyMatrix b, Factor beta,
                  AnyMatrix c);
/// y = alpha * a * x + beta * y, summed in no fixed order. With no x, `a` is one column, and is
/// added.
void multiplyEntries(Work &work, Factor alpha, const Sparse &a, AnyMatrix x, Factor beta,
                     AnyMatrix y);
/// The entries of c = alpha * a * b + beta * c, where `a` has `depth` columns.
void sampleProduct(Work &work, int depth, Factor alpha, AnyMatrix a, AnyMatrix b, Factor beta,
                   const Sparse &c);
/// The sum of x[i] * y[places[i]].
void sumProducts(Work &work, int count, AnyMatrix x, Indices places, AnyMatrix y, void *result);

// kernels/Merges.cuh, for matrices by rows

/// For each entry of `a` and for their end, the number of terms of a * b that come before it.
int *countTerms(Work &work, const Sparse &a, const Sparse &b);
/// The entry of `b` in each term, given that of `a`.
void pairTerms(Work &work, int count, const int *firstTerms, Indices left, const Sparse &a,
               const Sparse &b, Indices right);
/// c[i] = beta * c[i] + alpha * the sum of a[left[t]] * b[right[t]] for t from starts[i] to the
/// next.
void sumTerms(Work &work, int count, Indices starts, Indices left, Indices right, Factor alpha,
              AnyMatrix a, AnyMatrix b, Factor beta, AnyMatrix c);
/// The offsets of a + b.
int *countUnion(Work &work, const Sparse &a, const Sparse &b);
/// c = alpha * a + beta * b, where `c` has its offsets.
void addRows(Work &work, Factor alpha, const Sparse &a, Factor beta, const Sparse &b,
             const Sparse &c);

// kernels/Solves.cuh

struct Triangle;
/// Solves triangle * x = alpha * b.
void substitute(Work &work, int columns, const Triangle &triangle, Factor alpha, AnyMatrix b,
                AnyMatrix x);

/// A pivot whose size is at most `tolerance` becomes `value`, which has room for any type.
struct Boost {
  double tolerance = -1;
  cuDoubleComplex value{};
};
/// Incomplete LU or Cholesky factors, in place. Lowers `firstZero` to the first row with a bad
/// pivot.
void factorRows(Work &work, const Triangle &lower, const Sparse &a, bool isCholesky, Boost boost,
                int *firstZero);
/// Solves for each column of x. The three or five `bands` lie as `layout` says.
void solveBands(Work &work, dim3 size, std::span<const void *const> bands, Matrix<void> layout,
                AnyMatrix x);

} // namespace cuport::sparse
