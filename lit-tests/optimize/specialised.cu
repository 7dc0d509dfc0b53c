// RUN: cuport-translate --report %s | FileCheck %s

// CHECK-LABEL: kernel flatIndex
// CHECK: its divisors as constants
// CHECK-NOT: aligned to 16
__global__ void flatIndex(const float *scales, float *data, int width, int height) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i] *= scales[i / (width * height)];
}

// The division is a small part of the work.
// CHECK-LABEL: kernel longLoop
// CHECK-NOT: its divisors as constants
__global__ void longLoop(const float *in, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += in[k * n + i % n];
  out[i] = sum;
}

// CHECK-LABEL: kernel loadedDivisor
// CHECK-NOT: its divisors as constants
__global__ void loadedDivisor(int *data, int n) { data[threadIdx.x] /= data[99] + n; }

// CHECK-LABEL: kernel pixels
// CHECK: the driver is told if rgba is aligned to 16 bytes
// CHECK-NOT: if grey is aligned
__global__ void pixels(const unsigned char *rgba, unsigned char *grey) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  grey[i] = (rgba[4 * i] + rgba[4 * i + 1] + rgba[4 * i + 2]) / 3;
}
