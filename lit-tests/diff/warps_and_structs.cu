// Causes are found in the block form too, and a run in double precision lays structs out anew.
// RUN: cuport-cc %s -o %t.fused
// RUN: cuport-cc -fmad=false %s -o %t.apart
// RUN: cuport-diff record -o %t.trace -- %t.apart
// RUN: cuport-diff run %t.trace -- %t.fused 2>&1 | FileCheck %s --implicit-check-not=error:
#include <vector>

struct Line {
  int unused;
  float slope, offset;
};

struct Point {
  float x;
  int id;
  float y;
};

__global__ void sumWarps(const float *values, float *sums, Line line) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float value = values[i] * line.slope + line.offset;
  // CHECK-DAG: Why sumWarps differs in launch 0: multiply-add fusion, at {{.*}}.cu:[[@LINE-1]]
  // CHECK-DAG: Which side is closer to the truth is not known
  for (int distance = 16; distance; distance /= 2) value += __shfl_down_sync(~0u, value, distance);
  if (threadIdx.x % 32 == 0) sums[i / 32] = value;
}

__global__ void place(const float *values, Point *points, Line line) {
  extern __shared__ float tile[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = values[i];
  __syncthreads();
  points[i].id = i;
  points[i].x = expf(values[i]);
  points[i].y = tile[threadIdx.x ^ 1] * line.slope + line.offset;
  // CHECK-DAG: place: points.y (f32)
  // CHECK-DAG: Why place differs in launch 1: multiply-add fusion, at {{.*}}.cu:[[@LINE-2]]
  // CHECK-DAG: Against the port run in double precision, {{.*}} the port is closer.
}

int main() {
  constexpr int kCount = 4096;
  std::vector<float> host(kCount);
  unsigned state = 1;
  for (float &value : host) value = (state = state * 1664525 + 1013904223) * 0x1p-32f;
  float *values, *sums;
  Point *points;
  cudaMalloc(&values, kCount * sizeof(float));
  cudaMalloc(&sums, kCount / 32 * sizeof(float));
  cudaMalloc(&points, kCount * sizeof(Point));
  cudaMemcpy(values, host.data(), kCount * sizeof(float), cudaMemcpyHostToDevice);
  sumWarps<<<kCount / 128, 128>>>(values, sums, {0, 0.37f, 0.11f});
  place<<<kCount / 128, 128, 128 * sizeof(float)>>>(values, points, {0, 0.37f, 0.11f});
  return cudaDeviceSynchronize();
}
