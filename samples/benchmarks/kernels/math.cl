// The OpenCL twins of math.cu.

#define THREADS 256

float normalCdf(float x) { return 0.5f * erfc(-0.70710678f * x); }

__kernel void blackScholes(__global const float *spot, __global const float *strike,
                           __global const float *years, __global float *call, __global float *put,
                           float rate, float volatility, int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  float s = spot[i], k = strike[i], t = years[i];
  float spread = volatility * sqrt(t);
  float d1 = (log(s / k) + (rate + 0.5f * volatility * volatility) * t) / spread;
  float discounted = k * exp(-rate * t);
  float price = s * normalCdf(d1) - discounted * normalCdf(d1 - spread);
  call[i] = price;
  put[i] = price - s + discounted;
}

__kernel void fourier(__global const float *signal, __global float2 *spectrum, int samples,
                      int frequencies) {
  int k = get_global_id(0);
  if (k >= frequencies) return;
  float step = -6.2831853f * k / frequencies;
  float2 sum = (float2)(0.0f, 0.0f);
  for (int t = 0; t < samples; ++t) {
    sum.x += signal[t] * cos(step * t);
    sum.y += signal[t] * sin(step * t);
  }
  spectrum[k] = sum;
}

__kernel void nbody(__global const float4 *bodies, __global float4 *accelerations, int n) {
  __local float4 tile[THREADS];
  int i = get_global_id(0);
  float4 self = bodies[i];
  float ax = 0.0f, ay = 0.0f, az = 0.0f;
  for (int base = 0; base < n; base += THREADS) {
    tile[get_local_id(0)] = bodies[base + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < THREADS; ++j) {
      float4 other = tile[j];
      float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
      float inverse = rsqrt(dx * dx + dy * dy + dz * dz + 0.01f);
      float pull = other.w * inverse * inverse * inverse;
      ax += dx * pull;
      ay += dy * pull;
      az += dz * pull;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  accelerations[i] = (float4)(ax, ay, az, 0.0f);
}

float shuffleXor(float value, int mask, __local float *exchange) {
  exchange[get_local_id(0)] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  value = exchange[get_local_id(0) ^ mask];
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}

__kernel void softmax(__global const float *in, __global float *out, int cols) {
  __local float exchange[THREADS];
  int row = get_global_id(0) / 32;
  int lane = get_local_id(0) % 32;
  __global const float *x = in + (size_t)row * cols;
  __global float *y = out + (size_t)row * cols;
  float largest = -1e30f;
  for (int col = lane; col < cols; col += 32) largest = fmax(largest, x[col]);
  for (int mask = 16; mask > 0; mask /= 2)
    largest = fmax(largest, shuffleXor(largest, mask, exchange));
  float sum = 0.0f;
  for (int col = lane; col < cols; col += 32) {
    float power = exp(x[col] - largest);
    y[col] = power;
    sum += power;
  }
  for (int mask = 16; mask > 0; mask /= 2) sum += shuffleXor(sum, mask, exchange);
  for (int col = lane; col < cols; col += 32) y[col] /= sum;
}
