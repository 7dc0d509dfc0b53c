#include "runtime/cublas/Multiply.h"
#include "runtime/cublas/Processor.h"
#include "runtime/cublas/MultiplyKernels.cuh"

namespace cuport::blas {
namespace {

constexpr int kMostBlocks = 65535;

template <class T> struct Result {
  Scalar<T> alpha, beta;
  Matrix<T> c;
  Part part;
};

/// Adds up the `slices` matrices that each product was split into.
template <class T> void joinSlices(cudaStream_t stream, ProductSize size, int slices, Matrix<const T> sums, Result<T> result) {
  forEach(
      dim3(size.m, size.n, size.count), stream,
      [=, part = result.part] __device__(size_t i, unsigned j, unsigned batch, Matrix<const T> sums, Scalar<T> alpha, Scalar<T> beta, Matrix<T> c) {
        T sum{};
        for (int slice = 0; slice < slices; ++slice) sum = sum + at(sums, i, j, size_t{batch} * slices + slice);
        if (isIn(part, i, j)) update(at(c, i, j, batch), valueOf(alpha), sum, valueOf(beta));
      },
      sums, result.alpha, result.beta, result.c);
}

/// A thread for each element, or several that each sum a slice of its terms. For a result so small or
/// thin that packing the factors would cost as much as multiplying them.
template <class T, class Stored>
void multiplyDirectly(cudaStream_t stream, ProductSize size, Matrix<const Stored> a, Matrix<const Stored> b, Result<T> result) {
  const Processor device = processor();
  const size_t outputs = size_t(size.m) * size.n * size.count;
  // Neighbouring threads must read neighbouring elements of a.
  const bool runsAlongK = a.columnStep == 1 && (a.rowStep != 1 || size.m == 1) && size.k >= 64;
  const int wanted = partsOf(device.threads, outputs);
  const int slices = runsAlongK     ? 32 * std::clamp(std::min(wanted / 32, size.k / 256), 1, 8)
                     : device.isCpu ? std::clamp(size.k / 16, 1, 256)
                                    : std::clamp(std::min(wanted, size.k / 16), 1, 128);
  const Scratch<T> sums(stream, slices > 1 ? size.m : 0, size.n, size_t(size.count) * slices);
  const Result<T> first = slices > 1 ? Result<T>{{T{1}}, {}, sums, Part::All} : result;
  const int depth = partsOf(size.k, slices);
  auto run = [&]<bool RunsAlongK>(dim3 extent) {
    forEach(
        extent, stream,
        [=, part = first.part] __device__(size_t x, unsigned y, unsigned z, Scalar<T> alpha, Matrix<const Stored> a, Matrix<const Stored> b,
                                          Scalar<T> beta, Matrix<T> c) {
          const unsigned j = z % size.n, batch = z / size.n;
          const long long i = RunsAlongK ? y : x, slice = RunsAlongK ? x : y;
          T sum{};
          if constexpr (RunsAlongK) {
            a.columnStep = 1;
            for (long long k = slice; k < size.k; k += slices) sum = multiplyAdd(T(read(a, i, k, batch)), T(read(b, k, j, batch)), sum);
          } else {
            for (long long k = slice * depth; k < min((slice + 1) * depth, 1LL * size.k); ++k)
              sum = multiplyAdd(T(read(a, i, k, batch)), T(read(b, k, j, batch)), sum);
          }
          if (isIn(part, i, j)) update(at(c, i, j, size_t{batch} * slices + slice), valueOf(alpha), sum, valueOf(beta));
        },
        first.alpha, a, b, first.beta, first.c);
  };
  const unsigned columns = size.n * size.count;
  if (runsAlongK) run.template operator()<true>(dim3(slices, size.m, columns));
  else run.template operator()<false>(dim3(size.m, slices, columns));
  if (slices > 1) joinSlices<T>(stream, size, slices, sums, result);
}

/// A factor with `rows` rows, packed into panels of `width` by `depth`.
template <class T> struct Packed : Scratch<T> {
  template <class Stored>
  Packed(cudaStream_t stream, int rows, int k, int count, Matrix<const Stored> from, int width, int depth, bool roundsToTf32 = false)
      : Scratch<T>(stream, 1LL * width * depth, partsOf(rows, width), count) {
    pack<T>(stream, rows, k, count, from, width, roundsToTf32, *this);
  }
};

template <class Kernel, class T, class Element>
void launchProduct(cudaStream_t stream, Job job, int count, Matrix<Element> a, Matrix<Element> b, Result<T> result) {
  launch(dim3(partsOf(job.m, Kernel::kBlockRows), partsOf(job.n, Kernel::kBlockColumns), count * job.slices), Kernel::kThreads, stream, Kernel{job},
         result.alpha, Panels<Element>(a), Panels<Element>(b), result.beta, result.c);
}

template <class Kernel, class T, class Stored>
void multiplyTiles(cudaStream_t stream, ProductSize size, int slices, Matrix<const Stored> a, Matrix<const Stored> b, Result<T> result) {
  using Element = Kernel::Element;
  constexpr bool kRoundsToTf32 = std::is_same_v<Kernel, TensorTiles<float>>;
  const int depth = partsOf(size.k, slices * Kernel::kDepthStep) * Kernel::kDepthStep;
  const Packed<Element> left(stream, size.m, size.k, size.count, a, Kernel::kRows, depth * slices, kRoundsToTf32);
  const Packed<Element> right(stream, size.n, size.k, size.count, b.transposed(), Kernel::kColumns, depth * slices, kRoundsToTf32);
  const Scratch<T> sums(stream, slices > 1 ? size.m : 0, size.n, size.count * slices);
  const Result<T> first = slices > 1 ? Result<T>{{T{1}}, {}, sums, Part::All} : result;
  launchProduct<Kernel>(stream, {size.m, size.n, depth, slices, first.part}, size.count, left.view(), right.view(), first);
  if (slices > 1) joinSlices<T>(stream, size, slices, sums, result);
}

template <class T, class Stored>
void multiplyOnCpu(cudaStream_t stream, ProductSize size, Matrix<const Stored> a, Matrix<const Stored> b, Result<T> result) {
  using Wide = Strips<T, 48 / sizeof(T)>;
  using Narrow = Strips<T, sizeof(T) == 4 ? 2 : 1>;
  // Each round is shallow enough for a block's columns of b to stay in the second-level cache.
  constexpr int kRound = 4096 / sizeof(T);
  for (int first = 0; first < size.k; first += kRound, result.beta = {T{1}}) {
    const int k = std::min(size.k - first, kRound), depth = partsOf(k, kPackedRun) * kPackedRun;
    // Columns that lie a page apart would share a few lines of the cache.
    const int lead = partsOf(k, 32) * 32 + (k > 128 ? 32 : 0);
    const Packed<T> left(stream, size.m, k, size.count, a.from(0, first), Wide::kRows, depth);
    Packed<T> right(stream, k, size.n, size.count, b.from(first, 0), lead, partsOf(size.n + Wide::kColumns - 1, kPackedRun) * kPackedRun);
    right.columnStep = lead;
    const auto run = processor().hasWideVectors ? launchProduct<Wide, T, T> : launchProduct<Narrow, T, T>;
    run(stream, {size.m, size.n, depth, 1, result.part}, size.count, left, right, result);
  }
}

template <class T, class Stored>
void multiplyOnGpu(cudaStream_t stream, ProductSize size, Matrix<const Stored> a, Matrix<const Stored> b, Result<T> result) {
  using Small = Tiles<T, sizeof(T) == 4 ? 1 : 2>;
  using Large = Tiles<T, sizeof(T) == 4 ? 2 : 4>;
  auto tilesOf = [&](int side) { return partsOf(size.m, side) * partsOf(size.n, side) * size.count; };
  const size_t units = processor().units;
  auto slicesOf = [&](int side) { return std::clamp<int>(std::min<size_t>(2 * units / tilesOf(side), size.k / 256), 1, 64); };
  if constexpr (std::is_same_v<T, float>)
    if (processor().hasTensorCores && (size.allowsTf32 || !std::is_same_v<Stored, float>))
      return multiplyTiles<TensorTiles<Stored>>(stream, size, slicesOf(TensorTiles<Stored>::kRows), a, b, result);
  if (tilesOf(Large::kRows) >= units && std::min(size.m, size.n) > Small::kRows) return multiplyTiles<Large>(stream, size, 1, a, b, result);
  multiplyTiles<Small>(stream, size, slicesOf(Small::kRows), a, b, result);
}

} // namespace

template <class T, class Stored>
void multiply(cudaStream_t stream, ProductSize size, Scalar<T> alpha, Matrix<const Stored> a, Matrix<const Stored> b, Scalar<T> beta,
              Matrix<T> c, Part part) {
  if (isEmpty({size.m, size.n, size.count})) return;
  const Result<T> result{alpha, beta, c, part};
  if (size.k == 0 || isKnownZero(alpha)) return joinSlices<T>(stream, size, 0, c, {{}, beta, c, part});

  if (c.rowStep != 1 && size.n > 1 && c.columnStep == 1) {
    std::swap(size.m, size.n);
    const Part mirrored = part == Part::All ? part : part == Part::Lower ? Part::Upper : Part::Lower;
    return multiply(stream, size, alpha, b.transposed(), a.transposed(), beta, c.transposed(), mirrored);
  }

  // Pieces bound the packed copies, and the grids.
  constexpr size_t kMostElements = 1 << 26;
  if ((size_t(size.m) + size.n + 256) * (size.k + kPackedRun) * size.count > kMostElements || size.count > kMostBlocks ||
      size_t(size.n) * size.count > kMostBlocks * 32) {
    auto halves = [&](int ProductSize::*side, int inRows, int inColumns, int inDepth, int inBatch) {
      ProductSize first = size, second = size;
      const int half = first.*side = inBatch ? size.count / 2 : size.*side / 256 * 128;
      second.*side -= half;
      multiply(stream, first, alpha, a, b, beta, c, part);
      multiply(stream, second, alpha, a.from(inRows * half, inDepth * half, inBatch * half), b.from(inDepth * half, inColumns * half, inBatch * half),
               inDepth ? Scalar<T>{T{1}} : beta, c.from(inRows * half, inColumns * half, inBatch * half), part);
    };
    if (size.count > 1) return halves(&ProductSize::count, 0, 0, 0, 1);
    if (part != Part::All || size.k >= std::max(size.m, size.n)) {
      if (size.k >= 256) return halves(&ProductSize::k, 0, 0, 1, 0);
    } else {
      return size.m > size.n ? halves(&ProductSize::m, 1, 0, 0, 0) : halves(&ProductSize::n, 0, 1, 0, 0);
    }
  }

  const bool isCpu = processor().isCpu;
  const bool isSmall = size_t(size.m) * size.n * size.k * (isCpu ? 1 : size.count) <= (isCpu ? 1 << 12 : 1 << 23);
  if (size.m <= 4 && size.n > size.m && part == Part::All)
    multiplyDirectly<T>(stream, {size.n, size.m, size.k, size.count}, b.transposed(), a.transposed(), {alpha, beta, c.transposed(), part});
  else if (size.n <= 4 || isSmall || std::max(size.m, size.n) <= 16) multiplyDirectly(stream, size, a, b, result);
  else if (isCpu) multiplyOnCpu(stream, size, a, b, result);
  else multiplyOnGpu(stream, size, a, b, result);
}

#define MULTIPLY(T, Stored) \
  template void multiply(cudaStream_t, ProductSize, Scalar<T>, Matrix<const Stored>, Matrix<const Stored>, Scalar<T>, Matrix<T>, Part);
MULTIPLY(float, float)
MULTIPLY(double, double)
MULTIPLY(float, __half)
MULTIPLY(float, __nv_bfloat16)
MULTIPLY(int, signed char)
MULTIPLY(cuComplex, cuComplex)
MULTIPLY(cuDoubleComplex, cuDoubleComplex)

} // namespace cuport::blas
