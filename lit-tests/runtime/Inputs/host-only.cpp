#include <cstdio>
#include <cuda_runtime.h>

int main() {
  cudaDeviceProp properties{};
  cudaGetDeviceProperties(&properties, 0);
  std::printf("capability %d.%d, warps of %d\n", properties.major, properties.minor,
              properties.warpSize);
  int values[] = {1, 2, 3, 4}, *device = nullptr;
  cudaMalloc(&device, sizeof values);
  cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice);
  cudaMemsetAsync(device + 2, 0, sizeof(int));
  cudaMemcpy(values, device, sizeof values, cudaMemcpyDeviceToHost);
  std::printf("%d %d %d %d\n", values[0], values[1], values[2], values[3]);
  std::puts(cudaGetErrorName(cudaGetLastError()));
  std::puts(cudaGetErrorName(cudaLibraryUnload(nullptr)));
}
