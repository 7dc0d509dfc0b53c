// The OpenCL twins of simulation.cu.

#define THREADS 256

typedef struct {
  float x, y, z, vx, vy, vz, mass;
} Particle;

// The thread's x is the row.
__kernel void blendMatrices(__global const float *a, __global const float *b, __global float *c,
                            int n, float share) {
  int i = get_global_id(0);
  int j = get_global_id(1);
  if (i < n && j < n) c[i * n + j] = share * a[i * n + j] + (1.0f - share) * b[i * n + j];
}

__kernel void laplace3d(__global const float *in, __global float *out, int n) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  int z = get_global_id(2);
  if (x >= n || y >= n || z >= n) return;
  int west = x > 0 ? x - 1 : x, east = x < n - 1 ? x + 1 : x;
  int south = y > 0 ? y - 1 : y, north = y < n - 1 ? y + 1 : y;
  int below = z > 0 ? z - 1 : z, above = z < n - 1 ? z + 1 : z;
  out[(z * n + y) * n + x] = in[(z * n + y) * n + west] + in[(z * n + y) * n + east] +
                             in[(z * n + south) * n + x] + in[(z * n + north) * n + x] +
                             in[(below * n + y) * n + x] + in[(above * n + y) * n + x] -
                             6.0f * in[(z * n + y) * n + x];
}

__kernel void moveParticles(__global Particle *particles, int count, float step) {
  int i = get_global_id(0);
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

__kernel void throwDarts(__global int *hits, int throws) {
  int i = get_global_id(0);
  unsigned long state = i;
  int inside = 0;
  for (int round = 0; round < throws; ++round) {
    state = state * 6364136223846793005UL + 1442695040888963407UL;
    float x = (state >> 53) / 2048.0f, y = (state >> 42 & 2047) / 2048.0f;
    if (x * x + y * y < 1.0f) ++inside;
  }
  hits[i] = inside;
}

// One round of Floyd and Warshall's shortest paths.
__kernel void pathsThrough(__global int *distances, int n, int k) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x >= n || y >= n) return;
  int through = distances[y * n + k] + distances[k * n + x];
  if (through < distances[y * n + x]) distances[y * n + x] = through;
}

// One level of a breadth-first search.
__kernel void visitLevel(__global const int *firstEdge, __global const int *targets,
                         __global int *levels, int nodes, int level) {
  int node = get_global_id(0);
  if (node >= nodes || levels[node] != level) return;
  for (int edge = firstEdge[node]; edge < firstEdge[node + 1]; ++edge)
    if (levels[targets[edge]] < 0) levels[targets[edge]] = level + 1;
}

__kernel void lennardJones(__global const float4 *positions, __global const int *neighbours,
                           __global float4 *forces, int atoms, int each, float reach) {
  int i = get_global_id(0);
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
  forces[i] = (float4)(fx, fy, fz, 0.0f);
}

__kernel void reducePairs(__global const int *in, __global int *blockSums) {
  __local int partial[THREADS];
  unsigned tid = get_local_id(0);
  partial[tid] = in[get_group_id(0) * get_local_size(0) + tid];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (unsigned stride = 1; stride < get_local_size(0); stride *= 2) {
    if (tid % (2 * stride) == 0) partial[tid] += partial[tid + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (tid == 0) blockSums[get_group_id(0)] = partial[0];
}
