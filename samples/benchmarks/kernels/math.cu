// Kernels that spend their time in the math library.
#include "../harness/Register.h"

#define THREADS 256

__device__ float normalCdf(float x) { return 0.5f * erfcf(-0.70710678f * x); }

__global__ void blackScholes(const float *spot, const float *strike, const float *years,
                             float *call, float *put, float rate, float volatility, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float s = spot[i], k = strike[i], t = years[i];
  float spread = volatility * sqrtf(t);
  float d1 = (logf(s / k) + (rate + 0.5f * volatility * volatility) * t) / spread;
  float discounted = k * expf(-rate * t);
  float price = s * normalCdf(d1) - discounted * normalCdf(d1 - spread);
  call[i] = price;
  put[i] = price - s + discounted;
}
REGISTER_KERNEL(blackScholes);

__global__ void fourier(const float *signal, float2 *spectrum, int samples, int frequencies) {
  int k = blockIdx.x * blockDim.x + threadIdx.x;
  if (k >= frequencies) return;
  float step = -6.2831853f * k / frequencies;
  float2 sum = make_float2(0.0f, 0.0f);
  for (int t = 0; t < samples; ++t) {
    sum.x += signal[t] * cosf(step * t);
    sum.y += signal[t] * sinf(step * t);
  }
  spectrum[k] = sum;
}
REGISTER_KERNEL(fourier);

__global__ void nbody(const float4 *bodies, float4 *accelerations, int n) {
  __shared__ float4 tile[THREADS];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 self = bodies[i];
  float ax = 0.0f, ay = 0.0f, az = 0.0f;
  for (int base = 0; base < n; base += THREADS) {
    tile[threadIdx.x] = bodies[base + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < THREADS; ++j) {
      float4 other = tile[j];
      float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
      float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
      float pull = other.w * inverse * inverse * inverse;
      ax += dx * pull;
      ay += dy * pull;
      az += dz * pull;
    }
    __syncthreads();
  }
  accelerations[i] = make_float4(ax, ay, az, 0.0f);
}
REGISTER_KERNEL(nbody);

// A warp for each row.
__global__ void softmax(const float *in, float *out, int cols) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  int lane = threadIdx.x % 32;
  const float *x = in + (size_t)row * cols;
  float *y = out + (size_t)row * cols;
  float largest = -1e30f;
  for (int col = lane; col < cols; col += 32) largest = fmaxf(largest, x[col]);
  for (int mask = 16; mask > 0; mask /= 2)
    largest = fmaxf(largest, __shfl_xor_sync(0xffffffff, largest, mask));
  float sum = 0.0f;
  for (int col = lane; col < cols; col += 32) {
    float power = expf(x[col] - largest);
    y[col] = power;
    sum += power;
  }
  for (int mask = 16; mask > 0; mask /= 2) sum += __shfl_xor_sync(0xffffffff, sum, mask);
  for (int col = lane; col < cols; col += 32) y[col] /= sum;
}
REGISTER_KERNEL(softmax);
