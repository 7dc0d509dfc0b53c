// Images, signals and fields.
#include "../harness/Register.h"

#define FFT_BITS 9
#define FFT_SIZE (1 << FFT_BITS)
#define THREADS 256

__global__ void medianFilter(const unsigned char *in, unsigned char *out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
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
REGISTER_KERNEL(medianFilter);

__global__ void rotateImage(const float *in, float *out, int n, float cosine, float sine) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  float dx = x - n / 2, dy = y - n / 2;
  float u = fminf(fmaxf(cosine * dx + sine * dy + n / 2, 0.0f), n - 2);
  float v = fminf(fmaxf(cosine * dy - sine * dx + n / 2, 0.0f), n - 2);
  int column = (int)u, row = (int)v;
  float right = u - column, down = v - row;
  const float *corner = in + row * n + column;
  float top = corner[0] + right * (corner[1] - corner[0]);
  float bottom = corner[n] + right * (corner[n + 1] - corner[n]);
  out[y * n + x] = top + down * (bottom - top);
}
REGISTER_KERNEL(rotateImage);

// One radix-2 transform to a block, with a table of twiddle factors.
__global__ void fftShared(const float2 *in, const float2 *twiddles, float2 *out) {
  __shared__ float2 data[FFT_SIZE];
  int tid = threadIdx.x, base = blockIdx.x * FFT_SIZE;
  for (int i = tid; i < FFT_SIZE; i += THREADS) data[__brev(i) >> (32 - FFT_BITS)] = in[base + i];
  __syncthreads();
  for (int span = 1; span < FFT_SIZE; span *= 2) {
    int offset = tid & (span - 1), low = 2 * (tid - offset) + offset;
    float2 w = twiddles[offset * (THREADS / span)], a = data[low], b = data[low + span];
    float2 turned = make_float2(w.x * b.x - w.y * b.y, w.x * b.y + w.y * b.x);
    data[low] = make_float2(a.x + turned.x, a.y + turned.y);
    data[low + span] = make_float2(a.x - turned.x, a.y - turned.y);
    __syncthreads();
  }
  for (int i = tid; i < FFT_SIZE; i += THREADS) out[base + i] = data[i];
}
REGISTER_KERNEL(fftShared);

// One row to a block, read four values at a time.
__global__ void rmsNorm(const float4 *in, const float4 *gains, float4 *out, int quads) {
  __shared__ float partial[THREADS];
  const float4 *row = in + blockIdx.x * quads;
  float sum = 0.0f;
  for (int i = threadIdx.x; i < quads; i += THREADS) {
    float4 v = row[i];
    sum += v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
  }
  partial[threadIdx.x] = sum;
  __syncthreads();
  for (int stride = THREADS / 2; stride > 0; stride /= 2) {
    if (threadIdx.x < stride) partial[threadIdx.x] += partial[threadIdx.x + stride];
    __syncthreads();
  }
  float scale = rsqrtf(partial[0] / (4 * quads) + 1e-5f);
  for (int i = threadIdx.x; i < quads; i += THREADS) {
    float4 v = row[i], g = gains[i];
    out[blockIdx.x * quads + i] =
        make_float4(v.x * scale * g.x, v.y * scale * g.y, v.z * scale * g.z, v.w * scale * g.w);
  }
}
REGISTER_KERNEL(rmsNorm);

// One D2Q9 step on a torus: each cell pulls from its neighbours, and relaxes.
__global__ void latticeFlow(const float *in, float *out, int n, float omega) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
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
REGISTER_KERNEL(latticeFlow);
