// Of two products, nvcc 13.0 fuses the first, though a texture fetch lies between it and the sum.
// RUN: cuport-cc %s -o %t
// RUN: %t | FileCheck %s
#include <cstdio>

__global__ void blend(cudaTextureObject_t texture, float first, float second) {
  printf("%a\n", tex1Dfetch<float>(texture, 0) * first + tex1Dfetch<float>(texture, 1) * second);
}

int main() {
  // The square of this is 1 + 2^-11 + 2^-24, whose last term a rounded product loses.
  const float x = 1 + 0x1p-12f, texels[] = {x, x};
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {nullptr, cudaCreateChannelDesc<float>(), sizeof texels};
  cudaMalloc(&resource.res.linear.devPtr, sizeof texels);
  cudaMemcpy(resource.res.linear.devPtr, texels, sizeof texels, cudaMemcpyHostToDevice);
  const cudaTextureDesc sampling = {};
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  // CHECK: {{^}}0x1p-24
  blend<<<1, 1>>>(texture, x, -x);
  return cudaDeviceSynchronize();
}
