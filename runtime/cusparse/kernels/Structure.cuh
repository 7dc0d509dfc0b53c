// Kernels that find where entries lie, and put them in order.
#pragma once

#include "runtime/cusparse/kernels/Rows.cuh"

namespace cuport::sparse {
namespace {

__global__ void nothing() {}

using Key = unsigned long long;

__device__ unsigned addUpToLimit(unsigned a, unsigned b) { return min(a + b, unsigned(INT_MAX)); }

__device__ int rowAt(Indices offsets, int rows, int entry) {
  return bisect(0, rows - 1, [&](int row) { return get(offsets, row + 1) <= entry; });
}

/// Joins neighbouring runs of `width` keys, as if `lead` more came first. A thread finds where its outputs start in the two, and merges from there.
void mergeRuns(Work &work, int count, unsigned width, int lead, Key *keys, int *order, Key *newKeys, int *newOrder) {
  const int share = std::min(work.isOnCpu ? 256u : 4u, 2 * width - lead);
  forEachOf(
      work, partsOf(count, share),
      [=] __device__(int part, Matrix<Key> keys, Matrix<int> order, Matrix<Key> newKeys, Matrix<int> newOrder) {
        const int first = part * share, start = ((first + lead) & -(2 * width)) - lead, left = max(start, 0);
        const int right = start + min(width, unsigned(count - start)), end = right + min(width, unsigned(count - right));
        int i = bisect(max(left, right - (end - first)), min(right, first),
                       [&](int i) { return keys.start[i] <= keys.start[right + (first - i - 1)]; });
        int j = right + (first - i);
        for (int place = first; place < min(first + share, end); ++place) {
          const bool takesLeft = j >= end || (i < right && keys.start[i] <= keys.start[j]);
          const int source = takesLeft ? i++ : j++;
          newKeys.start[place] = keys.start[source], newOrder.start[place] = order.start[source];
        }
      },
      Matrix<Key>{keys}, Matrix<int>{order}, Matrix<Key>{newKeys}, Matrix<int>{newOrder});
}

} // namespace

bool isOnCpu() {
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, 32, 0));
  return blocks == 1;
}

void copyIndices(Work &work, int count, Indices from, Indices to, Indices order, int divisor) {
  forEachOf(
      work, count,
      [=] __device__(int i, Indices from, Indices to, Indices order) {
        const int value = getOrSelf(from, getOrSelf(order, i));
        set(to, i, divisor == 1 ? value : value / divisor);
      },
      from, to, order);
}

void accumulate(Work &work, int count, int *numbers) {
  constexpr int kShare = 32;
  const int parts = count / kShare + 1;
  int *sums = parts > 1 ? work.take<int>(parts) : nullptr;
  auto pass = [&](int threads, bool writes) {
    forEachOf(
        work, threads,
        [=] __device__(int part, Matrix<int> numbers, Matrix<int> sums) {
          unsigned sum = writes && sums.start ? sums.start[part] : 0;
          for (int i = part * kShare; i < min((part + 1) * kShare, count + 1); ++i) {
            const unsigned own = i < count ? numbers.start[i] : 0;
            if (writes) numbers.start[i] = sum;
            sum = addUpToLimit(sum, own);
          }
          if (!writes) sums.start[part] = sum;
        },
        Matrix<int>{numbers}, Matrix<int>{sums});
  };
  if (sums) pass(parts - 1, false), accumulate(work, parts - 1, sums);
  pass(parts, true);
}

void expandOffsets(Work &work, int rows, int count, Indices offsets, Indices to) {
  if (!rows) return;
  const Teams teams(work, 1.0 * count / rows, 1);
  launch(
      partsOf(rows, teams.rowsPerBlock), teams.threads, work.stream,
      [=] __device__(Indices offsets, Indices to) {
        teams.forRows(0, rows, [&](int row, int lane, int lanes) {
          for (int entry = get(offsets, row) + lane, end = row + 1 < rows ? min(get(offsets, row + 1), count) : count; entry < end; entry += lanes) set(to, entry, row);
        });
      },
      offsets, to);
}

void compressRows(Work &work, int rows, int count, Indices from, Indices offsets) {
  forEachOf(
      work, rows + 1, [=] __device__(int row, Indices from, Indices offsets) { set(offsets, row, bisect(0, count, [&](int entry) { return get(from, entry) < row; })); },
      from, offsets);
}

Coordinates coordinatesOf(Work &work, const Sparse &matrix) {
  if (matrix.isTransposed) {
    const Coordinates stored = coordinatesOf(work, matrix.transposed());
    return {stored.columns, stored.rows};
  }
  if (matrix.format == CUSPARSE_FORMAT_COO) return {matrix.offsets, matrix.indices};
  Coordinates result{work.take<int>(matrix.count), matrix.indices};
  if (matrix.format == CUSPARSE_FORMAT_CSR) {
    expandOffsets(work, matrix.rows, matrix.count, matrix.offsets, result.rows);
    return result;
  }
  result.columns = work.take<int>(matrix.count);
  forEachOf(
      work, matrix.count,
      [format = matrix.format, height = matrix.height, width = matrix.width, isByRows = matrix.hasBlocksByRows, m = matrix.rows,
       rowLength = matrix.count / std::max(matrix.rows, 1)] __device__(int entry, Indices offsets, Indices indices, Indices rows, Indices columns) {
        const int strips = (m - 1) / height + 1;
        int row, column;
        if (format == CUSPARSE_FORMAT_BSR) {
          const int block = entry / (height * width), inside = entry % (height * width);
          row = rowAt(offsets, strips, block) * height + (isByRows ? inside / width : inside % height);
          column = get(indices, block) * width + (isByRows ? inside % width : inside / height);
        } else if (format == CUSPARSE_FORMAT_BLOCKED_ELL) {
          row = entry / rowLength;
          column = get(indices, row / height * (rowLength / width) + entry % rowLength / width) * width + entry % width;
        } else {
          const int slice = rowAt(offsets, strips, entry);
          row = slice * height + (entry - get(offsets, slice)) % height;
          column = get(indices, entry);
        }
        const bool isPadding = column < 0 || row >= m;
        set(rows, entry, isPadding ? kNowhere : row), set(columns, entry, isPadding ? kNowhere : column);
      },
      matrix.offsets, matrix.indices, result.rows, result.columns);
  return result;
}

Sorted sortEntries(Work &work, int count, Coordinates entries, int longestRow) {
  Key *keys = work.take<Key>(count), *otherKeys = work.take<Key>(count);
  int *order = work.take<int>(count), *otherOrder = work.take<int>(count);
  auto pack = [&](Coordinates entries, bool unpacks) {
    forEachOf(
        work, count,
        [=] __device__(int i, Indices rows, Indices columns, Matrix<Key> keys, Matrix<int> order) {
          if (unpacks) set(rows, i, keys.start[i] >> 32), set(columns, i, keys.start[i]);
          else keys.start[i] = Key(get(rows, i)) << 32 | unsigned(get(columns, i)), order.start[i] = i;
        },
        entries.rows, entries.columns, Matrix<Key>{keys}, Matrix<int>{order});
  };
  pack(entries, false);
  auto merge = [&](unsigned width, int lead) {
    mergeRuns(work, count, width, lead, keys, order, otherKeys, otherOrder);
    std::swap(keys, otherKeys), std::swap(order, otherOrder);
  };
  for (unsigned width = 1; width < unsigned(count); width *= 2) {
    // Now only the rows that cross from one run to the next are out of order.
    if (width / 2 >= unsigned(std::max(longestRow, 1))) {
      merge(width / 2, width / 2);
      break;
    }
    merge(width, 0);
  }
  const Sorted result{{otherKeys, Indices(otherKeys).from(count)}, order};
  pack(result, true);
  return result;
}

int findLongestRow(Work &work, int rows, Indices offsets) {
  int *longest = work.take<int>(1);
  check(cudaMemsetAsync(longest, 0, sizeof(int), work.stream));
  forEachOf(
      work, rows,
      [] __device__(int row, Indices offsets, Matrix<int> longest) {
        if (const int length = get(offsets, row + 1) - get(offsets, row); length > *longest.start) atomicMax(longest.start, length);
      },
      offsets, Matrix<int>{longest});
  return work.download(longest, 1)[0];
}

int *rankEntries(Work &work, int count, Coordinates entries) {
  int *ranks = work.take<int>(count + 1);
  forEachOf(
      work, count,
      [=] __device__(int i, Indices rows, Indices columns, Indices isLast) {
        set(isLast, i, i + 1 == count || get(rows, i) != get(rows, i + 1) || get(columns, i) != get(columns, i + 1));
      },
      entries.rows, entries.columns, Indices(ranks));
  accumulate(work, count, ranks);
  return ranks;
}

} // namespace cuport::sparse
