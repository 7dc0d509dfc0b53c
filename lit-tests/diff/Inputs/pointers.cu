// Pointers in a struct argument, in buffers and in a variable. pointers.trace holds what nvcc's
// build gives on a GPU. With -DNUDGE the host changes an input, and with -DSKIP it drops a launch.
#include <cstdio>

constexpr int kRows = 4, kColumns = 32;

struct Body {
  float position[2];
  int id;
  double mass;
  Body *partner;
};

struct World {
  int count;
  float step;
  Body *bodies;
  float **rows;
};

__constant__ float weights[kRows];
__device__ float *results;

namespace physics {
template <typename Real> __global__ void advance(World world, Real gain) {
  Body &body = world.bodies[threadIdx.x];
  float force = 0;
  for (int row = 0; row < kRows; ++row) force += weights[row] * world.rows[row][threadIdx.x];
  body.position[0] += world.step * force;
  body.position[1] += gain * body.partner->id;
  body.mass *= 1.25;
  results[threadIdx.x] = force;
}
} // namespace physics

extern "C" __global__ void relink(Body *bodies, float *tail) {
  bodies[threadIdx.x].partner = &bodies[(threadIdx.x * 5 + 1) % kColumns];
  if (threadIdx.x < 8) tail[threadIdx.x] = tail[threadIdx.x] * 1.1f + bodies[threadIdx.x].position[0];
  if (threadIdx.x == 0) printf("relinked\n");
}

int main() {
  World world = {kColumns, 0.1f};
  float *rows[kRows], *output, values[kColumns];
  for (int row = 0; row < kRows; ++row) {
    for (int i = 0; i < kColumns; ++i) values[i] = 1.0f / static_cast<float>(1 + row + i);
#ifdef NUDGE
    if (row == 2) values[7] *= 1.01f;
#endif
    cudaMalloc(&rows[row], sizeof values);
    cudaMemcpy(rows[row], values, sizeof values, cudaMemcpyHostToDevice);
  }
  cudaMalloc(&world.rows, sizeof rows);
  cudaMemcpy(world.rows, rows, sizeof rows, cudaMemcpyHostToDevice);
  static Body bodies[kColumns];
  cudaMalloc(&world.bodies, sizeof bodies);
  for (int i = 0; i < kColumns; ++i) bodies[i] = {{0.5f, 1.5f}, i, 2.0 + i, &world.bodies[i ^ 1]};
  cudaMemcpy(world.bodies, bodies, sizeof bodies, cudaMemcpyHostToDevice);
  cudaMalloc(&output, sizeof values);
  cudaMemset(output, 0, sizeof values);
  cudaMemcpyToSymbol(results, &output, sizeof output);
  const float hostWeights[kRows] = {0.3f, 0.7f, 1.1f, 1.3f};
  cudaMemcpyToSymbol(weights, hostWeights, sizeof hostWeights);

  for (int round = 0; round < 3; ++round) {
    physics::advance<<<1, kColumns>>>(world, 0.37f);
#ifdef SKIP
    if (round == 1) continue;
#endif
    relink<<<1, kColumns>>>(world.bodies, rows[1] + 24);
  }
  return cudaDeviceSynchronize();
}
