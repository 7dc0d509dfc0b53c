// Checks much of Thrust, CUB and libcu++ against the standard library. It is slow to build, so
// -DPART=1 to 4 picks a quarter:
//   cuport-cc -O2 -std=c++17 --extended-lambda algorithms.cu -o algorithms && ./algorithms
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <numeric>
#include <thrust/device_vector.h>
#include <thrust/functional.h>
#include <vector>

#ifndef PART
#define PART 0
#endif
#define HAS_PART(number) (PART == 0 || PART == number)

using Host = std::vector<int>;
using Device = thrust::device_vector<int>;
#define ALL(range) (range).begin(), (range).end()

constexpr int kCount = 300007;
int failures;

Host numbers(int limit, unsigned seed, int count = kCount) {
  Host values(count);
  for (int &value : values) value = (seed = seed * 1664525 + 1013904223) / 256 % limit;
  return values;
}

template <class T> std::vector<T> onHost(const thrust::device_vector<T> &values, size_t count = -1) {
  std::vector<T> copy(std::min(count, values.size()));
  cudaMemcpy(copy.data(), values.data().get(), copy.size() * sizeof(T), cudaMemcpyDeviceToHost);
  return copy;
}

Host sorted(Host values) {
  std::sort(ALL(values));
  return values;
}

/// `run` gets numbers below 1,000 on the host and on the device, and says whether they end alike.
template <class Run> void check(const char *name, Run run) {
  const auto start = std::chrono::steady_clock::now();
  Host host = numbers(1000, 1);
  Device device = host;
  const bool isRight = run(host, device) && cudaDeviceSynchronize() == cudaSuccess;
  failures += !isRight;
  std::printf("%-28s %s %5.1f s\n", name, isRight ? "right" : "WRONG", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  std::fflush(stdout);
}

struct IsOdd {
  __host__ __device__ bool operator()(int x) const { return x % 2; }
};
struct ByLastDigit {
  __host__ __device__ bool operator()(int a, int b) const { return a % 10 < b % 10; }
};

#if HAS_PART(1)
#include <thrust/binary_search.h>
#include <thrust/merge.h>
#include <thrust/random.h>
#include <thrust/set_operations.h>
#include <thrust/shuffle.h>
#include <thrust/sort.h>

void orders() {
  check("stable_sort", [](Host &h, Device &d) {
    std::stable_sort(ALL(h), ByLastDigit()), thrust::stable_sort(ALL(d), ByLastDigit());
    return onHost(d) == h;
  });
  check("sort_by_key of doubles", [](Host &h, Device &d) {
    std::vector<double> keys(ALL(h));
    for (double &key : keys) key = 500.5 - key;
    thrust::device_vector<double> onDevice = keys;
    thrust::sort_by_key(ALL(onDevice), d.begin(), thrust::greater<double>());
    return onHost(d) == sorted(h);
  });
  check("merge and set_intersection", [](Host &h, Device &d) {
    const Host other = sorted(numbers(3000, 2));
    d = h = sorted(h);
    Host merged, common;
    std::merge(ALL(h), ALL(other), std::back_inserter(merged));
    std::set_intersection(ALL(h), ALL(other), std::back_inserter(common));
    Device second = other, out(2 * kCount);
    thrust::merge(ALL(d), ALL(second), out.begin());
    return onHost(out) == merged && onHost(out, thrust::set_intersection(ALL(d), ALL(second), out.begin()) - out.begin()) == common;
  });
  check("lower_bound", [](Host &h, Device &d) {
    const Host table = sorted(numbers(1000, 2, 500));
    const Device onDevice = table;
    Device places(kCount);
    thrust::lower_bound(ALL(onDevice), ALL(d), places.begin());
    for (int &value : h) value = std::lower_bound(ALL(table), value) - table.begin();
    return onHost(places) == h;
  });
  check("shuffle", [](Host &h, Device &d) {
    thrust::shuffle(ALL(d), thrust::default_random_engine(3));
    return onHost(d) != h && sorted(onHost(d)) == sorted(h);
  });
}
#endif

#if HAS_PART(2)
#include <thrust/adjacent_difference.h>
#include <thrust/complex.h>
#include <thrust/copy.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/partition.h>
#include <thrust/remove.h>
#include <thrust/scan.h>
#include <thrust/transform_reduce.h>
#include <thrust/unique.h>

struct AsComplex {
  __host__ __device__ thrust::complex<double> operator()(thrust::tuple<int, int> pair) const {
    return thrust::complex<double>(thrust::get<0>(pair), 1) * thrust::complex<double>(thrust::get<1>(pair), 2);
  }
};

void passes() {
  check("remove_if and unique", [](Host &h, Device &d) {
    h.erase(std::unique(h.begin(), std::remove_if(ALL(h), IsOdd())), h.end());
    return onHost(d, thrust::unique(d.begin(), thrust::remove_if(ALL(d), IsOdd())) - d.begin()) == h;
  });
  check("stable_partition", [](Host &h, Device &d) {
    std::stable_partition(ALL(h), IsOdd()), thrust::stable_partition(ALL(d), IsOdd());
    return onHost(d) == h;
  });
  check("reduce and scan by key", [](Host &h, Device &d) {
    const Host keys = sorted(numbers(5000, 2));
    Host sums, running = h;
    for (int i = 0; i < kCount; i++)
      if (i && keys[i] == keys[i - 1]) sums.back() = running[i] += running[i - 1];
      else sums.push_back(h[i]);
    Device onDevice = keys, out(kCount);
    const size_t runs = thrust::reduce_by_key(ALL(onDevice), d.begin(), thrust::make_discard_iterator(), out.begin()).second - out.begin();
    thrust::inclusive_scan_by_key(ALL(onDevice), d.begin(), d.begin());
    return onHost(out, runs) == sums && onHost(d) == running;
  });
  check("minmax_element and find", [](Host &h, Device &d) {
    const auto ends = thrust::minmax_element(ALL(d));
    return ends.first - d.begin() == std::min_element(ALL(h)) - h.begin() && *ends.second == 999 &&
           thrust::find(ALL(d), 777) - d.begin() == std::find(ALL(h), 777) - h.begin();
  });
  check("complex transform_reduce", [](Host &h, Device &d) {
    thrust::complex<double> sum;
    for (int i = 1; i < kCount; i++) sum += AsComplex()({h[i - 1], h[i]});
    const auto pairs = thrust::make_zip_iterator(thrust::make_tuple(d.begin(), d.begin() + 1));
    return sum == thrust::transform_reduce(pairs, pairs + kCount - 1, AsComplex(), thrust::complex<double>(), thrust::plus<thrust::complex<double>>());
  });
  check("adjacent_difference", [](Host &h, Device &d) {
    std::adjacent_difference(ALL(h), h.begin()), thrust::adjacent_difference(ALL(d), d.begin());
    return onHost(d) == h;
  });
}
#endif

#if HAS_PART(3) || HAS_PART(4)
#include <cub/cub.cuh>

int *raw(Device &values) { return values.data().get(); }
#endif

#if HAS_PART(3)
/// CUB's algorithms are called once to learn how much memory they need, and once with it.
#define CUB(algorithm, ...) \
  [&] { \
    size_t bytes = 0; \
    cub::algorithm(nullptr, bytes, __VA_ARGS__); \
    thrust::device_vector<char> memory(bytes + 1); \
    return cub::algorithm(memory.data().get(), bytes, __VA_ARGS__) == cudaSuccess; \
  }()

void wholeDevice() {
  Host starts = sorted(numbers(kCount, 3, 700));
  starts.front() = 0, starts.back() = kCount;
  Device bounds = starts, out(kCount), lengths(kCount), count(1);
  const int segments = starts.size() - 1;
  check("DeviceHistogram", [&](Host &h, Device &d) {
    Host bins(250);
    for (int value : h) bins[value / 4]++;
    return CUB(DeviceHistogram::HistogramEven, raw(d), raw(out), 251, 0, 1000, kCount) && onHost(out, 250) == bins;
  });
  check("DeviceSegmentedReduce", [&](Host &h, Device &d) {
    Host sums;
    for (int i = 0; i < segments; i++) sums.push_back(std::accumulate(h.begin() + starts[i], h.begin() + starts[i + 1], 0));
    return CUB(DeviceSegmentedReduce::Sum, raw(d), raw(out), segments, raw(bounds), raw(bounds) + 1) && onHost(out, segments) == sums;
  });
  check("DeviceSegmentedRadixSort", [&](Host &h, Device &d) {
    for (int i = 0; i < segments; i++) std::sort(h.begin() + starts[i], h.begin() + starts[i + 1]);
    return CUB(DeviceSegmentedRadixSort::SortKeys, raw(d), raw(out), kCount, segments, raw(bounds), raw(bounds) + 1) && onHost(out) == h;
  });
  check("DeviceRunLengthEncode", [&](Host &h, Device &d) {
    Host runs(1000);
    for (int value : h) runs[value]++;
    d = sorted(h);
    return CUB(DeviceRunLengthEncode::Encode, raw(d), raw(out), raw(lengths), raw(count), kCount) && onHost(lengths, count[0]) == runs;
  });
  check("DeviceSelect", [&](Host &h, Device &d) {
    h.erase(std::remove_if(ALL(h), std::not_fn(IsOdd())), h.end());
    return CUB(DeviceSelect::If, raw(d), raw(out), raw(count), kCount, IsOdd()) && onHost(out, count[0]) == h;
  });
}
#endif

#if HAS_PART(4)
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/semaphore>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/chrono>
#include <cuda/std/complex>
#include <cuda/std/limits>
#include <cuda/std/optional>
#include <cuda/std/span>
#include <cuda/std/tuple>

constexpr int kThreads = 128, kItems = 4, kTile = kThreads * kItems, kTiles = kCount / kTile;

/// `work` changes a thread's items of a tile.
template <class Work> __global__ void eachTile(int *values, Work work) {
  using Load = cub::BlockLoad<int, kThreads, kItems, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Store = cub::BlockStore<int, kThreads, kItems, cub::BLOCK_STORE_VECTORIZE>;
  int items[kItems];
  Load().Load(values + blockIdx.x * kTile, items);
  work(items);
  Store().Store(values + blockIdx.x * kTile, items);
}

template <class OnDevice, class OnHost> void checkTiles(const char *name, OnDevice work, OnHost expected) {
  check(name, [&](Host &h, Device &d) {
    eachTile<<<kTiles, kThreads>>>(raw(d), work);
    for (int tile = 0; tile < kTiles; tile++) expected(&h[tile * kTile], &h[tile * kTile] + kTile);
    return onHost(d) == h;
  });
}

void blocks() {
  using Items = int(&)[kItems];
  checkTiles("BlockRadixSort", [] __device__(Items items) { cub::BlockRadixSort<int, kThreads, kItems>().Sort(items); },
             [](int *first, int *end) { std::sort(first, end); });
  checkTiles("BlockMergeSort", [] __device__(Items items) { cub::BlockMergeSort<int, kThreads, kItems>().StableSort(items, ByLastDigit()); },
             [](int *first, int *end) { std::stable_sort(first, end, ByLastDigit()); });
  checkTiles("BlockScan", [] __device__(Items items) { cub::BlockScan<int, kThreads, cub::BLOCK_SCAN_RAKING>().InclusiveSum(items, items); },
             [](int *first, int *end) { std::partial_sum(first, end, first); });
  checkTiles(
      "WarpScan of 8",
      [] __device__(Items items) {
        __shared__ cub::WarpScan<double, 8>::TempStorage storage[kThreads / 8];
        double sum;
        cub::WarpScan<double, 8>(storage[threadIdx.x / 8]).InclusiveSum(items[0], sum);
        items[0] = sum;
      },
      [](int *first, int *) {
        for (int thread = 1; thread < kThreads; thread++) first[thread * kItems] += thread % 8 ? first[(thread - 1) * kItems] : 0;
      });
  checkTiles(
      "barrier and atomic_ref",
      [] __device__(Items items) {
        __shared__ int largest;
        __shared__ alignas(8) char place[sizeof(cuda::barrier<cuda::thread_scope_block>)];
        auto *barrier = reinterpret_cast<cuda::barrier<cuda::thread_scope_block> *>(place);
        if (threadIdx.x == 0) largest = 0, init(barrier, kThreads);
        __syncthreads();
        for (int item : items) cuda::atomic_ref<int, cuda::thread_scope_block>(largest).fetch_max(item);
        barrier->arrive_and_wait();
        for (int &item : items) item = largest;
      },
      [](int *first, int *end) { std::fill(first, end, int(*std::max_element(first, end))); });
  checkTiles(
      "cuda::std",
      [] __device__(Items items) {
        for (int &item : cuda::std::span<int>(items)) {
          const cuda::std::array<cuda::std::optional<int>, 2> choices{item, cuda::std::nullopt};
          const auto [bits, square] = cuda::std::tuple(cuda::std::popcount(unsigned(item)), norm(cuda::std::complex<float>(item, 1)));
          item = choices[item % 2].value_or(bits) + int(square);
        }
      },
      [](int *first, int *end) { std::transform(first, end, first, [](int x) { return (x % 2 ? __builtin_popcount(x) : x) + x * x + 1; }); });
}
#endif

int main() {
#if HAS_PART(1)
  orders();
#endif
#if HAS_PART(2)
  passes();
#endif
#if HAS_PART(3)
  wholeDevice();
#endif
#if HAS_PART(4)
  blocks();
#endif
  return failures != 0;
}
