// RUN: %S/Inputs/check-opencl %s %t.cl

// CHECK: #define TILE 16
// CHECK-NEXT: #define AREA (TILE * TILE)
// CHECK-NEXT: #define MASK 0xFFFFFFFFu
// CHECK-NEXT: __constant float kScale = 0.5f;
// CHECK-NEXT: enum { Add = 0, Double = 2 };
// CHECK-NEXT: enum { N = 40 };
// CHECK-NOT: ONE
#define TILE 16
#define AREA TILE * TILE
#define MASK 0xffffffffu
#define ONE 1
constexpr float kScale = 0.5f;
enum Mode { Add, Unused, Double };

// CHECK-LABEL: __kernel void tiles(
// CHECK-NEXT: enum { halo = 2 };
// CHECK-NEXT: __local float tile[TILE][TILE + halo];
// CHECK-NEXT: tile[n][bits[0] & 0xf] = AREA;
// CHECK-NEXT: bits[1] = MASK;
// CHECK-NEXT: out[n / TILE] = tile[n][n] * kScale;
// CHECK-NEXT: switch (mode) {
// CHECK-NEXT: case Add:
// CHECK-NEXT: out[n + 16] = FLT_MAX;
// CHECK: case Double:
__global__ void tiles(float *out, unsigned *__restrict__ bits, int n, Mode mode) {
  const int halo = 2;
  __shared__ float tile[TILE][TILE + halo];
  tile[n][bits[0] & 0xf] = AREA;
  bits[1] = MASK;
  out[n / TILE] = tile[n][n] * kScale;
  switch (mode) {
  case Add: out[n + 16] = __FLT_MAX__; break;
  case Double: out[n] *= 2; break;
  default:;
  }
}

// A macro would replace the earlier parameter, and a second meaning has to stay a number.
// CHECK-LABEL: __kernel void earlier(__global int *out, int N) {
// CHECK: out[0] = N;
// CHECK: out[0] = N;
// CHECK-NEXT: out[1] = 32;
__global__ void earlier(int *out, int N) { out[0] = N, out[1] = 0; }
#define N 40
#undef TILE
#define TILE 32
__global__ void later(int *out) {
  out[0] = N;
  out[1] = TILE;
  out[2] = 0;
}

// CHECK: __constant short steps[2][2] = {{[{][{]}}1, -1}, {0, 7}};
// CHECK-LABEL: __kernel void tables(__global int *out, int i) {
// CHECK-NEXT: *out = steps[i][1];
__device__ const short steps[2][2] = {{1, -1}, {0, 7}};
__global__ void tables(int *out, int i) { *out = steps[i][1]; }

// A comment's apostrophe hides no later helper.
// CHECK-LABEL: __kernel void cleared(
// CHECK-NEXT: double sums[2][3] = {{[{][{]}}0.0}};
// CHECK-NEXT: int mask[2][2] = {{[{][{]}}1, 2}, {-1}};
__global__ void cleared(double *out, int i) {
  double sums[2][3] = {};
  int mask[2][2] = {{1, 2}, {-1, 0}};
  sums[i][i] = mask[i][1];
  *out = exp(sums[1][i]);
}
