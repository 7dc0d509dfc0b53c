// RUN: cuport-translate --report --block 32,8 --arg n=4096 %s | FileCheck %s
// RUN: cuport-translate --report --block 32,8 --arg n=4096 --kernel rows %s -o %t.json
// RUN: python3 -m json.tool --compact %t.json | FileCheck %s --check-prefix=JSON

// CHECK-LABEL: kernel rows, block 32x8x1 (assumed: grid)
// CHECK-NEXT: findings.cu:[[#@LINE+8]]:{{.*}} load from matrix, 4096x a warp: 32 sectors a request where 4 would do; scalar on CPUs
// CHECK-NEXT: transpose matrix
// CHECK-NEXT: 0% {{.*}} load from x, 4096x a warp: 1 sector a request{{$}}
// CHECK-NEXT: 0% {{.*}} store to y, 1x a warp: 4 sectors a request{{$}}
// JSON: {"array":"matrix",{{.*}}"least":4,"line":[[#@LINE+4]],"operation":"load","runs":4096,"scalarOnCpus":true,"sectors":32,
__global__ void rows(const float *matrix, const float *x, float *y, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int j = 0; j < n; ++j) sum += matrix[row * n + j] * x[j];
  y[row] = sum;
}

// CHECK-LABEL: kernel banks
// CHECK-NEXT: [[#@LINE+6]]:{{.*}} load from tile, 1x a warp: 32 bank ways where 1 would do
// CHECK-NEXT: pad the rows of tile
__global__ void banks(float *out) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

// CHECK-LABEL: kernel columns
// CHECK-NEXT: store to out, 1x a warp: 32 sectors
// CHECK-NEXT: let threadIdx.x, not threadIdx.y, walk along a row of out
__global__ void columns(float *out, int n) { out[threadIdx.x * n + threadIdx.y] = 0; }

// CHECK-LABEL: kernel fields
// CHECK-NEXT: store to points, 1x a warp: 12 sectors a request where 4 would do
// CHECK-NEXT: structure of arrays
__global__ void fields(float3 *points) { points[threadIdx.x].y = 0; }

// CHECK-LABEL: kernel gather
// CHECK-NEXT: load from table, 1x a warp: sectors a request unknown
__global__ void gather(const int *index, const float *table, float *out) {
  out[threadIdx.x] = table[index[threadIdx.x]];
}

// CHECK-LABEL: kernel branches
// CHECK-DAG: [[#@LINE+4]]:{{.*}} branch, 1x a warp: diverges in 100% of its runs
// CHECK-DAG: [[#@LINE+4]]:{{.*}} branch, 1x a warp: divergence unknown
// CHECK-NOT: branch,
__global__ void branches(float *data) {
  if (threadIdx.x % 2) data[threadIdx.x] = 1;
  if (data[threadIdx.x + 64] > 0) data[threadIdx.x] = 2;
  if (threadIdx.y == 1) data[threadIdx.x] = 3;
}
