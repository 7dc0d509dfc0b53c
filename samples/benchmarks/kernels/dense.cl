// The OpenCL twins of dense.cu.

#define TILE 16
#define TRANSPOSE_TILE 32
#define TRANSPOSE_ROWS 8

__kernel void matmulNaive(__global const float *a, __global const float *b, __global float *c,
                          int n) {
  int row = get_global_id(1);
  int col = get_global_id(0);
  if (row < n && col < n) {
    float sum = 0.0f;
    for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
  }
}

__kernel void matmulTiled(__global const float *a, __global const float *b, __global float *c,
                          int n) {
  __local float tileA[TILE][TILE];
  __local float tileB[TILE][TILE];
  int tx = get_local_id(0), ty = get_local_id(1);
  int row = get_group_id(1) * TILE + ty;
  int col = get_group_id(0) * TILE + tx;
  float sum = 0.0f;
  for (int base = 0; base < n; base += TILE) {
    tileA[ty][tx] = row < n && base + tx < n ? a[row * n + base + tx] : 0.0f;
    tileB[ty][tx] = base + ty < n && col < n ? b[(base + ty) * n + col] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; ++k) sum += tileA[ty][k] * tileB[k][tx];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row < n && col < n) c[row * n + col] = sum;
}

__kernel void matrixVector(__global const float *matrix, __global const float *x, __global float *y,
                           int rows, int cols) {
  int row = get_global_id(0);
  if (row >= rows) return;
  float sum = 0.0f;
  for (int col = 0; col < cols; ++col) sum += matrix[row * cols + col] * x[col];
  y[row] = sum;
}

__kernel void transpose(__global const float *in, __global float *out, int n) {
  __local float tile[TRANSPOSE_TILE][TRANSPOSE_TILE + 1];
  int x = get_group_id(0) * TRANSPOSE_TILE + get_local_id(0);
  int y = get_group_id(1) * TRANSPOSE_TILE + get_local_id(1);
  for (int j = 0; j < TRANSPOSE_TILE; j += TRANSPOSE_ROWS)
    if (x < n && y + j < n) tile[get_local_id(1) + j][get_local_id(0)] = in[(y + j) * n + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  x = get_group_id(1) * TRANSPOSE_TILE + get_local_id(0);
  y = get_group_id(0) * TRANSPOSE_TILE + get_local_id(1);
  for (int j = 0; j < TRANSPOSE_TILE; j += TRANSPOSE_ROWS)
    if (x < n && y + j < n) out[(y + j) * n + x] = tile[get_local_id(0)][get_local_id(1) + j];
}

__kernel void saxpy(int n, float a, __global const float *x, __global float *y) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) y[i] = a * x[i] + y[i];
}

__kernel void grayscale(__global const uchar4 *image, __global unsigned char *gray, int width,
                        int height) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x >= width || y >= height) return;
  uchar4 pixel = image[y * width + x];
  gray[y * width + x] = (77 * pixel.x + 150 * pixel.y + 29 * pixel.z) >> 8;
}
