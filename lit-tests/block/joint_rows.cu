// Sums of products whose rows run together, with ragged edges, against the same sums on the host.
// RUN: cuport-cc %s -o %t && env CUPORT_FORM=block %t | FileCheck %s
#include "Inputs/arrays.h"

constexpr int kRows = 75, kColumns = 100, kDepth = 64;

__global__ void direct(const float *a, const float *b, float *out, int depth) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= kColumns || y >= kRows || y == 9) return;
  float sum = out[y * kColumns + x];
  for (int k = 0; k < depth; k++) sum += a[y * kDepth + k] * b[k * kColumns + x];
  out[y * kColumns + x] = sum;
}

template <int side> __global__ void tiled(const float *a, const float *b, float *out, int depth) {
  __shared__ float left[side][side], right[side][side];
  const int x = blockIdx.x * side + threadIdx.x, y = blockIdx.y * side + threadIdx.y;
  float sum = 0;
  for (int first = 0; first < depth; first += side) {
    left[threadIdx.y][threadIdx.x] = y < kRows ? a[y * kDepth + first + threadIdx.x] : 0;
    right[threadIdx.x][threadIdx.y] = x < kColumns ? b[(first + threadIdx.y) * kColumns + x] : 0;
    __syncthreads();
    for (int k = 0; k < side; k++) sum += left[threadIdx.y][k] * right[threadIdx.x][k];
    __syncthreads();
  }
  if (x < kColumns && y < kRows && y != 9) out[y * kColumns + x] += sum;
}

int main() {
  auto small = [](int i) { return mixed(i) % 16; };
  float *a = arrayOf<float>(kRows * kDepth, small), *b = arrayOf<float>(kDepth * kColumns, small);
  auto check = [&](auto kernel, dim3 block) {
    float *out = arrayOf<float>(kRows * kColumns, small);
    kernel<<<dim3(kColumns / block.x + 1, kRows / block.y + 1), block>>>(a, b, out, kDepth);
    compare("product", out, kRows * kColumns, [&](int i) {
      float sum = small(i);
      for (int k = 0; k < kDepth && i / kColumns != 9; k++)
        sum += a[i / kColumns * kDepth + k] * b[k * kColumns + i % kColumns];
      return sum;
    });
  };
  // CHECK-COUNT-4: product: 0 wrong
  check(direct, dim3(16, 16));
  check(direct, dim3(32, 5));
  check(tiled<16>, dim3(16, 16));
  check(tiled<32>, dim3(32, 32));
}
