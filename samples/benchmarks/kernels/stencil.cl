// The OpenCL twins of stencil.cu.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define TILE 16
#define RADIUS 2
#define SPAN (TILE + 2 * RADIUS)

__kernel void jacobi(__global const float *in, __global float *out, int n) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x >= n || y >= n) return;
  int i = y * n + x;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1)
    out[i] = in[i];
  else
    out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

__constant float weights[2 * RADIUS + 1][2 * RADIUS + 1] = {
    {1, 4, 6, 4, 1}, {4, 16, 24, 16, 4}, {6, 24, 36, 24, 6}, {4, 16, 24, 16, 4}, {1, 4, 6, 4, 1}};

__kernel void convolution(__global const float *in, __global float *out, int n) {
  __local float tile[SPAN][SPAN];
  int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
  for (int ty = get_local_id(1); ty < SPAN; ty += TILE) {
    for (int tx = get_local_id(0); tx < SPAN; tx += TILE) {
      int x = min(max(left + tx - RADIUS, 0), n - 1);
      int y = min(max(top + ty - RADIUS, 0), n - 1);
      tile[ty][tx] = in[y * n + x];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  int x = left + get_local_id(0), y = top + get_local_id(1);
  if (x < n && y < n) {
    float sum = 0.0f;
    for (int dy = 0; dy <= 2 * RADIUS; ++dy)
      for (int dx = 0; dx <= 2 * RADIUS; ++dx)
        sum += weights[dy][dx] * tile[get_local_id(1) + dy][get_local_id(0) + dx];
    out[y * n + x] = sum / 256.0f;
  }
}

__kernel void heat3d(__global const double *in, __global double *out, int n) {
  int x = get_global_id(0);
  int y = get_global_id(1);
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
