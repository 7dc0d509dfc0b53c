// Stencils: straight from global memory, through a shared tile with a halo, and in double.
#include "../harness/Register.h"

#define TILE 16
#define RADIUS 2
#define SPAN (TILE + 2 * RADIUS)

__global__ void jacobi(const float *in, float *out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  int i = y * n + x;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1)
    out[i] = in[i];
  else
    out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}
REGISTER_KERNEL(jacobi);

__constant__ float weights[2 * RADIUS + 1][2 * RADIUS + 1] = {
    {1, 4, 6, 4, 1}, {4, 16, 24, 16, 4}, {6, 24, 36, 24, 6}, {4, 16, 24, 16, 4}, {1, 4, 6, 4, 1}};

__global__ void convolution(const float *in, float *out, int n) {
  __shared__ float tile[SPAN][SPAN];
  int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
  for (int ty = threadIdx.y; ty < SPAN; ty += TILE) {
    for (int tx = threadIdx.x; tx < SPAN; tx += TILE) {
      int x = min(max(left + tx - RADIUS, 0), n - 1);
      int y = min(max(top + ty - RADIUS, 0), n - 1);
      tile[ty][tx] = in[y * n + x];
    }
  }
  __syncthreads();
  int x = left + threadIdx.x, y = top + threadIdx.y;
  if (x < n && y < n) {
    float sum = 0.0f;
    for (int dy = 0; dy <= 2 * RADIUS; ++dy)
      for (int dx = 0; dx <= 2 * RADIUS; ++dx)
        sum += weights[dy][dx] * tile[threadIdx.y + dy][threadIdx.x + dx];
    out[y * n + x] = sum / 256.0f;
  }
}
REGISTER_KERNEL(convolution);

__global__ void heat3d(const double *in, double *out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
  size_t plane = (size_t)n * n;
  size_t i = plane + y * n + x;
  double below = in[i - plane], here = in[i];
  for (int z = 1; z < n - 1; ++z, i += plane) {
    double above = in[i + plane];
    out[i] = 0.4 * here + 0.1 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + below + above);
    below = here;
    here = above;
  }
}
REGISTER_KERNEL(heat3d);
