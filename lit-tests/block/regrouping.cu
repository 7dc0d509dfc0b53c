// Threads that know only global indices run in blocks of another shape, each of them once.
// RUN: cuport-cc %s -o %t && env CUPORT_FORM=block CUPORT_LOG=1 %t 2>%t.log | FileCheck %s
// RUN: FileCheck %s --check-prefix=LOG <%t.log
#include <cstdio>

constexpr int kSide = 60, kCount = kSide * kSide * kSide;

#define GLOBAL(axis) static_cast<int>(blockIdx.axis * blockDim.axis + threadIdx.axis)

__global__ void alongX(int *out, int n) { out[(GLOBAL(z) * n + GLOBAL(y)) * n + GLOBAL(x)] += gridDim.y * blockDim.y; }
__global__ void alongZ(int *out, int n) { out[(GLOBAL(x) * n + GLOBAL(y)) * n + GLOBAL(z)] += 1; }
__global__ void byTiles(int *out, int n) { out[(blockIdx.y * 12 + threadIdx.y) * n + blockIdx.x * 12 + threadIdx.x] += 1; }
__global__ void seesBlock(int *out, int n) { out[GLOBAL(y) * n + GLOBAL(x)] += 1 + threadIdx.y; }
__global__ void counts(int *out, int n) { atomicAdd(&out[GLOBAL(y) * n + GLOBAL(x)], 1); }
__global__ void reuses(int *out, int n) {
  int sum = 1;
  for (int k = 0; k < n; k++) sum += out[(n * n - 1 - k) * n + GLOBAL(x)];
  out[GLOBAL(y) * n + GLOBAL(x)] += sum;
}

int main() {
  int *out;
  cudaMallocManaged(&out, kCount * sizeof(int));
  auto run = [&](const char *name, auto kernel, dim3 grid, dim3 block, auto expected) {
    cudaMemset(out, 0, kCount * sizeof(int));
    kernel<<<grid, block>>>(out, kSide);
    cudaDeviceSynchronize();
    int wrong = 0;
    for (int i = 0; i < kCount; i++) wrong += out[i] != expected(i % kSide, i / kSide % kSide, i / kSide / kSide);
    printf("%s: %d wrong\n", name, wrong);
  };
  // CHECK-COUNT-9: : 0 wrong
  // LOG: launch alongX {{.*}} 'block, regrouped'
  run("x", alongX, {7, 3, 2}, {5, 3, 2}, [](int x, int y, int z) { return x < 35 && y < 9 && z < 4 ? 9 : 0; });
  // LOG: launch alongX {{.*}} 'block, flat'
  run("thin", alongX, {1, 3, 2}, {5, 3, 2}, [](int x, int y, int z) { return x < 5 && y < 9 && z < 4 ? 9 : 0; });
  // LOG: launch alongZ {{.*}} 'block, regrouped along z'
  run("z", alongZ, {2, 3, 11}, {4, 1, 3}, [](int x, int y, int z) { return x < 33 && y < 3 && z < 8; });
  // LOG: launch alongZ {{.*}} 'block, regrouped'
  run("shallow", alongZ, {5, 3, 1}, {4, 1, 3}, [](int x, int y, int z) { return x < 3 && y < 3 && z < 20; });
  // LOG: launch byTiles {{.*}} 'block, regrouped'
  run("tiles", byTiles, {3, 2}, {12, 12}, [](int x, int y, int z) { return x < 36 && y < 24 && z == 0; });
  // LOG: launch byTiles {{.*}} 'block, flat'
  run("gaps", byTiles, {3, 2}, {12, 5}, [](int x, int y, int z) { return x < 36 && y < 24 && y % 12 < 5 && z == 0; });
  // LOG: launch seesBlock {{.*}} 'block, tiles'
  run("block", seesBlock, {3, 2}, {16, 3}, [](int x, int y, int z) { return x < 48 && y < 6 && z == 0 ? 1 + y % 3 : 0; });
  // LOG: launch counts {{.*}} 'block, regrouped
  run("repeats", counts, {3, 2, 2}, {7, 3, 3}, [](int x, int y, int z) { return x < 21 && y < 6 && z == 0 ? 6 : 0; });
  // LOG: launch reuses {{.*}} 'block, regrouped
  run("reuse", reuses, {3, 3}, {7, 5}, [](int x, int y, int z) { return x < 21 && y < 15 && z == 0; });
}
