// The OpenCL twins of assorted.cu.

#define SIDE 8
#define NEAREST 8
#define THREADS 128

// Each thread takes one message.
__kernel void checksums(__global const unsigned char *messages, __global const unsigned *table,
                        __global unsigned *out, int count, int length) {
  int i = get_global_id(0);
  if (i >= count) return;
  unsigned crc = 0xffffffff;
  for (int k = 0; k < length; ++k) crc = table[(crc ^ messages[i * length + k]) & 255] ^ crc >> 8;
  out[i] = ~crc;
}

__kernel void cosineBlocks(__global const float *in, __global const float *basis,
                           __global float *out, int width) {
  __local float pixels[SIDE][SIDE];
  __local float halfway[SIDE][SIDE];
  int tx = get_local_id(0), ty = get_local_id(1);
  int at = (get_group_id(1) * SIDE + ty) * width + get_group_id(0) * SIDE + tx;
  pixels[ty][tx] = in[at];
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0.0f;
  for (int k = 0; k < SIDE; ++k) sum += basis[ty * SIDE + k] * pixels[k][tx];
  halfway[ty][tx] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  sum = 0.0f;
  for (int k = 0; k < SIDE; ++k) sum += halfway[ty][k] * basis[tx * SIDE + k];
  out[at] = sum;
}

__kernel void nearestFew(__global const int *queries, __global const int *points, __global int *out,
                         int count, int size) {
  int i = get_global_id(0);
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

__kernel void modularPowers(__global const unsigned *bases, __global unsigned *out, int count,
                            unsigned exponent, unsigned modulus) {
  int i = get_global_id(0);
  if (i >= count) return;
  unsigned long power = 1, square = bases[i];
  for (unsigned rest = exponent; rest > 0; rest >>= 1) {
    if (rest & 1) power = power * square % modulus;
    square = square * square % modulus;
  }
  out[i] = power;
}

// A block for each column.
__kernel void columnPeaks(__global const float *matrix, __global float *peaks, int rows,
                          int columns) {
  __local float partial[THREADS];
  int tid = get_local_id(0);
  float peak = 0.0f;
  for (int row = tid; row < rows; row += THREADS)
    peak = fmax(peak, matrix[row * columns + get_group_id(0)]);
  partial[tid] = peak;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int stride = THREADS / 2; stride > 0; stride /= 2) {
    if (tid < stride) partial[tid] = fmax(partial[tid], partial[tid + stride]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (tid == 0) peaks[get_group_id(0)] = partial[0];
}

// From channels first to channels last.
__kernel void moveChannels(__global const float *in, __global float *out, int count, int channels,
                           int pixels) {
  int i = get_global_id(0);
  if (i >= count) return;
  int channel = i % channels, pixel = i / channels % pixels, image = i / channels / pixels;
  out[i] = in[(image * channels + channel) * pixels + pixel];
}

__kernel void lifeStep(__global const unsigned char *cells, __global unsigned char *next, int n) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x >= n || y >= n) return;
  int alive = 0;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx)
      if (dx != 0 || dy != 0) alive += cells[(y + dy + n) % n * n + (x + dx + n) % n];
  next[y * n + x] = alive == 3 || (alive == 2 && cells[y * n + x]);
}

__kernel void collatzSteps(__global int *steps, int count) {
  int i = get_global_id(0);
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
