// CUDA that OpenCL has no word for, or that a driver would run in another way, gives the host's
// results as kept text on every device.
// RUN: cuport-cc --kept-source %s -o %t
// RUN: %each-device 'env CUPORT_FORM=thread CUPORT_LOG=1 %t 2>&1 | FileCheck %s --implicit-check-not="as .block"'
// RUN: cuport-translate -q %s | FileCheck %s --check-prefix=KEPT --implicit-check-not='#error'

// CHECK: 0 wrong

#include <cstdio>
#include <cstring>

constexpr int kThreads = 64, kCount = 100;

// KEPT-LABEL: __kernel void leaveEarly(
// KEPT: bool isActive = i < n;
__global__ void leaveEarly(const int *in, int *out, int n) {
  __shared__ int tile[kThreads];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  tile[threadIdx.x] = in[i];
  __syncthreads();
  int other = tile[threadIdx.x ^ 1];
  __syncthreads();
  tile[threadIdx.x] = 2 * other;
  __syncthreads();
  out[i] = other + tile[threadIdx.x ^ 2];
}

__device__ long long warpSum(long long value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(~0u, value, step);
  return value;
}

// KEPT-LABEL: __kernel void blockSum(
// KEPT: __local uint lanes[1024];
__global__ void blockSum(const int *in, int *out) {
  __shared__ long long parts[32];
  int thread = threadIdx.x, warp = thread / 32;
  long long sum = warpSum((long long)in[thread] << 30);
  if (thread % 32 == 0) parts[warp] = sum;
  __syncthreads();
  if (warp == 0) {
    sum = warpSum(thread < blockDim.x / 32 ? parts[thread] : 0);
    if (thread == 0) *out = sum >> 30;
  }
}

__global__ void lanes(int *out) {
  int own = threadIdx.x;
  out[own] = __shfl_up_sync(~0u, own, 3, 8) + 100 * __shfl_xor_sync(~0u, own, 5) +
             10000 * __popc(__ballot_sync(~0u, own % 3 == 0)) + 1000000 * __all_sync(~0u, own < 40);
}

// KEPT-LABEL: __kernel void repeat(
// KEPT: if (get_local_id(1) > 0) return;
__global__ void repeat(int *out) { out[threadIdx.x] += 5; }

// KEPT-LABEL: __kernel void overlap(__global any_int *bits, __global float *real) {
__global__ void overlap(int *bits, float *real) {
  *bits = 1;
  *real = 2;
  bits[1] = *bits;
}

// KEPT-LABEL: __kernel void apart(__global const int *from, __global float *to) {
__global__ void apart(const int *from, float *to) { to[threadIdx.x] = from[threadIdx.x]; }

// KEPT-LABEL: __kernel void skipBlock(
// KEPT: cuport_rejoin();
__global__ void skipBlock(int *out) {
  __shared__ int tile[8];
  int thread = threadIdx.x;
  if (blockIdx.x == 1) return;
  tile[thread] = thread;
  __syncthreads();
  if (thread > 4)
    for (int round = 0; round < thread; round++) out[thread] ^= 1 << (round + tile[7 - thread]);
  if (thread == 7) out[thread]++;
}

int *in, *out, wrong;

template <class Expected> void check(const char *name, int count, Expected expected) {
  int actual[kCount];
  if (cudaMemcpy(actual, out, sizeof actual, cudaMemcpyDeviceToHost) != cudaSuccess) wrong++;
  for (int i = 0; i < count; i++)
    if (actual[i] != expected(i) && wrong++ < 10)
      printf("%s[%d] is %d, not %d\n", name, i, actual[i], expected(i));
  cudaMemset(out, 0, sizeof actual);
}

int main() {
  int squares[kCount];
  for (int i = 0; i < kCount; i++) squares[i] = i * i;
  cudaMalloc(&in, sizeof squares), cudaMalloc(&out, sizeof squares);
  cudaMemcpy(in, squares, sizeof squares, cudaMemcpyHostToDevice);

  leaveEarly<<<2, kThreads>>>(in, out, kCount);
  check("leaveEarly", kCount, [&](int i) { return squares[i ^ 1] + 2 * squares[i ^ 3]; });
  blockSum<<<1, kThreads>>>(in, out);
  check("blockSum", 1, [](int) { return 63 * 64 * 127 / 6; });
  lanes<<<1, 48>>>(out);
  check("lanes", 48, [](int i) {
    return (i % 8 < 3 ? i : i - 3) + 100 * (i ^ 5) + (i < 32 ? 1110000 : 50000);
  });
  repeat<<<1, dim3(32, 8)>>>(out);
  check("repeat", 32, [](int) { return 5; });
  overlap<<<1, 1>>>(out, (float *)out);
  check("overlap", 2, [](int) { return 0x40000000; });
  skipBlock<<<2, 8>>>(out);
  check("skipBlock", 8, [](int i) { return i < 5 ? 0 : (((1 << i) - 1) << (7 - i)) + (i == 7); });
  printf("%d wrong\n", wrong);
}
