// Each tuned variant gives what the host computes, and launches that it does not suit avoid it.
// RUN: cuport-cc %s -o %t
// RUN: rm -rf %t.built
// RUN: env CUPORT_FORM=thread CUPORT_VARIANT=thread CUPORT_LOG=1 CUPORT_DUMP=%t.built \
// RUN:   with-device pocl3 %t 2>&1 | FileCheck %s
// RUN: grep -rq 'CUPORT_PROLOGUE n = 3UL;' %t.built
// RUN: not grep -rq 'CUPORT_PROLOGUE n = 32UL;' %t.built
// RUN: grep -rq 'width = 100UL; margin = 100UL;' %t.built
// RUN: not grep -rq 'width = 90UL;' %t.built

#include <cstdio>
#include <vector>

using Numbers = std::vector<unsigned>;

constexpr int kWords = 1 << 14, kSide = 75, kTile = 8;

__global__ void tiledProduct(const unsigned *a, unsigned *c, int n) {
  __shared__ unsigned left[kTile][kTile], right[kTile][kTile];
  int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * kTile + tx, y = blockIdx.y * kTile + ty;
  unsigned sum = 0;
  for (int base = 0; base < n; base += kTile) {
    left[ty][tx] = y < n && base + tx < n ? a[y * n + base + tx] : 0;
    right[ty][tx] = base + ty < n && x < n ? a[(base + ty) * n + x] : 0;
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += left[ty][k] * right[k][tx];
    __syncthreads();
  }
  if (x < n && y < n) c[y * n + x] = sum;
}

__global__ void flatTranspose(const unsigned *in, unsigned *out) {
  __shared__ unsigned tile[32][32];
  int flat = threadIdx.y * 32 + threadIdx.x;
  (&tile[0][0])[flat] = in[flat];
  __syncthreads();
  out[flat] = tile[threadIdx.x][threadIdx.y];
}

__global__ void columnSums(const unsigned *in, unsigned *sums, const int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < n; ++k) sums[x] += in[k * 64 + x];
}

__global__ void swapped(const unsigned *in, unsigned *out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < 20) out[x * n + y] = in[x * n + y] + gridDim.x * 7 + threadIdx.y;
}

__global__ void divided(const unsigned *in, unsigned *out, size_t width, int margin) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i / width] + i / ((int)width - margin);
}

__global__ void loadsFirst(const unsigned *in, unsigned *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[2 * i] = 1e9f / (in[i] | 1024);
  out[2 * i + 1] = out[2 * i] + in[i + 300] + in[in[i + 600] % 100];
}

/// Runs `launch` on two device arrays, and `expect` on host arrays with the same contents.
template <class Launch, class Expect> void check(const char *name, Launch launch, Expect expect) {
  Numbers in(kWords), out(kWords), found(kWords);
  for (int i = 0; i < kWords; ++i) in[i] = i * 2654435761U >> 7, out[i] = i;
  unsigned *deviceIn = nullptr, *deviceOut = nullptr;
  cudaMalloc(&deviceIn, kWords * 4);
  cudaMalloc(&deviceOut, kWords * 4);
  cudaMemcpy(deviceIn, in.data(), kWords * 4, cudaMemcpyHostToDevice);
  cudaMemcpy(deviceOut, out.data(), kWords * 4, cudaMemcpyHostToDevice);
  launch(deviceIn, deviceOut);
  cudaMemcpy(found.data(), deviceOut, kWords * 4, cudaMemcpyDeviceToHost);
  expect(in.data(), out.data());
  std::fprintf(stderr, "%s: %s\n", name, found == out ? "right" : "wrong");
}

void sumColumns(const unsigned *in, unsigned *sums, int n) {
  for (int x = 0; x < 64; ++x)
    for (int k = 0; k < n; ++k) sums[x] += in[k * 64 + x];
}

int main() {
  // CHECK: launch tiledProduct {{.*}} as 'thread, 4x4 blocks'
  // CHECK: blocks left over: right
  check(
      "blocks left over",
      [](auto in, auto out) { tiledProduct<<<dim3(10, 11), dim3(kTile, kTile)>>>(in, out, kSide); },
      [](auto in, auto out) {
        for (int i = 0; i < kSide * kSide; ++i) {
          out[i] = 0;
          for (int k = 0; k < kSide; ++k)
            out[i] += in[i / kSide * kSide + k] * in[k * kSide + i % kSide];
        }
      });
  // CHECK: launch flatTranspose {{.*}} as 'thread, tuned'
  // CHECK: flat index: right
  check(
      "flat index", [](auto in, auto out) { flatTranspose<<<1, dim3(32, 32)>>>(in, out); },
      [](auto in, auto out) {
        for (int i = 0; i < 1024; ++i) out[i] = in[i % 32 * 32 + i / 32];
      });
  // CHECK: launch swapped {{.*}} axes swapped
  // CHECK: swapped: right
  check(
      "swapped", [](auto in, auto out) { swapped<<<dim3(10, 5), dim3(8, 4)>>>(in, out, kSide); },
      [](auto in, auto out) {
        for (int x = 0; x < kSide; ++x)
          for (int y = 0; y < 20; ++y) out[x * kSide + y] = in[x * kSide + y] + 70 + y % 4;
      });
  // More small values than get a build of their own, and lengths around a whole batch.
  // CHECK-COUNT-9: length: right
  for (int n : {0, 1, 2, 3, 5, 32, 63, 64, 65})
    check(
        "length", [=](auto in, auto out) { columnSums<<<1, 64>>>(in, out, n); },
        [=](auto in, auto out) { sumColumns(in, out, n); });
  // Only the first divisors are built in. One comes out as zero, which gives all ones.
  // CHECK-COUNT-3: divisors: right
  for (int width : {100, 90, 100})
    check(
        "divisors", [=](auto in, auto out) { divided<<<9, 64>>>(in, out, width, 100); },
        [=](auto in, auto out) {
          for (int i = 0; i < 9 * 64; ++i)
            out[i] = in[i / width] + (width == 100 ? -1 : i / (width - 100));
        });
  // CHECK-COUNT-2: loads first: right
  for (int shift : {0, 1})
    check(
        "loads first", [=](auto in, auto out) { loadsFirst<<<9, 64>>>(in, out + shift); },
        [=](auto in, auto out) {
          for (int i = 0; i < 9 * 64; ++i) {
            out[2 * i + shift] = 1e9f / (in[i] | 1024);
            out[2 * i + 1 + shift] = out[2 * i + shift] + in[i + 300] + in[in[i + 600] % 100];
          }
        });
  // CHECK: launch columnSums {{.*}} as 'thread'
  // CHECK: overlapping: right
  check(
      "overlapping", [](auto, auto out) { columnSums<<<1, 64>>>(out, out + 128, 40); },
      [](auto, auto out) { sumColumns(out, out + 128, 40); });
}
