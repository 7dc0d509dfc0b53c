// Loads, stores, atomics and copies in each state space, and registers that outlive a statement.
#include "../Inputs/show.h"

#include <cstdint>

extern "C" {
__constant__ int table[4] = {10, 20, 30, 40};
}

__device__ unsigned sharedAddress(const void *pointer) {
  unsigned address;
  asm("{ .reg .u64 wide; cvta.to.shared.u64 wide, %1; cvt.u32.u64 %0, wide; }"
      : "=r"(address)
      : "l"(pointer));
  return address;
}

__device__ int loadShared(unsigned address) {
  int value;
  asm volatile("ld.shared.s32 %0, [%1];" : "=r"(value) : "r"(address) : "memory");
  return value;
}

__global__ void globalAccesses(int *out, int *data) {
  const int t = threadIdx.x;
  int a, b, c, d;
  asm volatile("st.global.cs.v4.s32 [%0], {%1, %2, -3, %1};" ::"l"(data + 4 * t), "r"(t * 77), "r"(-t)
               : "memory");
  asm volatile("membar.gl; bar.sync 0;" ::: "memory");
  asm volatile("ld.global.L2::128B.v2.s32 {%0, %1}, [%2 + %3];"
               : "=r"(a), "=r"(b)
               : "l"(data + 4 * (t ^ 1) + 4), "n"(-16)
               : "memory");
  asm volatile("ld.acquire.gpu.s8 %0, [%1 + 2 * 2];" : "=r"(c) : "l"(data + 4 * t) : "memory");
  asm volatile("prefetch.global.L2 [%0];" ::"l"(data));
  asm("ld.const.s32 %0, [table + 8];" : "=r"(d));
  out[t] = a + 3 * b + 5 * c + d;
}

__global__ void sharedAccesses(int *out, int *data) {
  __shared__ __align__(16) int first[128];
  __shared__ int second[32];
  __shared__ unsigned addresses[32];
  extern __shared__ int dynamic[];
  const int t = threadIdx.x;
  for (int i = 0; i < 4; i++) data[4 * t + i] = t * 4 + i + 0x1010000;
  __syncthreads();
  asm volatile("cp.async.ca.shared.global [%0], [%1], 16, %2;" ::"r"(sharedAddress(first + 4 * t)),
               "l"(data + 4 * t), "r"(t % 17));
  asm volatile("cp.async.commit_group; cp.async.wait_group %0;" ::"n"(0) : "memory");
  asm volatile("st.shared.u32 [%0 + 4], %1;" ::"r"(sharedAddress(second) + 4 * t - 4), "r"(2 * t)
               : "memory");
  dynamic[t] = 1000 * t;
  addresses[t] = sharedAddress(t % 3 == 0 ? first + t : t % 3 == 1 ? second + t : dynamic + t);
  __syncthreads();
  const int *generic = (const int *)__cvta_shared_to_generic(__cvta_generic_to_shared(dynamic) + 8);
  out[t] = loadShared(addresses[31 - t]) + first[4 * t + 1] + *generic + __isShared(generic);
}

__global__ void atomics(int *out, int *data) {
  __shared__ unsigned count;
  const int t = threadIdx.x;
  data[t] = count = 0;
  __syncthreads();
  int old;
  unsigned short oldShort;
  asm volatile("red.global.add.f32 [%0], %1;" ::"l"(data), "f"(0.5f * t) : "memory");
  asm volatile("red.relaxed.gpu.global.min.s32 [%0 + 4], %1;" ::"l"(data), "r"(5 - t) : "memory");
  asm volatile("atom.inc.u32 %0, [%1 + 8], 9;" : "=r"(old) : "l"(data) : "memory");
  asm volatile("red.add.noftz.f16x2 [%0 + 12], %1;" ::"l"(data), "r"(0x3C004000) : "memory");
  asm volatile("atom.acq_rel.sys.global.or.b64 _, [%0 + 16], %1;" ::"l"(data), "l"(1ull << 2 * t)
               : "memory");
  asm volatile("atom.global.cas.b16 %0, [%1], 0, %2;"
               : "=h"(oldShort)
               : "l"((short *)(data + 8) + t), "h"(short(t + 1))
               : "memory");
  asm volatile("red.shared.add.u32 [%0], 3;" ::"r"(sharedAddress(&count)) : "memory");
  __syncthreads();
  out[t] = data[t] + count + oldShort;
}

__device__ uint32_t addFirst(uint32_t a, uint32_t b) {
  asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}
__device__ uint32_t addNext(uint32_t a, uint32_t b) {
  asm volatile("addc.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

__global__ void acrossStatements(int *out, int *) {
  const unsigned t = threadIdx.x;
  uint32_t sum = addFirst(0xFFFFFFF0, t);
#pragma unroll
  for (int word = 0; word < 3; word++) sum += addNext(0xFFFFFFFF - (t & word), 0) << word;
  asm volatile("{\n.reg .u32 square; // stays in scope\n");
  asm volatile("mul.lo.u32 square, %0, %0;" ::"r"(t));
  asm volatile("add.u32 %0, %0, /* from above */ square;" : "+r"(sum));
  asm volatile("}");
  asm volatile("{ .reg .pred p; setp.eq.u32 p, %0, 7; @p exit; }" ::"r"(t));
  out[t] = sum;
}

int main() {
  int *data = zeroed<int>(256);
  SHOW(int, 32, globalAccesses<<<1, 32>>>(out, data));
  SHOW(int, 32, sharedAccesses<<<1, 32, 128>>>(out, data));
  SHOW(int, 32, atomics<<<1, 32>>>(out, data));
  SHOW(int, 32, acrossStatements<<<1, 32>>>(out, data));
}
