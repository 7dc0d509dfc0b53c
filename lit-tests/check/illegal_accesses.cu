// --check names the first illegal access, and fails the launch as a GPU would.
// RUN: cuport-cc --check %s -o %t
// RUN: %t legal 2>&1 | FileCheck %s --check-prefix=LEGAL --implicit-check-not=cuport:
// RUN: %t past 2>&1 | FileCheck %s --check-prefixes=PAST,FAILS
// RUN: env CUPORT_FORM=thread %t past 2>&1 | FileCheck %s --check-prefixes=PAST,FAILS
// RUN: %t neighbour 2>&1 | FileCheck %s --check-prefixes=NEIGHBOUR,FAILS
// RUN: %t before 2>&1 | FileCheck %s --check-prefixes=BEFORE,FAILS
// RUN: %t freed 2>&1 | FileCheck %s --check-prefixes=FREED,FAILS
// RUN: %t host 2>&1 | FileCheck %s --check-prefixes=HOST,FAILS
// RUN: %t null 2>&1 | FileCheck %s --check-prefixes=NULL,FAILS
// RUN: %t stored 2>&1 | FileCheck %s --check-prefixes=STORED,FAILS
// RUN: %t symbol 2>&1 | FileCheck %s --check-prefixes=SYMBOL,FAILS
// RUN: %t shared 2>&1 | FileCheck %s --check-prefixes=SHARED,FAILS
// RUN: %t dynamic 2>&1 | FileCheck %s --check-prefixes=DYNAMIC,FAILS
// RUN: %t local 2>&1 | FileCheck %s --check-prefixes=LOCAL,FAILS

// Without --check, a kernel that faults on a CPU is named.
// RUN: cuport-cc %s -o %t.plain
// RUN: not --crash %t.plain null 2>&1 | FileCheck %s --check-prefix=PLAIN
// RUN: not --crash %t.plain hostcrash 2>&1 | FileCheck %s --check-prefix=CRASH --allow-empty
// CRASH-NOT: cuport:
#include <cstdio>
#include <string>

// PLAIN: cuport: kernel fill ({{.*}}illegal_accesses.cu:[[@LINE+2]]) used an illegal address
// PLAIN-NEXT: build with 'cuport-cc --check'
__global__ void fill(int *data, int first, int last) {
  int i = first + blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= last) data[i] = i;
  // PAST: illegal_accesses.cu:[[@LINE-1]]:{{[0-9]+}}: write of 4 bytes is illegal
  // PAST-NEXT: in kernel fill, thread (36,0,0) of block (1,0,0)
  // PAST-NEXT: is just past the end of the allocation of 400 bytes at 0x
  // NEIGHBOUR: bytes {{past the end|before the start}} of the allocation of 400 bytes
  // BEFORE: is 4 bytes before the start of the allocation of 400 bytes
  // FREED: belongs to the allocation of 400 bytes at 0x{{.*}}, which was freed
  // HOST: is in no allocation: it is a host pointer
  // NULL: comes from a null pointer
}

struct View {
  int *data;
};
__device__ int table[4];

__global__ void gather(View *view, int stored, int symbol, int shared, int dynamic, int local) {
  __shared__ int tile[32];
  extern __shared__ int spare[];
  int own[3] = {100, 200, 300};
  tile[threadIdx.x] = spare[threadIdx.x] = threadIdx.x;
  __syncthreads();
  int sum = table[symbol];
  // SYMBOL: illegal_accesses.cu:[[@LINE-1]]:{{[0-9]+}}: read of 4 bytes
  // SYMBOL: is 4 bytes past the end of the device variable of 16 bytes
  sum += tile[threadIdx.x + shared];
  // SHARED: thread (31,0,0)
  // SHARED-NEXT: just past the end of shared variable 'tile', which has 128 bytes
  for (int *p = spare + 30; p < spare + 32 + dynamic; ++p) sum += *p;
  // DYNAMIC: just past the end of dynamic shared memory, which has 128 bytes
  sum += own[local];
  // LOCAL: 4 bytes before the start of local variable 'own', which has 12 bytes
  __syncthreads();
  atomicAdd(&view->data[stored], sum);
  // STORED: illegal_accesses.cu:[[@LINE-1]]:{{[0-9]+}}: atomic update of 4 bytes
  // STORED: is 8 bytes past the end of the allocation of 400 bytes
}

int main(int, char **arguments) {
  const std::string mode = arguments[1];
  int *data, *other, onHost[100];
  cudaMalloc(&data, 400);
  if (mode == "freed") cudaFree(data);
  cudaMalloc(&other, 400);
  if (mode == "host") data = onHost;
  if (mode == "null") data = nullptr;
  if (mode == "neighbour") fill<<<1, 1>>>(data, other - data, other - data);
  fill<<<2, 64>>>(data, mode == "before" ? -1 : 0, mode == "past" ? 100 : 99);
  // A pointer may lie outside its array, if the accesses do not.
  fill<<<2, 64>>>(other - 1, 1, 100);
  cudaError_t result = cudaDeviceSynchronize();
  if (mode == "hostcrash") *static_cast<volatile int *>(nullptr) = 1;

  View *view;
  cudaMalloc(&view, sizeof *view);
  cudaMemcpy(view, &data, sizeof data, cudaMemcpyHostToDevice);
  if (result == cudaSuccess) {
    gather<<<1, 32, 128>>>(view, mode == "stored" ? 102 : 99, mode == "symbol" ? 5 : 3,
                           mode == "shared", mode == "dynamic", mode == "local" ? -1 : 2);
    result = cudaMemcpy(onHost, data, 400, cudaMemcpyDeviceToHost);
  }
  std::printf("%s %d\n", cudaGetErrorName(result), result == cudaSuccess ? onHost[99] : 0);
  // 99 + (0 + ... + 31) + 32 * (30 + 31 + 300)
  // LEGAL: cudaSuccess 12147
  // FAILS: cudaErrorIllegalAddress
}
