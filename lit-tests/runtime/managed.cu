// Managed memory is right wherever it lies. With made-up addresses it moves as on an NVIDIA GPU.
// RUN: cuport-cc %s -o %t
// RUN: %t | FileCheck %s
// RUN: CUPORT_MEMORY=offsets %t | FileCheck %s
// RUN: CUPORT_MEMORY=offsets CUPORT_MANAGED=host %t | FileCheck %s
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <thread>
#include <vector>

__global__ void add(int *values, int count, int amount) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) values[index] += amount;
}

static void launchAdd(int *values, int count, int amount, cudaStream_t stream = nullptr) {
  add<<<(count + 255) / 256, 256, 0, stream>>>(values, count, amount);
}

static int *allocate(int count) {
  int *values = nullptr;
  cudaMallocManaged(&values, count * sizeof(int));
  return values;
}

constexpr int kCount = 1500007;
constexpr size_t kBytes = kCount * sizeof(int);

static void report(const char *name, const int *values, int first) {
  int wrong = 0;
  for (int index = 0; index < kCount; ++index) wrong += values[index] != first + index;
  printf("%s: %d wrong, %s\n", name, wrong, cudaGetErrorName(cudaGetLastError()));
}

static void useFiles(int *values) {
  FILE *file = tmpfile();
  launchAdd(values, kCount, 1);
  cudaDeviceSynchronize();
  const size_t written = fwrite(values, sizeof(int), kCount, file);
  launchAdd(values, kCount, 1000);
  cudaDeviceSynchronize();
  rewind(file);
  printf("%zu written, %zu read\n", written, fread(values, sizeof(int), kCount, file));
  fclose(file);
  launchAdd(values, kCount, 1);
  cudaDeviceSynchronize();
}

/// Some pages are on the host and some are not, whenever a copy or a fill comes.
static void copyAndFill(int *values) {
  int *other = allocate(kCount), *device = nullptr;
  cudaMalloc(&device, kBytes);
  std::vector<int> host(kCount);
  auto touch = [](int *touched) {
    for (int index = kCount - 1; index > 0; index -= 99991) touched[index] += 1;
    for (int index = kCount - 1; index > 0; index -= 99991) touched[index] -= 1;
  };
  launchAdd(values, kCount, 1);
  cudaMemcpy(other, values, kBytes, cudaMemcpyDefault);
  cudaMemset(values, 0, kBytes);
  touch(other);
  cudaMemcpy(device, other, kBytes, cudaMemcpyDefault);
  cudaMemcpy(values, device, kBytes, cudaMemcpyDefault);
  touch(values);
  cudaMemcpy(host.data(), values, kBytes, cudaMemcpyDefault);
  cudaMemset(values + 5, 1, kBytes - 20);
  touch(values);
  cudaMemcpy(values + 5, &host[5], 100, cudaMemcpyDefault);
  cudaMemcpy(values + 30, &host[30], kBytes - 120, cudaMemcpyDefault);
  cudaFree(other);
  other = allocate(kCount);
  printf("%td zeros\n", std::count(other, other + kCount, 0));
}

/// The threads' counters share pages, which each launch takes from the others.
static void sharePages() {
  constexpr int kThreads = 4, kRounds = 100;
  std::vector<int *> counters(kThreads);
  for (int *&counter : counters) counter = allocate(1);
  std::vector<std::thread> threads;
  for (int *counter : counters)
    threads.emplace_back([counter] {
      for (int round = 0; round < kRounds; ++round) {
        launchAdd(counter, 1, 1, cudaStreamPerThread);
        cudaStreamSynchronize(cudaStreamPerThread);
        *counter += 2;
      }
    });
  for (std::thread &thread : threads) thread.join();
  for (const int *counter : counters) printf("%d ", *counter);
  puts("counted");
}

int main() {
  int *values = allocate(kCount);
  std::iota(values, values + kCount, 0);
  launchAdd(values, kCount, 1);
  launchAdd(values, kCount, 2);
  cudaDeviceSynchronize();
  report("kernels", values, 3);
  // CHECK: kernels: 0 wrong, cudaSuccess

  useFiles(values);
  report("files", values, 5);
  // CHECK: 1500007 written, 1500007 read
  // CHECK: files: 0 wrong, cudaSuccess

  copyAndFill(values);
  report("copies", values, 6);
  // CHECK: 1500007 zeros
  // CHECK: copies: 0 wrong, cudaSuccess

  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMemPrefetchAsync(values + 999, kBytes / 2, {cudaMemLocationTypeDevice, 0}, 0, stream);
  launchAdd(values, kCount, 1, stream);
  cudaLaunchHostFunc(
      stream,
      [](void *data) {
        for (int index = 0; index < kCount; ++index) static_cast<int *>(data)[index] += 10;
      },
      values);
  launchAdd(values, kCount, 1, stream);
  cudaMemPrefetchAsync(values + 77777, kBytes / 3, {cudaMemLocationTypeHost, 0}, 0, stream);
  cudaMemPrefetchAsync(values, kBytes, {cudaMemLocationTypeHost, 0}, 0, stream);
  cudaStreamSynchronize(stream);
  report("prefetches", values, 18);
  // CHECK: prefetches: 0 wrong, cudaSuccess

  sharePages();
  // CHECK: 300 300 300 300 counted
}
