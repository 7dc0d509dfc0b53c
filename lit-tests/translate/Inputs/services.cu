#include <cooperative_groups.h>

struct Affine {
  float scale;
  char pad;
  double offset;
};

__constant__ int weights[3] = {2, 3, 5};
__device__ int total;

// Its name and its parameters' are ones that the launcher would like for itself.
__global__ void program(int *launch, Affine bound, short status, bool done) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = weights[threadIdx.x % 3] * status;
  __syncthreads();
  const int value = staged[blockDim.x - 1 - threadIdx.x] * bound.scale + bound.offset + done;
  launch[(blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x] = value;
  atomicAdd(&total, value);
}

__global__ void speak(int value) {
  char *word = (char *)malloc(3);
  word[0] = 'o', word[1] = 'k', word[2] = 0;
  printf("%s|%-6s|%*d|%llx|%.2f|%c|100%%\n", word, "text", 4, value, 1ULL << 40, 0.125f * value, 'z');
  free(word);
  assert(value > 0);
}

__global__ void shift(int *values) {
  const int mine = values[(blockIdx.x + 1) % gridDim.x];
  cooperative_groups::this_grid().sync();
  values[blockIdx.x] = mine;
}
