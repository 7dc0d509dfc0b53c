// Runs the kernels of kernels.cu from a stored image, and says how many of their values are wrong.
#include <cuda.h>
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

namespace {

constexpr int kCount = 256;
CUmodule module;
int *first, *second;

template <class... Arguments>
void launch(const char *name, dim3 grid, dim3 block, Arguments... arguments) {
  CUfunction function = nullptr;
  void *addresses[] = {&arguments...};
  if (cuModuleGetFunction(&function, module, name) != CUDA_SUCCESS ||
      cuLaunchKernel(function, grid.x, grid.y, 1, block.x, block.y, 1, block.x * sizeof(int),
                     nullptr, addresses, nullptr) != CUDA_SUCCESS)
    std::exit(1);
  std::printf("%s: %s\n", name, cudaGetErrorName(cudaDeviceSynchronize()));
}

void expect(const int *values, int count, int (*formula)(int)) {
  int host[kCount] = {}, wrong = 0;
  cudaMemcpy(host, values, count * sizeof(int), cudaMemcpyDeviceToHost);
  for (int i = 0; i < count; ++i) wrong += host[i] != formula(i);
  std::printf("  %d wrong\n", wrong);
}

int reversed(int i) { return 3 * (i ^ 63) + 5 + 30; }

cudaTextureObject_t textureOf(int *texels) {
  cudaResourceDesc resource = {cudaResourceTypePitch2D};
  resource.res.pitch2D = {texels, cudaCreateChannelDesc<int>(), 4, 2, 16 * sizeof(int)};
  cudaTextureDesc sampling = {{cudaAddressModeClamp, cudaAddressModeClamp}};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  return texture;
}

} // namespace

/// With a second argument, runs only `reverse`, in that many blocks.
int main(int count, char **arguments) {
  cudaMalloc(&first, kCount * sizeof(int));
  cudaMalloc(&second, kCount * sizeof(int));
  cudaMemset(second, 0, kCount * sizeof(int));
  if (cuModuleLoad(&module, arguments[1]) != CUDA_SUCCESS) return 1;

  const struct {
    char label;
    int slope;
    long long offset;
  } line = {'a', 3, 5};
  launch("reverse", count > 2 ? std::atoi(arguments[2]) : 4, 64, first, line);
  expect(first, kCount, reversed);
  if (count > 2) return 0;

  launch("columns", {2, 2}, {8, 8}, first, second, 2);
  expect(second, kCount,
         [](int i) { return (reversed(i % 16) + reversed(16 + i % 16)) * (i / 16); });
  launch("phases", 8, 1, first);
  expect(first, 8, [](int i) { return reversed((i + 1) % 8); });
  cudaMemset(second, 0, sizeof(int));
  launch("waiting", 40, 1, second);
  expect(second, 1, [](int) { return 40; });
  launch("services", 1, 1, textureOf(first), 1);
  launch("services", 1, 1, textureOf(first), 0);
}
