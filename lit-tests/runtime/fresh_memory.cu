// Memory starts as zeros even where a freed allocation lay.
// RUN: cuport-cc %s -o %t
// RUN: %each-device '%t | FileCheck %s'
// CHECK-COUNT-3: {{^}}1 1 1{{$}}
#include <cstdio>

__global__ void count(int *device, int *pinned, int last) { device[0]++, device[last]++, pinned[0]++; }

int main() {
  for (int size : {100, 1 << 20, 1 << 20}) {
    int *device, *pinned, first, last;
    cudaMalloc(&device, size * sizeof(int));
    cudaMallocHost(&pinned, sizeof(int));
    count<<<1, 1>>>(device, pinned, size - 1);
    cudaMemcpy(&first, device, sizeof first, cudaMemcpyDeviceToHost);
    cudaMemcpy(&last, device + size - 1, sizeof last, cudaMemcpyDeviceToHost);
    printf("%d %d %d\n", first, last, *pinned);
    cudaFree(device);
    cudaFreeHost(pinned);
  }
}
