// Sparse and divergent work: neighbouring threads read far apart, or loop for different times.
#include "../harness/Register.h"

__global__ void spmvRow(const int *rowStart, const int *columns, const float *values,
                        const float *x, float *y, int rows) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows) {
    float sum = 0.0f;
    for (int j = rowStart[row]; j < rowStart[row + 1]; ++j) sum += values[j] * x[columns[j]];
    y[row] = sum;
  }
}
REGISTER_KERNEL(spmvRow);

__global__ void spmvWarp(const int *rowStart, const int *columns, const float *values,
                         const float *x, float *y, int rows) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  int lane = threadIdx.x % 32;
  float sum = 0.0f;
  if (row < rows)
    for (int j = rowStart[row] + lane; j < rowStart[row + 1]; j += 32)
      sum += values[j] * x[columns[j]];
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(0xffffffff, sum, offset);
  if (row < rows && lane == 0) y[row] = sum;
}
REGISTER_KERNEL(spmvWarp);

__global__ void binarySearch(const int *sorted, int n, const int *keys, int *positions, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  int key = keys[i], low = 0, high = n - 1, found = n;
  while (low <= high) {
    int middle = (low + high) / 2;
    if (sorted[middle] == key) {
      found = middle;
      break;
    }
    if (sorted[middle] < key)
      low = middle + 1;
    else
      high = middle - 1;
  }
  positions[i] = found;
}
REGISTER_KERNEL(binarySearch);

// The explicit fmaf leaves compilers no choice of rounding, so the counts can be checked exactly.
__global__ void mandelbrot(int *counts, int n, float step, int limit) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= n || row >= n) return;
  float real = fmaf(column, step, -2.0f), imaginary = fmaf(row, step, -1.25f);
  float x = 0.0f, y = 0.0f;
  int count = 0;
  while (count < limit && fmaf(x, x, y * y) <= 4.0f) {
    float nextX = fmaf(x, x, fmaf(-y, y, real));
    y = fmaf(2.0f * x, y, imaginary);
    x = nextX;
    ++count;
  }
  counts[row * n + column] = count;
}
REGISTER_KERNEL(mandelbrot);

__global__ void nearestCentre(const float *points, const float *centres, int *nearest, int count,
                              int centreCount, int dimensions) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float bestDistance = 1e30f;
  int best = 0;
  for (int centre = 0; centre < centreCount; ++centre) {
    float distance = 0.0f;
    for (int d = 0; d < dimensions; ++d) {
      float difference = points[d * count + i] - centres[centre * dimensions + d];
      distance += difference * difference;
    }
    if (distance < bestDistance) {
      bestDistance = distance;
      best = centre;
    }
  }
  nearest[i] = best;
}
REGISTER_KERNEL(nearestCentre);
