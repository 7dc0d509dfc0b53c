// Grids, particles and graphs, written as a first attempt often is.
#include "../harness/Register.h"

#define THREADS 256

typedef struct {
  float x, y, z, vx, vy, vz, mass;
} Particle;

// The thread's x is the row.
__global__ void blendMatrices(const float *a, const float *b, float *c, int n, float share) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int j = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < n && j < n) c[i * n + j] = share * a[i * n + j] + (1.0f - share) * b[i * n + j];
}
REGISTER_KERNEL(blendMatrices);

__global__ void laplace3d(const float *in, float *out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= n || y >= n || z >= n) return;
  int west = x > 0 ? x - 1 : x, east = x < n - 1 ? x + 1 : x;
  int south = y > 0 ? y - 1 : y, north = y < n - 1 ? y + 1 : y;
  int below = z > 0 ? z - 1 : z, above = z < n - 1 ? z + 1 : z;
  out[(z * n + y) * n + x] = in[(z * n + y) * n + west] + in[(z * n + y) * n + east] +
                             in[(z * n + south) * n + x] + in[(z * n + north) * n + x] +
                             in[(below * n + y) * n + x] + in[(above * n + y) * n + x] -
                             6.0f * in[(z * n + y) * n + x];
}
REGISTER_KERNEL(laplace3d);

__global__ void moveParticles(Particle *particles, int count, float step) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  Particle p = particles[i];
  p.vz -= step / p.mass;
  p.x += step * p.vx;
  p.y += step * p.vy;
  p.z += step * p.vz;
  if (p.z < 0.0f) {
    p.z = -p.z;
    p.vz = -p.vz;
  }
  particles[i] = p;
}
REGISTER_KERNEL(moveParticles);

__global__ void throwDarts(int *hits, int throws) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long state = i;
  int inside = 0;
  for (int round = 0; round < throws; ++round) {
    state = state * 6364136223846793005UL + 1442695040888963407UL;
    float x = (state >> 53) / 2048.0f, y = (state >> 42 & 2047) / 2048.0f;
    if (x * x + y * y < 1.0f) ++inside;
  }
  hits[i] = inside;
}
REGISTER_KERNEL(throwDarts);

// One round of Floyd and Warshall's shortest paths.
__global__ void pathsThrough(int *distances, int n, int k) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  int through = distances[y * n + k] + distances[k * n + x];
  if (through < distances[y * n + x]) distances[y * n + x] = through;
}
REGISTER_KERNEL(pathsThrough);

// One level of a breadth-first search.
__global__ void visitLevel(const int *firstEdge, const int *targets, int *levels, int nodes,
                           int level) {
  int node = blockIdx.x * blockDim.x + threadIdx.x;
  if (node >= nodes || levels[node] != level) return;
  for (int edge = firstEdge[node]; edge < firstEdge[node + 1]; ++edge)
    if (levels[targets[edge]] < 0) levels[targets[edge]] = level + 1;
}
REGISTER_KERNEL(visitLevel);

__global__ void lennardJones(const float4 *positions, const int *neighbours, float4 *forces,
                             int atoms, int each, float reach) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= atoms) return;
  float4 self = positions[i];
  float fx = 0.0f, fy = 0.0f, fz = 0.0f;
  for (int j = 0; j < each; ++j) {
    float4 other = positions[neighbours[j * atoms + i]];
    float dx = self.x - other.x, dy = self.y - other.y, dz = self.z - other.z;
    float square = dx * dx + dy * dy + dz * dz + 1.0f;
    if (square < reach) {
      float inverse = 1.0f / square, sixth = inverse * inverse * inverse;
      float force = inverse * sixth * (2.0f * sixth - 1.0f);
      fx += dx * force;
      fy += dy * force;
      fz += dz * force;
    }
  }
  forces[i] = make_float4(fx, fy, fz, 0.0f);
}
REGISTER_KERNEL(lennardJones);

__global__ void reducePairs(const int *in, int *blockSums) {
  __shared__ int partial[THREADS];
  unsigned tid = threadIdx.x;
  partial[tid] = in[blockIdx.x * blockDim.x + tid];
  __syncthreads();
  for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
    if (tid % (2 * stride) == 0) partial[tid] += partial[tid + stride];
    __syncthreads();
  }
  if (tid == 0) blockSums[blockIdx.x] = partial[0];
}
REGISTER_KERNEL(reducePairs);
