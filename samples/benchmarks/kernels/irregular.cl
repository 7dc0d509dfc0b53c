// The OpenCL twins of irregular.cu.

#define THREADS 256

__kernel void spmvRow(__global const int *rowStart, __global const int *columns,
                      __global const float *values, __global const float *x, __global float *y,
                      int rows) {
  int row = get_global_id(0);
  if (row < rows) {
    float sum = 0.0f;
    for (int j = rowStart[row]; j < rowStart[row + 1]; ++j) sum += values[j] * x[columns[j]];
    y[row] = sum;
  }
}

__kernel void spmvWarp(__global const int *rowStart, __global const int *columns,
                       __global const float *values, __global const float *x, __global float *y,
                       int rows) {
  __local float exchange[THREADS];
  int row = get_global_id(0) / 32;
  int lane = get_local_id(0) % 32;
  float sum = 0.0f;
  if (row < rows)
    for (int j = rowStart[row] + lane; j < rowStart[row + 1]; j += 32)
      sum += values[j] * x[columns[j]];
  for (int offset = 16; offset > 0; offset /= 2) {
    exchange[get_local_id(0)] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < offset) sum += exchange[get_local_id(0) + offset];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row < rows && lane == 0) y[row] = sum;
}

__kernel void binarySearch(__global const int *sorted, int n, __global const int *keys,
                           __global int *positions, int count) {
  int i = get_global_id(0);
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

__kernel void mandelbrot(__global int *counts, int n, float step, int limit) {
  int column = get_global_id(0);
  int row = get_global_id(1);
  if (column >= n || row >= n) return;
  float real = fma((float)column, step, -2.0f), imaginary = fma((float)row, step, -1.25f);
  float x = 0.0f, y = 0.0f;
  int count = 0;
  while (count < limit && fma(x, x, y * y) <= 4.0f) {
    float nextX = fma(x, x, fma(-y, y, real));
    y = fma(2.0f * x, y, imaginary);
    x = nextX;
    ++count;
  }
  counts[row * n + column] = count;
}

__kernel void nearestCentre(__global const float *points, __global const float *centres,
                            __global int *nearest, int count, int centreCount, int dimensions) {
  int i = get_global_id(0);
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
