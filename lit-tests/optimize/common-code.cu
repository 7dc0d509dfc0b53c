// RUN: cuport-translate --report %s | FileCheck %s

// CHECK-LABEL: kernel bothArms
// CHECK: line [[#@LINE+2]]: common code lifted
__global__ void bothArms(const float *in, float *odd, float *even) {
  if (threadIdx.x & 1)
    odd[threadIdx.x] = sinf(in[threadIdx.x]) + 1;
  else
    even[threadIdx.x] = sinf(in[threadIdx.x]) * 3;
}

// CHECK-LABEL: kernel storeComesFirst
// CHECK-NOT: common code lifted
__global__ void storeComesFirst(float *data, int at) {
  if (threadIdx.x & 1) {
    data[threadIdx.x + at] = 0;
    data[threadIdx.x + 512] = data[threadIdx.x];
  } else {
    data[threadIdx.x + 768] = data[threadIdx.x];
  }
}
