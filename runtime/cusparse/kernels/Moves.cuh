// Kernels that move elements, whatever their type.
#pragma once

#include "runtime/cusparse/kernels/Rows.cuh"

namespace cuport::sparse {
namespace {

/// Elements as their bits, so that one kernel serves all types.
struct Untyped : Matrix<void> {
  using Bits = ulonglong2;

  Untyped(const AnyMatrix &matrix) : Matrix(matrix), bytes(bytesOf(matrix.type)) {}

  __device__ Bits load(long long i, long long j = 0) const {
    const long long place = i * rowStep + j * columnStep;
    if (bytes == 4) return {static_cast<const unsigned *>(start)[place]};
    if (bytes == 8) return {static_cast<const unsigned long long *>(start)[place]};
    if (bytes == 16) return static_cast<const Bits *>(start)[place];
    return {bytes == 2 ? static_cast<const unsigned short *>(start)[place] : static_cast<const unsigned char *>(start)[place]};
  }
  __device__ void store(Bits bits, long long i, long long j = 0) const {
    const long long place = i * rowStep + j * columnStep;
    if (bytes == 4) static_cast<unsigned *>(start)[place] = bits.x;
    else if (bytes == 8) static_cast<unsigned long long *>(start)[place] = bits.x;
    else if (bytes == 16) static_cast<Bits *>(start)[place] = bits;
    else if (bytes == 2) static_cast<unsigned short *>(start)[place] = bits.x;
    else static_cast<unsigned char *>(start)[place] = bits.x;
  }

  int bytes;
};

/// The bits that a zero may have set.
unsigned long long signsOf(cudaDataType type) {
  if (type == CUDA_R_8I || type == CUDA_R_32I) return 0;
  const size_t bits = 8 * bytesOf(type);
  if (bits == 128) return 1ull << 63;
  const bool isComplex = type == CUDA_C_32F || type == CUDA_C_16F || type == CUDA_C_16BF;
  return 1ull << (bits - 1) | (isComplex ? 1ull << (bits / 2 - 1) : 0);
}

} // namespace

void move(Work &work, dim3 size, AnyMatrix from, AnyMatrix to, Indices fromRows, Indices toRows) {
  forEach(
      size, work.stream,
      [] __device__(int i, unsigned j, unsigned, Untyped from, Untyped to, Indices fromRows, Indices toRows) {
        const int row = getOrSelf(fromRows, i);
        to.store(from.start && row >= 0 ? from.load(row, j) : Untyped::Bits{}, getOrSelf(toRows, i), j);
      },
      Untyped(from), Untyped(to), fromRows, toRows);
}

void moveEntries(Work &work, int count, Coordinates places, AnyMatrix values, AnyMatrix dense, bool toDense) {
  forEachOf(
      work, count,
      [=] __device__(int entry, Indices rows, Indices columns, Untyped values, Untyped dense) {
        const int i = get(rows, entry), j = get(columns, entry);
        if (!toDense) values.store(i == kNowhere ? Untyped::Bits{} : dense.load(i, j), entry);
        else if (i != kNowhere) dense.store(values.load(entry), i, j);
      },
      places.rows, places.columns, Untyped(values), Untyped(dense));
}

void fillBlocks(Work &work, const Sparse &a, Coordinates places, Indices order, const int *ranks, const Sparse &blocks) {
  forEachOf(
      work, a.count,
      [side = blocks.height, isByRows = blocks.hasBlocksByRows] __device__(int place, Indices rows, Indices columns, Indices order, Indices ranks,
                                                                            Untyped from, Untyped to) {
        const int entry = get(order, place), i = get(rows, entry) % side, j = get(columns, entry) % side;
        to.store(from.load(entry), (get(ranks, place) * side + (isByRows ? i : j)) * side + (isByRows ? j : i));
      },
      places.rows, places.columns, order, Indices(ranks), Untyped(a.values), Untyped(blocks.values));
}

int *findNonZeros(Work &work, AnyMatrix dense, const Sparse &to) {
  // A thread takes a piece of a row; one pass counts, and the next writes.
  constexpr int kPiece = 64;
  const int pieces = std::max<int>(partsOf(to.columns, kPiece), 1), all = sizeFrom(1LL * to.rows * pieces);
  int *firsts = work.take<int>(all + 1), *offsets = work.take<int>(to.rows + 1);
  auto pass = [&](AnyMatrix values) {
    forEach(
        dim3(to.rows, pieces), work.stream,
        [=, n = to.columns, room = to.count, mask = ~signsOf(dense.type)] __device__(int i, int piece, unsigned, Untyped dense, Indices firsts, Indices rows,
                                                                                     Indices columns, Untyped values) {
          int place = values.start ? get(firsts, i * pieces + piece) : 0;
          for (int j = piece * kPiece; j < min((piece + 1) * kPiece, n); ++j) {
            const Untyped::Bits bits = dense.load(i, j);
            if (!((bits.x | bits.y) & mask)) continue;
            if (values.start && place < room) {
              values.store(bits, place), set(columns, place, j);
              if (rows.start) set(rows, place, i);
            }
            ++place;
          }
          if (!values.start) set(firsts, i * pieces + piece, place);
        },
        Untyped(dense), Indices(firsts), to.format == CUSPARSE_FORMAT_COO ? to.offsets : Indices(), to.indices, Untyped(values));
  };
  pass({});
  accumulate(work, all, firsts);
  if (to.values.start) pass(to.values);
  move(work, to.rows + 1, {{firsts, pieces}, CUDA_R_32I}, {{offsets}, CUDA_R_32I});
  return offsets;
}

void countEntries(Work &work, int rows, Indices offsets, Indices counts) {
  forEachOf(work, rows, [] __device__(int i, Indices offsets, Indices counts) { set(counts, i, get(offsets, i + 1) - get(offsets, i)); }, offsets, counts);
}

} // namespace cuport::sparse
