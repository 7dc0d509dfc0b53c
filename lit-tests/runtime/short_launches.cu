// On a CPU, the threads that wait for a kernel may be the ones that run it.
// RUN: cuport-cc %s -o %t
// RUN: %each-device '[ $DEVICE = oclgrind ] || %t | FileCheck %s'
// RUN: CUPORT_CORES=1 %t | FileCheck %s
// RUN: CUPORT_LAUNCH=driver %t | FileCheck %s
#include <cfenv>
#include <cstdio>
#include <pthread.h>

struct Odd {
  char tag;
  short parts[3];
};

__global__ void add(int *sums, char one, Odd odd, double two, bool three, int2 pair) {
  sums[blockIdx.x * blockDim.x + threadIdx.x] += one + odd.parts[2] + int(two) + three + pair.y;
}

__global__ void divide(float *result, float dividend, float divisor) {
  if (threadIdx.x == 0) *result = dividend / divisor;
}

__global__ void waitFor(volatile int *flag) {
  while (!*flag) {
  }
}

constexpr int kBlocks = 64, kThreads = 256, kLaunches = 500;
static int *sums;

static void addFifteen(cudaStream_t stream = nullptr) {
  add<<<kBlocks, kThreads, 0, stream>>>(sums, 1, {0, {0, 0, 8}}, 2.0, true, {0, 3});
}

static void *addMany(void *) {
  for (int launch = 0; launch < kLaunches; ++launch) {
    addFifteen();
    if (launch % 3 == 0) cudaDeviceSynchronize();
  }
  cudaDeviceSynchronize();
  return nullptr;
}

int main() {
  cudaMallocManaged(&sums, kBlocks * kThreads * sizeof(int));
  addMany(nullptr);
  pthread_attr_t smallStack;
  pthread_attr_init(&smallStack);
  pthread_attr_setstacksize(&smallStack, 128 << 10);
  pthread_t thread;
  pthread_create(&thread, &smallStack, addMany, nullptr);
  addMany(nullptr);
  pthread_join(thread, nullptr);
  int right = 0;
  for (int index = 0; index < kBlocks * kThreads; ++index) right += sums[index] == 45 * kLaunches;
  printf("%d sums\n", right);
  // CHECK: 16384 sums

  // The program's rounding and traps stay its own.
  float *results;
  cudaMallocManaged(&results, 2 * sizeof(float));
  divide<<<1, 32>>>(results, 1, 1);
  cudaDeviceSynchronize();
  fesetround(FE_DOWNWARD);
  feenableexcept(FE_DIVBYZERO);
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  divide<<<1, 32, 0, stream>>>(results, 1, 3);
  divide<<<1, 32, 0, stream>>>(results + 1, 1, 0);
  cudaStreamSynchronize(stream);
  volatile float one = 1;
  printf("%a %a, host %a\n", results[0], results[1], one / 3);
  // CHECK: 0x1.555556p-2 inf, host 0x1.555554p-2
  fedisableexcept(FE_DIVBYZERO);

  // Waiting for an event must not get this thread caught in the kernel after it.
  int *flag;
  cudaMallocHost(&flag, sizeof(int));
  cudaEvent_t event;
  cudaEventCreate(&event);
  for (int round = 0; round < 20; ++round) {
    *flag = 0;
    addFifteen(stream);
    cudaEventRecord(event, stream);
    waitFor<<<8, 32, 0, stream>>>(flag);
    cudaEventSynchronize(event);
    *flag = 1;
    cudaStreamSynchronize(stream);
  }
  printf("%d %s\n", sums[0], cudaGetErrorName(cudaGetLastError()));
  // CHECK: 22800 cudaSuccess
}
