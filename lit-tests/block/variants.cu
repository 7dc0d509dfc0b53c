// The runtime picks a layout by the block's shape, and an unaliased variant only where that holds.
// RUN: cuport-cc %s -o %t && env CUPORT_FORM=block CUPORT_LOG=1 %t 2>%t.log | FileCheck %s
// RUN: FileCheck %s --check-prefix=LOG <%t.log
#include <cstdio>

__global__ void addUp(int *sums, const int *terms, int count) {
  const int i = threadIdx.y * blockDim.x + threadIdx.x;
  for (int k = 0; k < count; k++) sums[i] += terms[i];
}

// Warps that differ only in threadIdx.y race to add the same value, and on a GPU add it once.
__global__ void ignoreY(int *sums) { sums[threadIdx.x] += 5; }

__global__ void lanes(int *out) {
  out[threadIdx.y * blockDim.x + threadIdx.x] = __shfl_sync(0xFFFFFFFF, 10 * threadIdx.y + threadIdx.x, 31);
}

int main() {
  int *sums, *terms, host[64];
  cudaMalloc(&sums, sizeof host);
  cudaMalloc(&terms, sizeof host);
  auto show = [&](const char *name, auto launch) {
    for (int i = 0; i < 64; i++) host[i] = i + 1;
    for (int *array : {sums, terms}) cudaMemcpy(array, host, sizeof host, cudaMemcpyHostToDevice);
    launch();
    cudaMemcpy(host, sums, sizeof host, cudaMemcpyDeviceToHost);
    printf("%s: %d %d\n", name, host[1], host[33]);
  };
  // LOG: launch addUp {{.*}} 'block, whole rows, separate allocations'
  // CHECK: separate: 8 136
  show("separate", [&] { addUp<<<1, 64>>>(sums, terms, 3); });
  // LOG: launch addUp {{.*}} 'block, rows'
  // CHECK-NEXT: aliased: 16 272
  show("aliased", [&] { addUp<<<1, 64>>>(sums, sums, 3); });
  // LOG: launch addUp {{.*}} 'block, tiles, separate allocations'
  // CHECK-NEXT: narrow: 8 136
  show("narrow", [&] { addUp<<<1, dim3(12, 3)>>>(sums, terms, 3); });
  // LOG: launch addUp {{.*}} 'block, flat'
  // CHECK-NEXT: thin: 8 136
  show("thin", [&] { addUp<<<1, dim3(2, 20)>>>(sums, terms, 3); });
  // CHECK-NEXT: repeats: 7 34
  show("repeats", [&] { ignoreY<<<1, dim3(32, 8)>>>(sums); });
  // A warp is four rows here, so its last lane is thread (7, 3), or (7, 7).
  // LOG: launch lanes {{.*}} 'block, flat'
  // CHECK-NEXT: warps: 37 77
  show("warps", [&] { lanes<<<1, dim3(8, 8)>>>(sums); });
}
