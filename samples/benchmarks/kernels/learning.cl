// The OpenCL twins of learning.cu.

#define TILE 64
#define DEPTH 8
#define SHARE 4

// Windows of 3 by 3, two apart.
__kernel void maxPool(__global const float *in, __global float *out, int count, int size,
                      int pooled) {
  for (int i = get_global_id(0); i < count; i += get_global_size(0)) {
    int x = i % pooled, y = i / pooled % pooled, plane = i / pooled / pooled;
    int right = min(2 * x + 3, size), bottom = min(2 * y + 3, size);
    float largest = -1e30f;
    for (int row = 2 * y; row < bottom; ++row)
      for (int column = 2 * x; column < right; ++column)
        largest = fmax(largest, in[(plane * size + row) * size + column]);
    out[i] = largest;
  }
}

__kernel void convLayer(__global const float *in, __global const float *filters,
                        __global float *out, int channels, int size, int span) {
  int i = get_global_id(0);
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

__kernel void biasGelu(__global const float *in, __global const float *bias, __global float *out,
                       int count, int width) {
  int i = get_global_id(0);
  if (i < count) {
    float x = in[i] + bias[i % width];
    out[i] = 0.5f * x * (1.0f + tanh(0.7978846f * (x + 0.044715f * x * x * x)));
  }
}

__kernel void embedding(__global const int *tokens, __global const float *words,
                        __global const float *places, __global float *out, int count, int length,
                        int width) {
  int i = get_global_id(0);
  if (i >= count) return;
  int token = i / width, feature = i % width;
  out[i] = words[tokens[token] * width + feature] + places[token % length * width + feature];
}

// Each thread keeps a square of the product in registers.
__kernel void matmulBlocked(__global const float *a, __global const float *b, __global float *c,
                            int n) {
  __local float tileA[TILE * DEPTH];
  __local float tileB[DEPTH * TILE];
  int tid = get_local_id(0), top = get_group_id(1) * TILE, left = get_group_id(0) * TILE;
  int row = tid / (TILE / SHARE) * SHARE, col = tid % (TILE / SHARE) * SHARE;
  float sums[SHARE][SHARE] = {{0.0f}};
  for (int base = 0; base < n; base += DEPTH) {
    for (int i = tid; i < TILE * DEPTH; i += get_local_size(0)) {
      tileA[i] = a[(top + i / DEPTH) * n + base + i % DEPTH];
      tileB[i] = b[(base + i / TILE) * n + left + i % TILE];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < DEPTH; ++k)
      for (int y = 0; y < SHARE; ++y)
        for (int x = 0; x < SHARE; ++x)
          sums[y][x] += tileA[(row + y) * DEPTH + k] * tileB[k * TILE + col + x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int y = 0; y < SHARE; ++y)
    for (int x = 0; x < SHARE; ++x) c[(top + row + y) * n + left + col + x] = sums[y][x];
}

__kernel void pairDistances(__global const float *points, __global float *distances, int count,
                            int dimensions) {
  int i = get_global_id(1);
  int j = get_global_id(0);
  if (i >= count || j >= count) return;
  float sum = 0.0f;
  for (int d = 0; d < dimensions; ++d) {
    float difference = points[i * dimensions + d] - points[j * dimensions + d];
    sum += difference * difference;
  }
  distances[i * count + j] = sqrt(sum);
}

__kernel void countLabels(__global const int *labels, __global const int *weights,
                          __global int *totals, int count) {
  int i = get_global_id(0);
  if (i < count) atomic_add(&totals[labels[i]], weights[i]);
}
