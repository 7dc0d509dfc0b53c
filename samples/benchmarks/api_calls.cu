// Times the runtime's calls. Build it with cuport-cc and with nvcc to compare the two on one GPU.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

using Clock = std::chrono::steady_clock;

__global__ void increment(int *value) { ++*value; }

__global__ void incrementAll(int *values) { ++values[blockIdx.x * blockDim.x + threadIdx.x]; }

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

static void measureEvents(int *counter) {
  cudaEvent_t before, after;
  cudaEventCreate(&before);
  cudaEventCreate(&after);
  float shortest = 1e30f;
  measure("launch between events, and wait", 300, [&] {
    cudaEventRecord(before);
    increment<<<1, 1>>>(counter);
    cudaEventRecord(after);
    cudaEventSynchronize(after);
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, before, after);
    shortest = std::min(shortest, milliseconds);
  });
  std::printf("%-32s %12.2f us\n", "the time between those events", shortest * 1e3);
}

static void measureManaged(size_t bytes) {
  const size_t count = bytes / sizeof(int);
  int *values = nullptr;
  const Clock::time_point start = Clock::now();
  cudaMallocManaged(&values, bytes);
  std::fill_n(values, count, 1);
  std::printf("%-32s %12.2f us\n", "managed: allocate and fill", microsecondsSince(start));
  measure("managed: kernel", 1, [&] { incrementAll<<<count / 256, 256>>>(values); });
  measure("managed: host, then kernel", 1, [&] {
    std::fill_n(values, count, 1);
    incrementAll<<<count / 256, 256>>>(values);
  });
  measure("managed: the same for one word", 100, [&] {
    ++*values;
    increment<<<1, 1>>>(values);
    cudaDeviceSynchronize();
  });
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
  measureEvents(counter);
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
  measureManaged(kLargest);
  const cudaError_t error = cudaGetLastError();
  if (error) std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  return error != cudaSuccess;
}
