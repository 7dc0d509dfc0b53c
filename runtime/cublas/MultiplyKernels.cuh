// The inner loops of the matrix product. Both factors come as panels: `width` rows of a, or columns
// of b, with their elements for one k together, and zeros beyond the edges.
#pragma once

#include "runtime/cublas/Elements.cuh"

#include <mma.h>

namespace cuport::blas {

/// A thread packs this many elements of one row.
constexpr int kPackedRun = 16;

/// Element k of row r of panel p is `start[p * columnStep + k * width + r]`.
template <class T> using Panels = Matrix<const T>;

/// What one launch computes. Each of a product's `slices` sums `depth` terms, into a matrix of its own.
struct Job {
  int m, n, depth, slices;
  Part part;
};

template <class T, class Stored>
void pack(cudaStream_t stream, int rows, int k, int count, Matrix<const Stored> from, unsigned width, bool roundsToTf32, Matrix<T> panels) {
  forEach(
      dim3(partsOf(rows, width) * width, panels.columnStep / width / kPackedRun, count), stream,
      [=] __device__(unsigned i, unsigned step, unsigned batch, Matrix<const Stored> from, Matrix<T> panels) {
        const int first = step * kPackedRun;
        T *to = panels.start + batch * panels.batchStep + i / width * panels.columnStep + size_t(first) * width + i % width;
#pragma unroll 4
        for (int l = 0; l < kPackedRun; ++l) {
          T value = i < rows && first + l < k ? T(read(from, i, first + l, batch)) : T{};
          if constexpr (std::is_same_v<Stored, float>) value = roundsToTf32 ? nvcuda::wmma::__float_to_tf32(value) : value;
          to[l * width] = value;
        }
      },
      from, panels);
}

/// For GPUs. A block of 16 by 16 threads computes a square tile through shared memory, and a thread
/// Runs by Runs squares of it, whose sides are 16 bytes.
template <class T, int Runs> struct Tiles {
  using Element = T;
  static constexpr int kDepthStep = kPackedRun;
  static constexpr int kRun = 16 / sizeof(T), kOwn = Runs * kRun, kThreads = 256;
  static constexpr int kRows = 16 * kOwn, kColumns = kRows, kBlockRows = kRows, kBlockColumns = kRows;
  static constexpr int kDepth = Runs > 2 ? 8 : 16, kLoads = kDepth * 16 * Runs / kThreads;

  struct alignas(16) Run {
    T values[kRun];
  };

  Job job;

  __device__ void operator()(Scalar<T> alpha, Panels<T> a, Panels<T> b, Scalar<T> beta, Matrix<T> c) const {
    __shared__ Run left[2][kLoads * kThreads], right[2][kLoads * kThreads];
    const int thread = threadIdx.x, batch = blockIdx.z / job.slices;
    // A warp covers 8 by 4 threads, so that each of its shared loads is one transaction.
    const int x = thread / 32 % 2 * 8 + thread % 8, y = thread / 64 * 4 + thread / 8 % 4;
    const long long first = static_cast<long long>(blockIdx.z % job.slices) * job.depth * kRows;
    const Run *nextLeft = reinterpret_cast<const Run *>(&at(a, 0, blockIdx.x, batch) + first) + thread;
    const Run *nextRight = reinterpret_cast<const Run *>(&at(b, 0, blockIdx.y, batch) + first) + thread;
    Run fetchedLeft[kLoads], fetchedRight[kLoads];
    auto fetch = [&] {
#pragma unroll
      for (int l = 0; l < kLoads; ++l) fetchedLeft[l] = nextLeft[l * kThreads], fetchedRight[l] = nextRight[l * kThreads];
      nextLeft += kLoads * kThreads, nextRight += kLoads * kThreads;
    };
    T sums[kOwn][kOwn] = {};
    fetch();
    for (int remaining = job.depth / kDepth, side = 0; remaining > 0; --remaining, side ^= 1) {
#pragma unroll
      for (int l = 0; l < kLoads; ++l)
        left[side][l * kThreads + thread] = fetchedLeft[l], right[side][l * kThreads + thread] = fetchedRight[l];
      __syncthreads();
      if (remaining > 1) fetch();
#pragma unroll
      for (int k = 0; k < kDepth; ++k) {
        Run column[Runs], row[Runs];
#pragma unroll
        for (int r = 0; r < Runs; ++r) column[r] = left[side][(k * Runs + r) * 16 + x], row[r] = right[side][(k * Runs + r) * 16 + y];
#pragma unroll
        for (int j = 0; j < kOwn; ++j)
#pragma unroll
          for (int i = 0; i < kOwn; ++i)
            sums[j][i] = multiplyAdd(column[i / kRun].values[i % kRun], row[j / kRun].values[j % kRun], sums[j][i]);
      }
    }
    const T factor = valueOf(alpha), kept = valueOf(beta);
#pragma unroll
    for (int j = 0; j < kOwn; ++j)
#pragma unroll
      for (int i = 0; i < kOwn; ++i) {
        const int row = blockIdx.x * kRows + (i / kRun * 16 + x) * kRun + i % kRun;
        const int column = blockIdx.y * kColumns + (j / kRun * 16 + y) * kRun + j % kRun;
        if (row < job.m && column < job.n && isIn(job.part, row, column))
          update((&at(c, 0, column, blockIdx.z))[row], factor, sums[j][i], kept);
      }
  }
};

/// For tensor cores, from halves, bfloat16s, or floats as tf32. Each of eight warps has 64 by 32 sums.
template <class Stored> struct TensorTiles {
  using Element = Stored;
  static constexpr bool kIsTf32 = std::is_same_v<Stored, float>;
  using Precision = std::conditional_t<kIsTf32, nvcuda::wmma::precision::tf32, Stored>;
  static constexpr int kThreads = 256, kRows = 128, kColumns = kRows, kBlockRows = kRows, kBlockColumns = kRows;
  static constexpr int kDepthStep = 64 / sizeof(Stored), kFragmentDepth = kDepthStep / 2;
  // The gap after each row spreads a fragment over the banks.
  static constexpr int kLead = kRows + 8, kRun = 16 / sizeof(Stored);

  Job job;

  __device__ void operator()(Scalar<float> alpha, Panels<Stored> a, Panels<Stored> b, Scalar<float> beta, Matrix<float> c) const {
    using namespace nvcuda::wmma;
    __shared__ __align__(32) Stored left[2][kDepthStep * kLead], right[2][kDepthStep * kLead];
    __shared__ __align__(32) float staged[kThreads / 32][16 * 16];
    const int thread = threadIdx.x, warp = thread / 32, top = warp % 2 * 64, start = warp / 2 * 32, batch = blockIdx.z / job.slices;
    const long long first = static_cast<long long>(blockIdx.z % job.slices) * job.depth * kRows;
    const uint4 *nextLeft = reinterpret_cast<const uint4 *>(&at(a, 0, blockIdx.x, batch) + first) + thread;
    const uint4 *nextRight = reinterpret_cast<const uint4 *>(&at(b, 0, blockIdx.y, batch) + first) + thread;
    uint4 fetchedLeft[2], fetchedRight[2];
    auto fetch = [&] {
#pragma unroll
      for (int l = 0; l < 2; ++l) fetchedLeft[l] = nextLeft[l * kThreads], fetchedRight[l] = nextRight[l * kThreads];
      nextLeft += 2 * kThreads, nextRight += 2 * kThreads;
    };
    fragment<accumulator, 16, 16, kFragmentDepth, float> sums[8];
#pragma unroll
    for (auto &sum : sums) fill_fragment(sum, 0.0f);
    fetch();
    for (int remaining = job.depth / kDepthStep, side = 0; remaining > 0; --remaining, side ^= 1) {
#pragma unroll
      for (int l = 0; l < 2; ++l) {
        const int element = (l * kThreads + thread) * kRun, place = element / kRows * kLead + element % kRows;
        *reinterpret_cast<uint4 *>(left[side] + place) = fetchedLeft[l];
        *reinterpret_cast<uint4 *>(right[side] + place) = fetchedRight[l];
      }
      __syncthreads();
      if (remaining > 1) fetch();
#pragma unroll
      for (int k = 0; k < kDepthStep; k += kFragmentDepth) {
        fragment<matrix_a, 16, 16, kFragmentDepth, Precision, col_major> columns[4];
        fragment<matrix_b, 16, 16, kFragmentDepth, Precision, row_major> rows[2];
#pragma unroll
        for (int i = 0; i < 4; ++i) load_matrix_sync(columns[i], left[side] + k * kLead + top + 16 * i, kLead);
#pragma unroll
        for (int j = 0; j < 2; ++j) load_matrix_sync(rows[j], right[side] + k * kLead + start + 16 * j, kLead);
#pragma unroll
        for (int each = 0; each < 8; ++each) mma_sync(sums[each], columns[each % 4], rows[each / 4], sums[each]);
      }
    }
    const float factor = valueOf(alpha), kept = valueOf(beta);
#pragma unroll
    for (int each = 0; each < 8; ++each) {
      store_matrix_sync(staged[warp], sums[each], 16, mem_col_major);
      __syncwarp();
#pragma unroll 1
      for (int element = thread % 32; element < 16 * 16; element += 32) {
        const int row = blockIdx.x * kRows + top + each % 4 * 16 + element % 16;
        const int column = blockIdx.y * kColumns + start + each / 4 * 16 + element / 16;
        if (row < job.m && column < job.n && isIn(job.part, row, column))
          update((&at(c, 0, column, blockIdx.z))[row], factor, staged[warp][element], kept);
      }
      __syncwarp();
    }
  }
};

/// Calls `work` with 0 to Count - 1 as constants, so that an array which they index stays in registers.
template <int Count, class Work> __device__ __forceinline__ void unrolled(Work work) {
  [&]<int... Index>(std::integer_sequence<int, Index...>) { (work(Index), ...); }(std::make_integer_sequence<int, Count>());
}

/// For CPUs, where a warp is a few vectors. It keeps 32 rows by Columns sums in registers. A piece of
/// a panel of a stays in the first-level cache while the block's columns of b pass by from the second.
/// Those are read one number at a time, so they come as plain columns and not as panels.
template <class T, int Columns> struct Strips {
  static constexpr int kPiece = 512 / sizeof(T);
  static constexpr int kThreads = 32, kRows = 32, kColumns = Columns;
  static constexpr int kBlockRows = 128, kBlockColumns = 48;

  Job job;

  __device__ void operator()(Scalar<T> alpha, Panels<T> a, Panels<T> b, Scalar<T> beta, Matrix<T> c) const {
    __shared__ T partial[kBlockColumns][kRows];
    const T factor = valueOf(alpha), kept = valueOf(beta);
    const int top = blockIdx.x * kBlockRows, bottom = min(top + kBlockRows, job.m);
    const int start = blockIdx.y * kBlockColumns, columns = min(kBlockColumns, job.n - start);
    for (int first = top; first < bottom; first += kRows) {
      const T *left = &at(a, 0, first / kRows, blockIdx.z) + threadIdx.x;
      for (int piece = 0; piece < job.depth; piece += kPiece)
        for (int column = 0; column < columns; column += kColumns) {
          const T *right = &at(b, 0, start + column, blockIdx.z);
          T sums[kColumns] = {};
          if (piece > 0) unrolled<kColumns>([&](int j) { sums[j] = partial[column + j][threadIdx.x]; });
          for (size_t k = piece, end = min(piece + kPiece, job.depth); k < end; k += 2)
            unrolled<2 * kColumns>([&](int j) {
              sums[j % kColumns] = multiplyAdd(left[(k + j / kColumns) * kRows], right[j % kColumns * b.columnStep + k + j / kColumns], sums[j % kColumns]);
            });
          unrolled<kColumns>([&](int j) { partial[column + j][threadIdx.x] = sums[j]; });
        }
      const int row = first + threadIdx.x;
      for (int j = 0; j < columns; ++j)
        if (row < job.m && isIn(job.part, row, start + j)) update((&at(c, 0, start + j, blockIdx.z))[row], factor, partial[j][threadIdx.x], kept);
    }
  }
};

} // namespace cuport::blas
