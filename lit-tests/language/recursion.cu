#include "Inputs/show.h"

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ unsigned countDown(unsigned n, unsigned sum) { return n ? countDown(n - 1, sum * 3 + n) : sum; }

__device__ float ping(int n, double scale);
__device__ __noinline__ long long pong(int n, char *trail) {
  if (n <= 0) return 1;
  trail[n % 4] += n;
  return (long long)ping(n - 1, 0.5 * n) + trail[0];
}
__device__ float ping(int n, double scale) {
  char trail[4] = {1, 2, 3, 4};
  return n <= 0 ? 2 : pong(n - 1, trail) * scale + trail[n % 4] + fibonacci(n % 5);
}

struct Ray {
  float3 colour;
  int depth;
  short history[5];
};
__device__ Ray bounce(Ray ray) {
  if (ray.depth == 0) return ray;
  ray.history[ray.depth % 5] += ray.depth;
  ray.depth--;
  const Ray left = bounce(ray);
  ray.colour.x += 1;
  Ray right = ray.depth % 3 ? left : bounce(ray);
  right.colour.y += left.colour.x + ray.history[1];
  return right;
}

__device__ void quicksort(int *data, int low, int high) {
  if (low >= high) return;
  int split = low;
  for (int i = low; i <= high; i++)
    if (data[i] <= data[high]) {
      const int moved = data[i];
      data[i] = data[split], data[split++] = moved;
    }
  quicksort(data, low, split - 2);
  quicksort(data, split, high);
}

struct Link {
  const Link *outer;
  int column;
};
__device__ int queens(int size, int row, const Link *placed) {
  if (row == size) return 1;
  int count = 0;
  for (int column = 0; column < size; column++) {
    int distance = 1;
    const Link *other = placed;
    for (; other && other->column != column && abs(other->column - column) != distance; distance++)
      other = other->outer;
    const Link own{placed, column};
    if (!other) count += queens(size, row + 1, &own);
  }
  return count;
}

__device__ int reduce(int *tile, int width) {
  if (width == 1) return tile[0];
  if (threadIdx.x < width / 2) tile[threadIdx.x] += tile[threadIdx.x + width / 2];
  __syncthreads();
  return reduce(tile, width / 2) * 3 ^ width;
}

__global__ void simple(int *out) {
  out[threadIdx.x] = fibonacci(threadIdx.x % 13) + fibonacci(3) + countDown(threadIdx.x * 500, 0);
}
__global__ void mutual(float *out) {
  char trail[4] = {};
  out[threadIdx.x] = ping(threadIdx.x % 7, 2) + pong(threadIdx.x % 5, trail);
}
__global__ void byValue(float *out) {
  const Ray ray = bounce({{1, 2, 3}, int(threadIdx.x % 7), {}});
  out[threadIdx.x] = ray.colour.x + ray.colour.y + ray.history[2];
}
__global__ void inThreeSpaces(int *out) {
  __shared__ int tile[40 * 8];
  int own[8];
  const int t = threadIdx.x;
  int *data = t % 3 == 0 ? own : t % 3 == 1 ? tile + 8 * t : out + 8 * t;
  for (int i = 0; i < 8; i++) data[i] = (t + 3) * (i + 5) * 37 % 23;
  quicksort(data, 0, 7);
  for (int i = 0; i < 8; i++) out[8 * t + i] = data[i];
}
__global__ void linkedFrames(int *out) { out[threadIdx.x] = queens(threadIdx.x % 7, 0, nullptr); }
__global__ void withBarriers(int *out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x * threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = reduce(tile, blockDim.x);
}

int main() {
  cudaDeviceSetLimit(cudaLimitStackSize, 4096);
  SHOW(int, 40, simple<<<1, 40>>>(out));
  SHOW(float, 40, mutual<<<1, 40>>>(out));
  SHOW(float, 40, byValue<<<1, 40>>>(out));
  SHOW(int, 320, inThreeSpaces<<<1, 40>>>(out));
  SHOW(int, 40, linkedFrames<<<1, 40>>>(out));
  SHOW(int, 64, withBarriers<<<1, 64>>>(out));
}
