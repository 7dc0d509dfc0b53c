// The matrix instructions. The elements are small whole numbers, so that no sum is rounded.
#include "../Inputs/show.h"

__device__ int element(int index) { return (index * 37 + threadIdx.x * 11 + threadIdx.x / 5) % 9 - 4; }

__device__ unsigned halves(int index) {
  unsigned pair;
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(1.f * element(index)), "f"(1.f * element(index + 20)));
  return pair;
}
__device__ unsigned bfloats(int index) {
  return __float_as_uint(element(index)) | __float_as_uint(element(index + 20)) >> 16;
}
__device__ unsigned floats(int index) { return __float_as_uint(element(index)); }
__device__ unsigned bytes(int index) { return (threadIdx.x + index) * 2654435761u; }

#define PRODUCT(name, Sum, constraint, fragment, instruction)                                      \
  __global__ void name(Sum *out) {                                                                 \
    Sum d[4] = {Sum(threadIdx.x), 1, 2, 3};                                                        \
    asm(instruction " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"             \
        : constraint(d[0]), constraint(d[1]), constraint(d[2]), constraint(d[3])                   \
        : "r"(fragment(0)), "r"(fragment(1)), "r"(fragment(2)), "r"(fragment(3)),                  \
          "r"(fragment(4)), "r"(fragment(5)));                                                     \
    for (int i = 0; i < 4; i++) out[4 * threadIdx.x + i] = d[i];                                   \
  }
PRODUCT(ofHalves, float, "+f", halves, "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32")
PRODUCT(ofBfloats, float, "+f", bfloats, "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32")
PRODUCT(ofFloats, float, "+f", floats, "mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32")
PRODUCT(ofBytes, int, "+r", bytes, "mma.sync.aligned.m16n8k32.row.col.s32.u8.s8.s32")
PRODUCT(ofNibbles, int, "+r", bytes, "mma.sync.aligned.m16n8k64.row.col.s32.s4.u4.s32")
PRODUCT(ofBits, int, "+r", bytes, "mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc")

__global__ void ofEightRows(int *out) {
  int d[6] = {int(threadIdx.x), 1, 2147483000, -2147483000, 4, 5};
  asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%6}, {%7}, {%0, %1};"
      "mma.sync.aligned.m8n8k16.row.col.satfinite.s32.s8.u8.s32 {%2, %3}, {%7}, {%6}, {%2, %3};"
      "mma.sync.aligned.m8n8k128.row.col.s32.b1.b1.s32.xor.popc {%4, %5}, {%7}, {%6}, {%4, %5};"
      : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]), "+r"(d[4]), "+r"(d[5])
      : "r"(bytes(0)), "r"(bytes(1)));
  for (int i = 0; i < 6; i++) out[6 * threadIdx.x + i] = d[i];
}

// Doubles are multiplied and added in turn, so these need not be whole.
__global__ void ofDoubles(double2 *out) {
  double2 d = {0.1, 1. * threadIdx.x};
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
      : "+d"(d.x), "+d"(d.y)
      : "d"(element(0) / 7.), "d"(element(1) / 3.));
  out[threadIdx.x] = d;
}

__global__ void intoHalves(uint2 *out) {
  uint2 d;
  asm("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3}, {%4}, {%5, %6};"
      : "=r"(d.x), "=r"(d.y)
      : "r"(halves(0)), "r"(halves(1)), "r"(halves(2)), "r"(halves(3)), "r"(halves(4)));
  out[threadIdx.x] = d;
}

__global__ void load(unsigned *out) {
  __shared__ __align__(16) unsigned short tile[32][16];
  for (int i = 0; i < 16; i++) tile[threadIdx.x][i] = threadIdx.x * 16 + i;
  __syncthreads();
  const unsigned row = __cvta_generic_to_shared(&tile[threadIdx.x ^ 5][threadIdx.x & 8]);
  unsigned d[6];
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(d[0]), "=r"(d[1]), "=r"(d[2]), "=r"(d[3])
               : "r"(row));
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
               : "=r"(d[4]), "=r"(d[5])
               : "r"(row));
  for (int i = 0; i < 6; i++) out[6 * threadIdx.x + i] = d[i];
}

__global__ void storeAndMove(unsigned *out) {
  __shared__ __align__(16) unsigned tile[32][4];
  const unsigned row = __cvta_generic_to_shared(tile[threadIdx.x ^ 5]);
  unsigned moved;
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(moved) : "r"(bytes(0)));
  asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(row),
               "r"(moved), "r"(bytes(1)), "r"(bytes(2)), "r"(bytes(3))
               : "memory");
  __syncthreads();
  asm volatile("stmatrix.sync.aligned.m8n8.x1.trans.shared.b16 [%0], {%1};" ::"r"(row), "r"(bytes(4))
               : "memory");
  __syncthreads();
  for (int i = 0; i < 4; i++) out[4 * threadIdx.x + i] = tile[threadIdx.x][i];
}

int main() {
  SHOW(float, 128, ofHalves<<<1, 32>>>(out));
  SHOW(float, 128, ofBfloats<<<1, 32>>>(out));
  SHOW(float, 128, ofFloats<<<1, 32>>>(out));
  SHOW(int, 128, ofBytes<<<1, 32>>>(out));
  SHOW(int, 128, ofNibbles<<<1, 32>>>(out));
  SHOW(int, 128, ofBits<<<1, 32>>>(out));
  SHOW(int, 192, ofEightRows<<<1, 32>>>(out));
  SHOW(double2, 32, ofDoubles<<<1, 32>>>(out));
  SHOW(uint2, 32, intoHalves<<<1, 32>>>(out));
  SHOW(unsigned, 192, load<<<1, 32>>>(out));
  SHOW(unsigned, 128, storeAndMove<<<1, 32>>>(out));
}
