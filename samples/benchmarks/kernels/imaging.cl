// The OpenCL twins of imaging.cu.

#define FFT_BITS 9
#define FFT_SIZE (1 << FFT_BITS)
#define THREADS 256

__kernel void medianFilter(__global const unsigned char *in, __global unsigned char *out, int width, int height) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x >= width || y >= height) return;
  unsigned char window[9];
  for (int i = 0; i < 9; ++i) {
    int column = min(max(x + i % 3 - 1, 0), width - 1);
    int row = min(max(y + i / 3 - 1, 0), height - 1);
    window[i] = in[row * width + column];
  }
  for (int i = 1; i < 9; ++i) {
    unsigned char value = window[i];
    int j = i;
    for (; j > 0 && window[j - 1] > value; --j) window[j] = window[j - 1];
    window[j] = value;
  }
  out[y * width + x] = window[4];
}

__kernel void rotateImage(__global const float *in, __global float *out, int n, float cosine, float sine) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x >= n || y >= n) return;
  float dx = x - n / 2, dy = y - n / 2;
  float u = fmin(fmax(cosine * dx + sine * dy + n / 2, 0.0f), (float)(n - 2));
  float v = fmin(fmax(cosine * dy - sine * dx + n / 2, 0.0f), (float)(n - 2));
  int column = (int)u, row = (int)v;
  float right = u - column, down = v - row;
  __global const float *corner = in + row * n + column;
  float top = corner[0] + right * (corner[1] - corner[0]);
  float bottom = corner[n] + right * (corner[n + 1] - corner[n]);
  out[y * n + x] = top + down * (bottom - top);
}

// OpenCL 1.2 has no bit reversal.
unsigned reverseBits(unsigned x) {
  x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
  x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
  x = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
  return rotate(x & 0x00ff00ff, 24u) | rotate(x & 0xff00ff00, 8u);
}

// One radix-2 transform to a block, with a table of twiddle factors.
__kernel void fftShared(__global const float2 *in, __global const float2 *twiddles, __global float2 *out) {
  __local float2 data[FFT_SIZE];
  int tid = get_local_id(0), base = get_group_id(0) * FFT_SIZE;
  for (int i = tid; i < FFT_SIZE; i += THREADS) data[reverseBits(i) >> (32 - FFT_BITS)] = in[base + i];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int span = 1; span < FFT_SIZE; span *= 2) {
    int offset = tid & (span - 1), low = 2 * (tid - offset) + offset;
    float2 w = twiddles[offset * (THREADS / span)], a = data[low], b = data[low + span];
    float2 turned = (float2)(w.x * b.x - w.y * b.y, w.x * b.y + w.y * b.x);
    data[low] = (float2)(a.x + turned.x, a.y + turned.y);
    data[low + span] = (float2)(a.x - turned.x, a.y - turned.y);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = tid; i < FFT_SIZE; i += THREADS) out[base + i] = data[i];
}

// One row to a block, read four values at a time.
__kernel void rmsNorm(__global const float4 *in, __global const float4 *gains, __global float4 *out, int quads) {
  __local float partial[THREADS];
  __global const float4 *row = in + get_group_id(0) * quads;
  float sum = 0.0f;
  for (int i = get_local_id(0); i < quads; i += THREADS) {
    float4 v = row[i];
    sum += v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
  }
  partial[get_local_id(0)] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int stride = THREADS / 2; stride > 0; stride /= 2) {
    if (get_local_id(0) < stride) partial[get_local_id(0)] += partial[get_local_id(0) + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  float scale = rsqrt(partial[0] / (4 * quads) + 1e-5f);
  for (int i = get_local_id(0); i < quads; i += THREADS) {
    float4 v = row[i], g = gains[i];
    out[get_group_id(0) * quads + i] =
        (float4)(v.x * scale * g.x, v.y * scale * g.y, v.z * scale * g.z, v.w * scale * g.w);
  }
}

// One D2Q9 step on a torus: each cell pulls from its neighbours, and relaxes.
__kernel void latticeFlow(__global const float *in, __global float *out, int n, float omega) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x >= n || y >= n) return;
  float f[9], density = 0.0f, ux = 0.0f, uy = 0.0f;
  for (int q = 0; q < 9; ++q) {
    int cx = q % 3 - 1, cy = q / 3 - 1;
    f[q] = in[(q * n + (y - cy + n) % n) * n + (x - cx + n) % n];
    density += f[q];
    ux += cx * f[q];
    uy += cy * f[q];
  }
  ux /= density;
  uy /= density;
  for (int q = 0; q < 9; ++q) {
    int cx = q % 3 - 1, cy = q / 3 - 1;
    float weight = (cx == 0 ? 4.0f : 1.0f) * (cy == 0 ? 4.0f : 1.0f) / 36.0f;
    float along = 3.0f * (cx * ux + cy * uy);
    float rest = weight * density * (1.0f + along + 0.5f * along * along - 1.5f * (ux * ux + uy * uy));
    out[(q * n + y) * n + x] = f[q] + omega * (rest - f[q]);
  }
}
