#include "runtime/cusparse/Triangle.h"

#include "runtime/cusparse/Kernels.h"

#include <algorithm>
#include <numeric>

namespace cuport::sparse {
namespace {

/// The items from zero on, in the order of their keys; those with a negative key are left out.
struct Groups {
  Groups(const std::vector<int> &keys, int groups) : starts(groups + 1) {
    for (const int key : keys)
      if (key >= 0) ++starts[key];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    items.resize(starts.back());
    for (int i = static_cast<int>(keys.size()); i-- > 0;)
      if (keys[i] >= 0) items[--starts[keys[i]]] = i;
  }
  std::span<const int> operator[](int key) const {
    return {items.data() + starts[key], items.data() + starts[key + 1]};
  }

  std::vector<int> starts, items;
};

} // namespace

Triangle::Triangle(Work &work, const Sparse &matrix, bool isLower) {
  const int n = matrix.rows;
  auto download = [&](Indices given) {
    int *plain = work.take<int>(matrix.count);
    copyIndices(work, matrix.count, given, plain);
    return work.download(plain, matrix.count);
  };
  const Coordinates entries = coordinatesOf(work, matrix);
  std::vector<int> rows = download(entries.rows), diagonals(n, -1);
  const std::vector<int> columns = download(entries.columns);
  for (int entry = 0; entry < matrix.count; ++entry) {
    const int row = rows[entry], column = columns[entry];
    require(row == kNowhere || (row >= 0 && row < n && column >= 0 && column < n));
    if (row == column && row < n) diagonals[row] = entry;
    if (isLower ? column >= row : column <= row) rows[entry] = -1;
  }
  if (const auto gap = std::ranges::find(diagonals, -1); gap != diagonals.end())
    firstGap = static_cast<int>(gap - diagonals.begin());

  const Groups byRow(rows, n);
  std::vector<int> levelOf(n);
  for (int step = 0; step < n; ++step) {
    const int row = isLower ? step : n - 1 - step;
    for (const int entry : byRow[row])
      levelOf[row] = std::max(levelOf[row], levelOf[columns[entry]] + 1);
  }
  const Groups byLevel(levelOf, n ? std::ranges::max(levelOf) + 1 : 0);
  std::vector<int> offsets{0}, indices, places;
  for (const int row : byLevel.items) {
    for (const int entry : byRow[row]) indices.push_back(columns[entry]), places.push_back(entry);
    offsets.push_back(static_cast<int>(places.size()));
  }

  auto upload = [&](const std::vector<int> &numbers) {
    int *copy = memory.take<int>(numbers.size());
    check(cudaMemcpyAsync(copy, numbers.data(), numbers.size() * sizeof(int), cudaMemcpyDefault,
                          work.stream));
    return copy;
  };
  order = upload(byLevel.items), levels = upload(byLevel.starts), levelsOnHost = byLevel.starts;
  sources = upload(places), diagonalSources = upload(diagonals);
  rest = {CUSPARSE_FORMAT_CSR, n, n, offsets.back(), upload(offsets), upload(indices)};
  check(cudaStreamSynchronize(work.stream));
}

void Triangle::takeValues(Work &work, AnyMatrix values, bool hasUnitDiagonal) {
  if (!rest.values.start) {
    rest.values = memory.take(values.type, rest.count);
    if (!hasUnitDiagonal) diagonal = memory.take(values.type, rest.rows);
    rest.values.isConjugated = diagonal.isConjugated = values.isConjugated;
  }
  move(work, rest.count, values, rest.values, sources);
  if (diagonal.start) move(work, rest.rows, values, diagonal, diagonalSources);
}

} // namespace cuport::sparse
