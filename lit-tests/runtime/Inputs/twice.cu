// Does one job twice and tells each step's result, so that tests see failures and recovery.
#include <cstdio>

__global__ void answer(int *out) { *out = 42; }

int main() {
  for (int attempt = 0; attempt < 2; ++attempt) {
    int *device = nullptr, value = 0;
    const char *step = "malloc";
    cudaError_t code = cudaMalloc(&device, sizeof(int));
    if (!code) {
      step = "launch";
      cudaGetLastError();
      answer<<<1, 1>>>(device);
      code = cudaGetLastError();
    }
    if (!code) {
      step = "copy";
      code = cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
    }
    printf("%s: %s %d\n", step, cudaGetErrorName(code), value);
  }
}
