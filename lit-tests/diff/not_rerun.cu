// A launch that cannot be run again is still compared, and the report says why it gives no cause.
// RUN: cuport-cc -rdc=true -DSTEP=1 %s -o %t.same
// RUN: cuport-cc -rdc=true -DSTEP=2 %s -o %t.other
// RUN: cuport-diff record -o %t.trace -- %t.same
// RUN: not cuport-diff run %t.trace -- %t.other | FileCheck %s
__device__ int total;

__global__ void child() { total = STEP; }

// CHECK-DAG: parent: total (i32)
// CHECK-DAG: cannot be run again: it launches other kernels
__global__ void parent() { child<<<1, 1>>>(); }

// CHECK-DAG: cannot be run again: it uses the device heap
__global__ void allocate(int *out) {
  int *volatile cell = new int(STEP);
  *out = *cell;
}

int main() {
  int *out;
  cudaMalloc(&out, sizeof *out);
  cudaMemset(out, 0, sizeof *out);
  allocate<<<1, 1>>>(out);
  parent<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
