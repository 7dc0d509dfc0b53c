// RUN: %S/Inputs/check-opencl %s %t.cl

struct Range {
  int low, high;
  __device__ void widen(int by) {
    low -= by;
    high += by;
  }
};

__constant__ float weights[3][3];

__device__ Range around(int centre) { return {centre - 1, centre + 1}; }
__device__ float weigh(int i, int j) { return weights[i][j]; }
__device__ float square(float x) { return x * x; }
__device__ float norm2(float x, float y) { return x * x + y; }

// CHECK: Range around(int centre) {
// CHECK-NEXT: return (Range){centre - 1, centre + 1};
// CHECK: void Range_widen(__global Range *self, int by) {
// CHECK-NEXT: self->low -= by;
// CHECK-LABEL: __kernel void structs(
// CHECK-NEXT: ranges[n] = around(n);
// CHECK-NEXT: Range_widen(&ranges[n], 2);
// CHECK-NEXT: float4 v = vectors[n];
// CHECK-NEXT: v.x += v.y;
// CHECK-NEXT: vectors[n + 1] = v;
// CHECK-NEXT: vectors[n] = (float4)(v.w, v.z, v.y, v.x);
// CHECK-NEXT: int table[4] = {4, 8, 15};
__global__ void structs(Range *ranges, float4 *vectors, int n) {
  ranges[n] = around(n);
  ranges[n].widen(2);
  float4 v = vectors[n];
  v.x += v.y;
  vectors[n + 1] = v;
  vectors[n] = make_float4(v.w, v.z, v.y, v.x);
  int table[4] = {4, 8, 15, 0};
  ranges[1].low = table[n & 3];
}

// CHECK: float weigh(int i, int j, __global const float (*weights)[3]) {
// CHECK-LABEL: __kernel void constants(
// CHECK-NEXT: // Added: a buffer for each __constant__ variable or table.
// CHECK: out[n] = weigh(n, 1, weights);
__global__ void constants(float *out, int n) { out[n] = weigh(n, 1); }

// CHECK: float square(float x) {
// CHECK: float norm2(float x, float y) {
// CHECK-NEXT: return fma(x, x, y);
// CHECK-LABEL: __kernel void fusion(
// CHECK-NEXT: out[1] = square(a);
// CHECK-NEXT: out[2] = fma(b, b, a);
// CHECK-NEXT: out[3] = norm2(c, b);
__global__ void fusion(float *out, float a, float b, float c) {
  out[1] = square(a);
  out[2] = square(b) + a;
  out[3] = norm2(c, b);
}

__device__ int readThenWrite(float *real, int *bits) {
  *real = 1;
  return *bits;
}

// CHECK: int readThenWrite(__global any_float *real, __global any_int *bits) {
__global__ void punning(float *data, int *out) { *out = readThenWrite(data, (int *)data); }

// CHECK-LABEL: __kernel void filter(
// CHECK-NEXT: float sum = fma(
// CHECK-NEXT: sum = fma(5.0f, in[2], sum);
// CHECK-NEXT: sum = fma(7.0f, in[3], sum);
// CHECK-NEXT: *out = fma(9.0f, in[4], sum);
__global__ void filter(const float *in, float *out) {
  *out = 11 * in[0] + 3 * in[1] + 5 * in[2] + 7 * in[3] + 9 * in[4];
}
