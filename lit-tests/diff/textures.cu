// Launches that get textures are rerun from cuport's own traces, and surfaces are compared.
// RUN: cuport-cc %s -o %t.same
// RUN: cuport-cc -DSHIFT=1 %s -o %t.other
// RUN: cuport-diff record -o %t.trace -- %t.same
// RUN: cuport-diff run %t.trace -- %t.same | FileCheck %s --check-prefix=SAME
// RUN: not cuport-diff run %t.trace --no-causes -- %t.other | FileCheck %s
// SAME: IDENTICAL. 3 launches compared
// SAME-NOT: note:
#ifndef SHIFT
#define SHIFT 0
#endif

texture<int, 1> bound;

// CHECK: OUT OF TOLERANCE. Given the reference's inputs, launch 0 (paint) is off
__global__ void paint(cudaSurfaceObject_t canvas) {
  surf1Dwrite(int(threadIdx.x) + 5 + SHIFT, canvas, 4 * threadIdx.x);
}

// These two only pass the difference on.
// CHECK:      {{fetch|fetchBound}}: out (i32)
// CHECK-NEXT: own error identical
// CHECK:      {{fetch|fetchBound}}: out (i32)
// CHECK-NEXT: own error identical
__global__ void fetch(cudaTextureObject_t texture, int *out) {
  out[threadIdx.x] = tex1D<int>(texture, threadIdx.x);
}

__global__ void fetchBound(int *out) { out[threadIdx.x] = 2 * tex1D(bound, threadIdx.x); }

int main() {
  const int zeros[8] = {};
  cudaResourceDesc resource = {cudaResourceTypeArray};
  cudaArray_t &array = resource.res.array.array;
  cudaMallocArray(&array, &bound.channelDesc, 8, 0, cudaArraySurfaceLoadStore);
  cudaMemcpyToArray(array, 0, 0, zeros, sizeof zeros, cudaMemcpyHostToDevice);
  const cudaTextureDesc sampling = {};
  cudaTextureObject_t texture;
  cudaSurfaceObject_t canvas;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  cudaCreateSurfaceObject(&canvas, &resource);
  cudaBindTextureToArray(bound, array);
  int *out;
  cudaMalloc(&out, sizeof zeros);
  paint<<<1, 8>>>(canvas);
  fetch<<<1, 8>>>(texture, out);
  fetchBound<<<1, 8>>>(out);
  return cudaDeviceSynchronize();
}
