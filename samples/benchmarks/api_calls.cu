// Times the runtime's calls. Build it with cuport-cc and with nvcc to compare the two on one GPU.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

using Clock = std::chrono::steady_clock;

__global__ void increment(int *value) { ++*value; }

static double microsecondsSince(Clock::time_point start) {
  return std::chrono::duration<double, std::micro>(Clock::now() - start).count();
}

/// Prints the best of five timings of `calls` calls and a synchronisation, for each call.
template <class Call> static void measure(const std::string &name, int calls, Call call) {
  double best = 1e30;
  for (int timing = 0; timing < 5; ++timing) {
    const Clock::time_point start = Clock::now();
    for (int index = 0; index < calls; ++index) call();
    cudaDeviceSynchronize();
    best = std::min(best, microsecondsSince(start) / calls);
  }
  std::printf("%-32s %12.2f us\n", name.c_str(), best);
}

int main() {
  constexpr size_t kLargest = 256 << 20;
  Clock::time_point start = Clock::now();
  cudaFree(nullptr);
  std::printf("%-32s %12.2f us\n", "start", microsecondsSince(start));
  start = Clock::now();
  int *counter = nullptr;
  cudaMalloc(&counter, sizeof(int));
  increment<<<1, 1>>>(counter);
  cudaDeviceSynchronize();
  std::printf("%-32s %12.2f us\n", "first allocation and launch", microsecondsSince(start));

  measure("launch", 2000, [&] { increment<<<1, 1>>>(counter); });
  measure("launch and wait", 1000, [&] {
    increment<<<1, 1>>>(counter);
    cudaDeviceSynchronize();
  });
  measure("fill 4 bytes", 1000, [&] { cudaMemset(counter, 0, sizeof(int)); });
  measure("allocate and free 4 MiB", 100, [&] {
    void *memory = nullptr;
    cudaMalloc(&memory, 4 << 20);
    cudaFree(memory);
  });

  char *device = nullptr;
  cudaMalloc(&device, kLargest);
  std::vector<char> host(kLargest, 1);
  for (const size_t bytes : {size_t{4}, size_t{16} << 10, size_t{256} << 10, size_t{1} << 20,
                             size_t{4} << 20, size_t{32} << 20, kLargest}) {
    const int calls = std::clamp<size_t>((32 << 20) / bytes, 1, 300);
    measure(std::to_string(bytes) + " bytes to the device", calls,
            [&] { cudaMemcpy(device, host.data(), bytes, cudaMemcpyHostToDevice); });
    measure(std::to_string(bytes) + " bytes to the host", calls,
            [&] { cudaMemcpy(host.data(), device, bytes, cudaMemcpyDeviceToHost); });
  }
  const cudaError_t error = cudaGetLastError();
  if (error) std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  return error != cudaSuccess;
}
