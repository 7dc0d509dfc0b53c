#include <cstdio>
#include <cuda_runtime.h>

void launch(int *value);

int main() {
  int value = 12;
  int *onDevice = nullptr;
  cudaMalloc(&onDevice, sizeof value);
  cudaMemcpy(onDevice, &value, sizeof value, cudaMemcpyHostToDevice);
  launch(onDevice);
  cudaMemcpy(&value, onDevice, sizeof value, cudaMemcpyDeviceToHost);
  printf("squared: %d\n", value);
}
