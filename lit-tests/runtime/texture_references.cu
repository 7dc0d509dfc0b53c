// Texture and surface references, which leave their names free for programs that want them.
// RUN: cuport-cc %s -o %t
// RUN: %t | FileCheck %s
#include <cstdio>

texture<float> line;
texture<uchar4, 2, cudaReadModeNormalizedFloat> plane;
surface<void, 2> canvas;

__device__ float element(texture<float> from, int index) { return tex1Dfetch(from, index); }

__global__ void paint() { surf2Dwrite(make_uchar4(255, 0, 0, 0), canvas, 4, 0); }

__global__ void show() {
  printf("%g %g %.2f\n", tex1Dfetch(line, 0), element(line, 2), tex2D(plane, 1.25f, 0.5f).x);
}

int main() {
  const float values[] = {1, 2, 3, 4};
  const uchar4 black[4] = {};
  float *device;
  cudaMalloc(&device, sizeof values);
  cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice);
  cudaArray *array;
  cudaMallocArray(&array, &plane.channelDesc, 2, 2, cudaArraySurfaceLoadStore);
  cudaMemcpyToArray(array, 0, 0, black, sizeof black, cudaMemcpyHostToDevice);
  cudaBindTexture(nullptr, line, device);
  cudaBindTextureToArray(plane, array);
  cudaBindSurfaceToArray(canvas, array);
  paint<<<1, 1>>>();
  // CHECK: 1 3 1.00
  show<<<1, 1>>>();
  cudaBindTexture(nullptr, line, device + 1, 2 * sizeof(float));
  plane.filterMode = cudaFilterModeLinear;
  // CHECK: 2 0 0.75
  show<<<1, 1>>>();
  return cudaDeviceSynchronize();
}

struct texture {
  int width;
};
texture surface;
