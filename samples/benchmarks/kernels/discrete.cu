// Integer work: strings, graphs, ciphers and filters.
#include "../harness/Register.h"

#define THREADS 256
#define LENGTH 128

// Each block packs its positive values to the front of its segment, and fills the rest with zeros.
__global__ void compact(const int *in, int *out) {
  __shared__ int warpCounts[THREADS / 32];
  int tid = threadIdx.x, base = blockIdx.x * THREADS;
  int value = in[base + tid];
  unsigned kept = __ballot_sync(0xffffffff, value > 0);
  if (tid % 32 == 0) warpCounts[tid / 32] = __popc(kept);
  __syncthreads();
  int place = __popc(kept & ((1u << tid % 32) - 1)), total = 0;
  for (int warp = 0; warp < THREADS / 32; ++warp) {
    if (warp < tid / 32) place += warpCounts[warp];
    total += warpCounts[warp];
  }
  if (value > 0) out[base + place] = value;
  if (tid >= total) out[base + tid] = 0;
}
REGISTER_KERNEL(compact);

// One pair of strings to a block, whose threads sweep the table's diagonals.
__global__ void editDistance(const unsigned char *first, const unsigned char *second, int *out) {
  __shared__ int diagonals[3][LENGTH + 1];
  __shared__ unsigned char other[LENGTH];
  int row = threadIdx.x + 1;
  unsigned char mine = first[blockIdx.x * LENGTH + row - 1];
  other[row - 1] = second[blockIdx.x * LENGTH + row - 1];
  if (row == 1) diagonals[0][0] = 0;
  for (int d = 1; d <= 2 * LENGTH; ++d) {
    int *now = diagonals[d % 3], *last = diagonals[(d + 2) % 3], *older = diagonals[(d + 1) % 3];
    int column = d - row;
    if (row == 1) now[0] = d;
    if (column == 0) now[row] = d;
    if (column > 0 && column <= LENGTH)
      now[row] = min(min(last[row], last[row - 1]) + 1, older[row - 1] + (mine != other[column - 1]));
    __syncthreads();
  }
  if (row == LENGTH) out[blockIdx.x] = diagonals[2 * LENGTH % 3][LENGTH];
}
REGISTER_KERNEL(editDistance);

__device__ void quarterRound(unsigned *x, int a, int b, int c, int d) {
  const int turns[4] = {16, 12, 8, 7};
  for (int i = 0; i < 4; i += 2) {
    x[a] += x[b];
    x[d] = (x[d] ^ x[a]) << turns[i] | (x[d] ^ x[a]) >> (32 - turns[i]);
    x[c] += x[d];
    x[b] = (x[b] ^ x[c]) << turns[i + 1] | (x[b] ^ x[c]) >> (32 - turns[i + 1]);
  }
}

// Each thread writes one 64-byte block of ChaCha20's key stream.
__global__ void chacha(const unsigned *state, unsigned *out, int blocks) {
  int block = blockIdx.x * blockDim.x + threadIdx.x;
  if (block >= blocks) return;
  unsigned start[16], x[16];
  for (int i = 0; i < 16; ++i) x[i] = start[i] = i == 12 ? block : state[i];
  for (int pass = 0; pass < 10; ++pass) {
    for (int i = 0; i < 4; ++i) quarterRound(x, i, 4 + i, 8 + i, 12 + i);
    for (int i = 0; i < 4; ++i) quarterRound(x, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
  }
  for (int i = 0; i < 16; ++i) out[block * 16 + i] = x[i] + start[i];
}
REGISTER_KERNEL(chacha);

// One round of Bellman and Ford's shortest paths, with a thread for each edge.
__global__ void relaxEdges(const int *from, const int *to, const int *lengths, const int *distances,
                           int *shorter, int edges) {
  int edge = blockIdx.x * blockDim.x + threadIdx.x;
  if (edge >= edges) return;
  int through = distances[from[edge]] + lengths[edge];
  if (through < distances[to[edge]]) atomicMin(&shorter[to[edge]], through);
}
REGISTER_KERNEL(relaxEdges);

__global__ void countMatches(const unsigned char *text, const unsigned char *pattern, int *count,
                             int n, int length) {
  for (int start = blockIdx.x * blockDim.x + threadIdx.x; start + length <= n;
       start += blockDim.x * gridDim.x) {
    int matched = 0;
    while (matched < length && text[start + matched] == pattern[matched]) ++matched;
    if (matched == length) atomicAdd(count, 1);
  }
}
REGISTER_KERNEL(countMatches);
