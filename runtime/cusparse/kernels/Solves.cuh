// Triangular and banded systems, and incomplete factors.
#pragma once

#include "runtime/cusparse/Triangle.h"
#include "runtime/cusparse/kernels/Rows.cuh"

namespace cuport::sparse {
namespace {

constexpr int kLevelThreads = 1024;

/// Calls `body(first, end, views...)` in a grid for each level's places in the order of rows. A launch costs more than a
/// narrow level, so one block takes a run of those.
template <class Body, class... Views> void byLevels(Work &work, const Triangle &triangle, Teams teams, int columns, Body body, Views... views) {
  const std::vector<int> &starts = triangle.levelsOnHost;
  const int count = starts.size() - 1;
  auto widthOf = [&](int level) { return starts[level + 1] - starts[level]; };
  auto isNarrow = [&](int level) { return widthOf(level) <= 3 * teams.rowsPerBlock; };
  for (int first = 0, end = 1; first < count; first = end++) {
    while (isNarrow(first) && end < count && isNarrow(end)) ++end;
    launch<kLevelThreads>(
        dim3(isNarrow(first) ? 1 : partsOf(widthOf(first), teams.rowsPerBlock), columns), teams.threads, work.stream,
        [=] __device__(Indices levels, Views... own) {
          for (int level = first; level < end; ++level) {
            body(get(levels, level), get(levels, level + 1), own...);
            __syncthreads();
          }
        },
        triangle.levels, views...);
  }
}

/// Gaussian elimination with row exchanges, a thread for each system. It holds the rows that can still be exchanged.
template <class T, int kReach, size_t... kBands>
void solveBandsAs(Work &work, dim3 size, std::span<const void *const> bands, Matrix<void> layout, Matrix<T> x, std::index_sequence<kBands...>) {
  constexpr int kWidth = 2 * kReach + 1;
  const int n = size.x;
  const Matrix<T> upper{work.take<T>(size_t{size.x} * size.y * kWidth), size.y * 1LL * kWidth, 1, size.y};
  auto band = [&](size_t k) { return Matrix<const void>{bands[k], layout.rowStep, layout.columnStep}.as<T>(); };
  forEachOf(
      work, size.y,
      [=] __device__(int system, Matrix<T> x, Matrix<T> upper, decltype(band(kBands))... bands) {
        // The right-hand side is the last column.
        T rows[kReach + 1][kWidth + 1] = {};
        for (int i = -kReach; i < n; ++i) {
          const bool hasRow = i + kReach < n;
          ((rows[kReach][kBands] = hasRow && unsigned(i + kBands) < unsigned(n) ? at(bands, i + kReach, system) : T{}), ...);
          rows[kReach][kWidth] = hasRow ? at(x, i + kReach, system) : T{};
#pragma unroll
          for (int r = 1; r <= kReach; ++r) {
            const bool exchanges = i >= 0 && magnitudeOf(rows[r][0]) > magnitudeOf(rows[0][0]);
#pragma unroll
            for (int k = 0; k <= kWidth; ++k) {
              const T first = rows[0][k], other = rows[r][k];
              rows[0][k] = exchanges ? other : first, rows[r][k] = exchanges ? first : other;
            }
          }
          T pivot[kWidth + 1];
#pragma unroll
          for (int k = 0; k <= kWidth; ++k) pivot[k] = rows[0][k];
          if (i >= 0) ((at(upper, i, system, kBands) = pivot[kBands]), ...), at(x, i, system) = pivot[kWidth];
#pragma unroll
          for (int r = 1; r <= kReach; ++r) {
            const T weight = i >= 0 ? rows[r][0] / pivot[0] : T{};
#pragma unroll
            for (int k = 1; k < kWidth; ++k) rows[r - 1][k - 1] = rows[r][k] - weight * pivot[k];
            rows[r - 1][kWidth - 1] = {}, rows[r - 1][kWidth] = rows[r][kWidth] - weight * pivot[kWidth];
          }
        }
        T later[kWidth] = {};
        for (int i = n - 1; i >= 0; --i) {
          T sum = at(x, i, system);
#pragma unroll
          for (int k = kWidth - 1; k > 0; --k) later[k] = later[k - 1], sum = sum - at(upper, i, system, k) * later[k];
          at(x, i, system) = later[0] = sum / at(upper, i, system, 0);
        }
      },
      x, upper, band(kBands)...);
}

} // namespace

void substitute(Work &work, int columns, const Triangle &triangle, Factor alpha, AnyMatrix b, AnyMatrix x) {
  const Sparse &rest = triangle.rest;
  const Teams teams(work, 1.0 * rest.count / std::max(rest.rows, 1), 4, kLevelThreads);
  withType(x.type, [&]<class T>() {
    inGrids(columns, [&](int column, int count) {
      byLevels(
          work, triangle, teams, count,
          [teams] __device__(int first, int end, Indices order, Indices offsets, Indices indices, Matrix<T> values, Matrix<T> diagonal, Scalar<T> alpha,
                             Matrix<T> b, Matrix<T> x) {
            // These are the library's own arrays; saying so saves a test at each access.
            order.isWide = offsets.isWide = indices.isWide = false;
            teams.sumRows(
                first, end, [&](int place, int lane, int lanes) { return rowTimes(offsets, indices, values, place, lane, lanes, [&](int k) { return at(x, k, blockIdx.y); }); },
                [&](int place, T sum) {
                  const int row = get(order, place);
                  const T rest = valueOf(alpha) * read(b, row, blockIdx.y) - sum;
                  at(x, row, blockIdx.y) = diagonal.start ? rest / element(diagonal, row) : rest;
                });
          },
          triangle.order, rest.offsets, rest.indices, rest.values.as<T>(), triangle.diagonal.as<T>(), alpha.as<T>(), b.as<T>().from(0, column),
          x.as<T>().from(0, column));
    });
  });
}

void factorRows(Work &work, const Triangle &lower, const Sparse &a, bool isCholesky, Boost boost, int *firstZero) {
  const Teams teams(work, 0, 4, kLevelThreads);
  withType(a.values.type, [&]<class T>() {
    const Real<T> tolerance = boost.tolerance;
    T boosted;
    memcpy(&boosted, &boost.value, sizeof(T));
    byLevels(
        work, lower, teams, 1,
        [=] __device__(int first, int end, Indices order, Indices diagonals, Indices offsets, Indices indices, Matrix<T> a, Matrix<int> firstZero) {
          T *values = a.start;
          auto factorRow = [&](int row) {
            const int start = get(offsets, row), stop = get(offsets, row + 1), own = get(diagonals, row);
            Real<T> squares = 0;
            for (int entry = start; entry < stop && get(indices, entry) < row; ++entry) {
              const int k = get(indices, entry), pivot = get(diagonals, k);
              if (pivot < 0) continue;
              // Cholesky takes the products of what lies before column k in the two rows, and LU changes what lies after it.
              T value = isCholesky ? values[entry] : values[entry] / values[pivot];
              for (int mine = isCholesky ? start : entry + 1, theirs = isCholesky ? get(offsets, k) : pivot + 1, last = isCholesky ? pivot : get(offsets, k + 1);
                   mine < stop && theirs < last;) {
                const int gap = get(indices, mine) - get(indices, theirs);
                if (gap == 0 && isCholesky) value = value - values[mine] * conjugateIf(true, values[theirs]);
                if (gap == 0 && !isCholesky) values[mine] = values[mine] - value * values[theirs];
                mine += gap <= 0, theirs += gap >= 0;
              }
              values[entry] = value = isCholesky ? value / values[pivot] : value;
              squares += realOf(value * conjugateIf(true, value));
            }
            if (own < 0) return;
            T diagonal = isCholesky ? T{realOf(values[own]) - squares} : values[own];
            if (tolerance >= 0 && modulusOf(diagonal) <= tolerance) diagonal = boosted;
            if (isCholesky ? realOf(diagonal) <= 0 : isZero(diagonal)) atomicMin(firstZero.start, row);
            values[own] = isCholesky ? T{sqrt(realOf(diagonal))} : diagonal;
          };
          teams.forRows(first, end, [&](int place, int, int) { factorRow(get(order, place)); });
        },
        lower.order, lower.diagonalSources, a.offsets, a.indices, a.values.as<T>(), Matrix<int>{firstZero});
  });
}

void solveBands(Work &work, dim3 size, std::span<const void *const> bands, Matrix<void> layout, AnyMatrix x) {
  withType(x.type, [&]<class T>() {
    if (bands.size() == 3) solveBandsAs<T, 1>(work, size, bands, layout, x.as<T>(), std::make_index_sequence<3>());
    else solveBandsAs<T, 2>(work, size, bands, layout, x.as<T>(), std::make_index_sequence<5>());
  });
}

} // namespace cuport::sparse
