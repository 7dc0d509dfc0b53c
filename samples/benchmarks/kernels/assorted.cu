// Small tables, private lists, narrow blocks and wide integers.
#include "../harness/Register.h"

#define SIDE 8
#define NEAREST 8
#define THREADS 128

// Each thread takes one message.
__global__ void checksums(const unsigned char *messages, const unsigned *table, unsigned *out,
                          int count, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  unsigned crc = 0xffffffff;
  for (int k = 0; k < length; ++k) crc = table[(crc ^ messages[i * length + k]) & 255] ^ crc >> 8;
  out[i] = ~crc;
}
REGISTER_KERNEL(checksums);

__global__ void cosineBlocks(const float *in, const float *basis, float *out, int width) {
  __shared__ float pixels[SIDE][SIDE];
  __shared__ float halfway[SIDE][SIDE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int at = (blockIdx.y * SIDE + ty) * width + blockIdx.x * SIDE + tx;
  pixels[ty][tx] = in[at];
  __syncthreads();
  float sum = 0.0f;
  for (int k = 0; k < SIDE; ++k) sum += basis[ty * SIDE + k] * pixels[k][tx];
  halfway[ty][tx] = sum;
  __syncthreads();
  sum = 0.0f;
  for (int k = 0; k < SIDE; ++k) sum += halfway[ty][k] * basis[tx * SIDE + k];
  out[at] = sum;
}
REGISTER_KERNEL(cosineBlocks);

__global__ void nearestFew(const int *queries, const int *points, int *out, int count, int size) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  int best[NEAREST];
  for (int k = 0; k < NEAREST; ++k) best[k] = 1 << 30;
  for (int j = 0; j < size; ++j) {
    int dx = queries[2 * i] - points[2 * j], dy = queries[2 * i + 1] - points[2 * j + 1];
    int distance = dx * dx + dy * dy, k = NEAREST - 1;
    if (distance >= best[k]) continue;
    for (; k > 0 && best[k - 1] > distance; --k) best[k] = best[k - 1];
    best[k] = distance;
  }
  for (int k = 0; k < NEAREST; ++k) out[i * NEAREST + k] = best[k];
}
REGISTER_KERNEL(nearestFew);

__global__ void modularPowers(const unsigned *bases, unsigned *out, int count, unsigned exponent,
                              unsigned modulus) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  unsigned long power = 1, square = bases[i];
  for (unsigned rest = exponent; rest > 0; rest >>= 1) {
    if (rest & 1) power = power * square % modulus;
    square = square * square % modulus;
  }
  out[i] = power;
}
REGISTER_KERNEL(modularPowers);

// A block for each column.
__global__ void columnPeaks(const float *matrix, float *peaks, int rows, int columns) {
  __shared__ float partial[THREADS];
  int tid = threadIdx.x;
  float peak = 0.0f;
  for (int row = tid; row < rows; row += THREADS)
    peak = fmaxf(peak, matrix[row * columns + blockIdx.x]);
  partial[tid] = peak;
  __syncthreads();
  for (int stride = THREADS / 2; stride > 0; stride /= 2) {
    if (tid < stride) partial[tid] = fmaxf(partial[tid], partial[tid + stride]);
    __syncthreads();
  }
  if (tid == 0) peaks[blockIdx.x] = partial[0];
}
REGISTER_KERNEL(columnPeaks);

// From channels first to channels last.
__global__ void moveChannels(const float *in, float *out, int count, int channels, int pixels) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  int channel = i % channels, pixel = i / channels % pixels, image = i / channels / pixels;
  out[i] = in[(image * channels + channel) * pixels + pixel];
}
REGISTER_KERNEL(moveChannels);

__global__ void lifeStep(const unsigned char *cells, unsigned char *next, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  int alive = 0;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx)
      if (dx != 0 || dy != 0) alive += cells[(y + dy + n) % n * n + (x + dx + n) % n];
  next[y * n + x] = alive == 3 || (alive == 2 && cells[y * n + x]);
}
REGISTER_KERNEL(lifeStep);

__global__ void collatzSteps(int *steps, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  int taken = 0;
  for (unsigned long value = i + 1; value != 1; ++taken) {
    if (value % 2 == 0)
      value /= 2;
    else
      value = 3 * value + 1;
  }
  steps[i] = taken;
}
REGISTER_KERNEL(collatzSteps);
