// Pointers whose space is known only at run time, and pointers kept in memory.
#include "Inputs/show.h"

#include <cstdint>

__constant__ int constants[8] = {1, 2, 3, 4, 5, 6, 7, 8};
__device__ int globals[8] = {10, 20, 30, 40, 50, 60, 70, 80};
__device__ const int *starts[] = {globals + 2, constants + 1, nullptr};
__device__ const char *words[] = {"zero", "one", "three"};

struct Span {
  const int *begin, *end;
};
__device__ __noinline__ int sum(Span span) {
  int total = 0;
  for (const int *each = span.begin; each < span.end; ++each) total += *each;
  return total * 10 + (span.end - span.begin);
}

__global__ void everySpace(int *out) {
  __shared__ int tile[8];
  extern __shared__ int dynamic[];
  const int t = threadIdx.x;
  int own[8];
  for (int i = 0; i < 8; i++) own[i] = t * i;
  if (t < 8) tile[t] = 100 * t, dynamic[t] = 1000 * t;
  __syncthreads();
  const int *choices[] = {own, tile, dynamic, constants, globals, starts[t % 3]};
  const int *chosen = choices[t % 6];
  out[t] = chosen ? sum({chosen + 1, chosen + 2 + t % 4}) : -1;
  if (chosen)
    out[t] = out[t] * 16 + __isShared(chosen) + 2 * __isLocal(chosen) + 4 * __isGlobal(chosen) +
             8 * __isConstant(chosen);
  out[t] += (chosen == tile) + (chosen != own) + words[t % 3][2];
}

__global__ void swappedBuffers(int *out) {
  __shared__ int first[64], second[64];
  const int t = threadIdx.x;
  int *from = first, *to = blockDim.x > 50 ? out + 64 : second;
  first[t] = t;
  for (int step = 1; step < 64; step *= 2) {
    __syncthreads();
    to[t] = from[t] + (t >= step ? from[t - step] : 0);
    int *old = from;
    from = to, to = old;
  }
  __syncthreads();
  out[t] = from[t];
}

struct Node {
  Node *next;
  int value;
};
__global__ void listThroughSpaces(int *out, Node *pool, int **published) {
  __shared__ Node nodes[40];
  const int t = threadIdx.x;
  pool[t] = {t % 2 ? &nodes[t - 1] : nullptr, t};
  nodes[t] = {&pool[t / 2 * 2], 100 * t};
  published[t] = &nodes[t].value;
  __syncthreads();
  Node head{t % 3 ? &pool[t] : &nodes[t], 7};
  for (Node *node = &head; node; node = node->next) out[t] = out[t] * 3 + node->value;
  __syncthreads();
  atomicAdd(t % 2 ? published[39 - t] : &pool[0].value, t);
  __syncthreads();
  out[t] += nodes[t].value + pool[0].value;
}

__global__ void throughIntegers(int *out) {
  extern __shared__ char bytes[];
  const int t = threadIdx.x;
  double *reals = (double *)(((uintptr_t)(bytes + 3) + 15) & ~uintptr_t(15));
  short *shorts = (short *)&reals[blockDim.x];
  reals[t] = t * 1.5, shorts[t] = -t;
  int own[2] = {5, 6};
  uintptr_t hidden = (uintptr_t)(t % 2 ? own : out + 40) ^ 0x55;
  __syncthreads();
  const short *neighbour = (short *)__shfl_xor_sync(~0u, (unsigned long long)&shorts[t], 1);
  out[t] = reals[31 - t] * 2 + *neighbour * 100 + ((int *)(hidden ^ 0x55))[1] * 10000 +
           ((uintptr_t)reals % 16) + ((char *)shorts - (char *)reals);
}

struct Parameters {
  int table[4];
  const int *elsewhere;
};
__global__ void intoParameter(int *out, const __grid_constant__ Parameters given, int scalar) {
  const int *from = threadIdx.x % 3 == 0 ? given.table : threadIdx.x % 3 == 1 ? given.elsewhere : &scalar;
  const int &larger = *from > constants[3] ? *from : constants[3];
  out[threadIdx.x] = larger + *from;
}

__device__ int nextTicket() {
  static int ticket = 5;
  return atomicAdd(&ticket, 1);
}
template <class T> __device__ T *scratch() {
  __shared__ T storage[40];
  return storage;
}
__global__ void staticLocals(int *out) {
  static const short primes[] = {2, 3, 5, 7, 11};
  const int t = threadIdx.x;
  scratch<int>()[t] = primes[t % 5], scratch<char>()[t] = t;
  __syncthreads();
  out[t] = scratch<int>()[39 - t] * scratch<char>()[t / 2];
  atomicAdd(out + 40, nextTicket());
}

int main() {
  SHOW(int, 40, everySpace<<<1, 40, 32>>>(out));
  SHOW(int, 128, swappedBuffers<<<1, 64>>>(out));
  SHOW(int, 128, swappedBuffers<<<1, 40>>>(out));
  SHOW(int, 40, listThroughSpaces<<<1, 40>>>(out, zeroed<Node>(40), zeroed<int *>(40)));
  SHOW(int, 42, throughIntegers<<<1, 32, 400>>>(out));
  SHOW(int, 40, intoParameter<<<1, 40>>>(out, {{9, 8, 7, 6}, zeroed<int>(1)}, 3));
  SHOW(int, 41, staticLocals<<<1, 40>>>(out));
}
