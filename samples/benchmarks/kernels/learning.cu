// The layers of neural networks, most of which take a flat index apart.
#include "../harness/Register.h"

#define TILE 64
#define DEPTH 8
#define SHARE 4

// Windows of 3 by 3, two apart.
__global__ void maxPool(const float *in, float *out, int count, int size, int pooled) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x) {
    int x = i % pooled, y = i / pooled % pooled, plane = i / pooled / pooled;
    int right = min(2 * x + 3, size), bottom = min(2 * y + 3, size);
    float largest = -1e30f;
    for (int row = 2 * y; row < bottom; ++row)
      for (int column = 2 * x; column < right; ++column)
        largest = fmaxf(largest, in[(plane * size + row) * size + column]);
    out[i] = largest;
  }
}
REGISTER_KERNEL(maxPool);

__global__ void convLayer(const float *in, const float *filters, float *out, int channels, int size,
                          int span) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= channels * size * size) return;
  int x = i % size, y = i / size % size, filter = i / (size * size);
  float sum = 0.0f;
  for (int channel = 0; channel < channels; ++channel) {
    for (int dy = 0; dy < span; ++dy) {
      for (int dx = 0; dx < span; ++dx) {
        int row = y + dy - span / 2, column = x + dx - span / 2;
        if (row >= 0 && row < size && column >= 0 && column < size)
          sum += in[(channel * size + row) * size + column] *
                 filters[((filter * channels + channel) * span + dy) * span + dx];
      }
    }
  }
  out[i] = sum;
}
REGISTER_KERNEL(convLayer);

__global__ void biasGelu(const float *in, const float *bias, float *out, int count, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) {
    float x = in[i] + bias[i % width];
    out[i] = 0.5f * x * (1.0f + tanhf(0.7978846f * (x + 0.044715f * x * x * x)));
  }
}
REGISTER_KERNEL(biasGelu);

__global__ void embedding(const int *tokens, const float *words, const float *places, float *out,
                          int count, int length, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  int token = i / width, feature = i % width;
  out[i] = words[tokens[token] * width + feature] + places[token % length * width + feature];
}
REGISTER_KERNEL(embedding);

// Each thread keeps a square of the product in registers.
__global__ void matmulBlocked(const float *a, const float *b, float *c, int n) {
  __shared__ float tileA[TILE * DEPTH];
  __shared__ float tileB[DEPTH * TILE];
  int tid = threadIdx.x, top = blockIdx.y * TILE, left = blockIdx.x * TILE;
  int row = tid / (TILE / SHARE) * SHARE, col = tid % (TILE / SHARE) * SHARE;
  float sums[SHARE][SHARE] = {{0.0f}};
  for (int base = 0; base < n; base += DEPTH) {
    for (int i = tid; i < TILE * DEPTH; i += blockDim.x) {
      tileA[i] = a[(top + i / DEPTH) * n + base + i % DEPTH];
      tileB[i] = b[(base + i / TILE) * n + left + i % TILE];
    }
    __syncthreads();
    for (int k = 0; k < DEPTH; ++k)
      for (int y = 0; y < SHARE; ++y)
        for (int x = 0; x < SHARE; ++x)
          sums[y][x] += tileA[(row + y) * DEPTH + k] * tileB[k * TILE + col + x];
    __syncthreads();
  }
  for (int y = 0; y < SHARE; ++y)
    for (int x = 0; x < SHARE; ++x) c[(top + row + y) * n + left + col + x] = sums[y][x];
}
REGISTER_KERNEL(matmulBlocked);

__global__ void pairDistances(const float *points, float *distances, int count, int dimensions) {
  int i = blockIdx.y * blockDim.y + threadIdx.y;
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count || j >= count) return;
  float sum = 0.0f;
  for (int d = 0; d < dimensions; ++d) {
    float difference = points[i * dimensions + d] - points[j * dimensions + d];
    sum += difference * difference;
  }
  distances[i * count + j] = sqrtf(sum);
}
REGISTER_KERNEL(pairDistances);

__global__ void countLabels(const int *labels, const int *weights, int *totals, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) atomicAdd(&totals[labels[i]], weights[i]);
}
REGISTER_KERNEL(countLabels);
