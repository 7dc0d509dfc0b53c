// A byte array that is written as words is aligned for them, and one that is not is left alone.
// RUN: cuport-translate %s -o - | FileCheck %s
// CHECK-DAG: __local uchar words[768] __attribute__((aligned(4)));
// CHECK-DAG: __local uchar bytes[192];
__global__ void unpack(const float *in, int *out) {
  __shared__ unsigned char bytes[192], words[768];
  bytes[threadIdx.x] = threadIdx.x;
  float *view = reinterpret_cast<float *>(words);
  view[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = words[3 * threadIdx.x] + bytes[191 - threadIdx.x];
}
