// Times Thrust. The same file builds with nvcc and with cuport-cc:
//   cuport-cc -O3 -std=c++17 thrust_speed.cu -o thrust_speed && ./thrust_speed [KEYS]
#include "timing.h"

#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>

struct Scatter {
  __host__ __device__ unsigned operator()(unsigned i) const { return i * 2654435761u; }
};

int main(int count, char **arguments) {
  const int length = count > 1 ? std::max(std::atoi(arguments[1]), 1) : 1 << 26;
  thrust::device_vector<unsigned> keys(length), sums(length);
  auto fill = [&] { thrust::tabulate(keys.begin(), keys.end(), Scatter()); };
  reportCuda("thrust::sort", fill, [&] { thrust::sort(keys.begin(), keys.end()); });
  require(thrust::is_sorted(keys.begin(), keys.end()), "sort");
  unsigned total = 0;
  reportCuda("thrust::reduce", [] {}, [&] { total = thrust::reduce(keys.begin(), keys.end()); });
  reportCuda("thrust::scan", [] {}, [&] { thrust::inclusive_scan(keys.begin(), keys.end(), sums.begin()); });
  require(total == sums.back() && total == Scatter()(length * (length - 1ull) / 2), "reduce or scan");
}
