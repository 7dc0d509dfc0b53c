// Adds two vectors on the device, and checks the sum on the host.
//   cuport-cc samples/vector_add.cu -o vector_add && ./vector_add
#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void vectorAdd(const float *a, const float *b, float *sum, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) sum[i] = a[i] + b[i];
}

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

int main() {
  const int count = 50000;
  const size_t bytes = count * sizeof(float);
  std::vector<float> a(count), b(count), sum(count);
  for (int i = 0; i < count; ++i) {
    a[i] = 0.37f * i;
    b[i] = 1000.0f / (i + 1);
  }

  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0));
  std::printf("Device: %s\n", device.name);

  float *deviceA, *deviceB, *deviceSum;
  check(cudaMalloc(&deviceA, bytes));
  check(cudaMalloc(&deviceB, bytes));
  check(cudaMalloc(&deviceSum, bytes));
  check(cudaMemcpy(deviceA, a.data(), bytes, cudaMemcpyHostToDevice));
  check(cudaMemcpy(deviceB, b.data(), bytes, cudaMemcpyHostToDevice));

  const int threads = 256;
  vectorAdd<<<(count + threads - 1) / threads, threads>>>(deviceA, deviceB, deviceSum, count);
  check(cudaGetLastError());

  check(cudaMemcpy(sum.data(), deviceSum, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(deviceA));
  check(cudaFree(deviceB));
  check(cudaFree(deviceSum));

  int right = 0;
  for (int i = 0; i < count; ++i) right += sum[i] == a[i] + b[i];
  std::printf("%d of %d sums are right\n", right, count);
  return right == count ? EXIT_SUCCESS : EXIT_FAILURE;
}
