// Products that meet their sums across a call, a local array or the rounds of a loop.
#include "Inputs/show.h"

__device__ float in(int i) { return __uint_as_float(0x3f800000 | ((threadIdx.x * 64 + i) * 2654435761u >> 9)); }
__device__ __noinline__ float prod(float a, float b) { return a * b; }
__device__ __noinline__ float sum(float a, float b) { return a + b; }
__device__ __noinline__ float both(float a, float b, float c) { return (a * b + c) * a; }
__device__ __noinline__ float2 pair(float a, float b) { return make_float2(a * b, a * a); }
__device__ __noinline__ void into(float *o, float a, float b) { *o = a * b; }
__device__ float inner(float a, float b) { return a * b; }
__device__ __noinline__ float outer(float a, float b, float c) { return inner(a, b) - c; }

#define KERNEL(name, ...)                                                                          \
  __global__ void name(float *out) {                                                               \
    float r;                                                                                       \
    __VA_ARGS__;                                                                                   \
    out[threadIdx.x] = r;                                                                          \
  }
KERNEL(result, r = prod(in(0), in(1)) + in(2))
KERNEL(argument, r = sum(in(0) * in(1), in(2)))
KERNEL(twice, r = both(in(3), in(4), both(in(0), in(1), in(2))) + in(5))
KERNEL(structs, float2 p = pair(in(0), in(1)); r = (p.x + in(2)) + p.y)
KERNEL(pointer, float p; into(&p, in(0), in(1)); r = p + in(2))
KERNEL(nested, r = outer(in(0), in(1), in(2)))
KERNEL(array, float t[4];
  for (int i = 0; i < 4; i++) t[i] = in(i) * in(i + 9); r = in(20);
  for (int i = 0; i < 4; i++) r += t[i])
KERNEL(array0, float t[8];
  for (int i = 0; i < 8; i++) t[i] = in(i) * in(i + 9); r = 0;
  for (int i = 0; i < 8; i++) r += t[i])
KERNEL(arrayFixed, float t[3];
  for (int i = 0; i < 3; i++) t[i] = in(i) * in(i + 9); r = t[0] + t[1] - t[2])
KERNEL(array2d, float t[3][3];
  for (int i = 0; i < 3; i++) for (int j = 0; j < 3; j++) t[i][j] = in(i) * in(j + 9); r = 1;
  for (int i = 0; i < 3; i++) for (int j = 0; j < 3; j++) r = r - t[j][i])
KERNEL(arrayLarge, float t[32];
  for (int i = 0; i < 32; i++) t[i] = in(i) * in(i + 9); r = in(50);
  for (int i = 0; i < 32; i++) r += t[i])
KERNEL(scaled, float t[4];
  for (int i = 0; i < 4; i++) t[i] = in(i);
  for (int i = 0; i < 4; i++) t[i] *= in(9);
  for (int i = 0; i < 4; i++) t[i] += in(i + 12); r = __fmul_rn(__fmul_rn(t[0], t[1]), __fmul_rn(t[2], t[3])))
KERNEL(carried, float p = in(0); r = in(1);
  for (int i = 0; i < 4; i++) { r += p; p = in(i + 2) * in(i + 9); })
KERNEL(carriedOut, float p = in(0); r = in(1);
  for (int i = 0; i < 6; i++) { r += p; p = in(i + 2) * in(i + 9); } r += p)
KERNEL(powers, float p = 1; r = 0;
  for (int i = 0; i < 6; i++) { r += p; p *= in(1); })
KERNEL(damped, r = in(0);
  for (int i = 0; i < 5; i++) r = (r + in(i + 1)) * in(9))
KERNEL(last, float p = 0;
  for (int i = 0; i < 4; i++) p = __fadd_rn(p, in(i)) * in(i + 9); r = p + in(20))

int main() {
  SHOW(float, 64, result<<<1, 64>>>(out));
  SHOW(float, 64, argument<<<1, 64>>>(out));
  SHOW(float, 64, twice<<<1, 64>>>(out));
  SHOW(float, 64, structs<<<1, 64>>>(out));
  SHOW(float, 64, pointer<<<1, 64>>>(out));
  SHOW(float, 64, nested<<<1, 64>>>(out));
  SHOW(float, 64, array<<<1, 64>>>(out));
  SHOW(float, 64, array0<<<1, 64>>>(out));
  SHOW(float, 64, arrayFixed<<<1, 64>>>(out));
  SHOW(float, 64, array2d<<<1, 64>>>(out));
  SHOW(float, 64, arrayLarge<<<1, 64>>>(out));
  SHOW(float, 64, scaled<<<1, 64>>>(out));
  SHOW(float, 64, carried<<<1, 64>>>(out));
  SHOW(float, 64, carriedOut<<<1, 64>>>(out));
  SHOW(float, 64, powers<<<1, 64>>>(out));
  SHOW(float, 64, damped<<<1, 64>>>(out));
  SHOW(float, 64, last<<<1, 64>>>(out));
}
