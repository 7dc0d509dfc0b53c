// The OpenCL twins of discrete.cu.

#define THREADS 256
#define LENGTH 128

// Each block packs its positive values to the front of its segment, and fills the rest with zeros.
__kernel void compact(__global const int *in, __global int *out) {
  __local int warpCounts[THREADS / 32];
  __local unsigned votes[THREADS], ballots[THREADS / 32];
  int tid = get_local_id(0), base = get_group_id(0) * THREADS;
  int value = in[base + tid];
  // OpenCL 1.2 has no ballot: one lane of each warp gathers the votes.
  votes[tid] = value > 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (tid % 32 == 0) {
    unsigned ballot = 0;
    for (int lane = 0; lane < 32; ++lane) ballot |= votes[tid + lane] << lane;
    ballots[tid / 32] = ballot;
    warpCounts[tid / 32] = popcount(ballot);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  unsigned kept = ballots[tid / 32];
  int place = popcount(kept & ((1u << tid % 32) - 1)), total = 0;
  for (int warp = 0; warp < THREADS / 32; ++warp) {
    if (warp < tid / 32) place += warpCounts[warp];
    total += warpCounts[warp];
  }
  if (value > 0) out[base + place] = value;
  if (tid >= total) out[base + tid] = 0;
}

// One pair of strings to a block, whose threads sweep the table's diagonals.
__kernel void editDistance(__global const unsigned char *first, __global const unsigned char *second, __global int *out) {
  __local int diagonals[3][LENGTH + 1];
  __local unsigned char other[LENGTH];
  int row = get_local_id(0) + 1;
  unsigned char mine = first[get_group_id(0) * LENGTH + row - 1];
  other[row - 1] = second[get_group_id(0) * LENGTH + row - 1];
  if (row == 1) diagonals[0][0] = 0;
  for (int d = 1; d <= 2 * LENGTH; ++d) {
    __local int *now = diagonals[d % 3], *last = diagonals[(d + 2) % 3], *older = diagonals[(d + 1) % 3];
    int column = d - row;
    if (row == 1) now[0] = d;
    if (column == 0) now[row] = d;
    if (column > 0 && column <= LENGTH)
      now[row] = min(min(last[row], last[row - 1]) + 1, older[row - 1] + (mine != other[column - 1]));
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row == LENGTH) out[get_group_id(0)] = diagonals[2 * LENGTH % 3][LENGTH];
}

void quarterRound(unsigned *x, int a, int b, int c, int d) {
  const int turns[4] = {16, 12, 8, 7};
  for (int i = 0; i < 4; i += 2) {
    x[a] += x[b];
    x[d] = (x[d] ^ x[a]) << turns[i] | (x[d] ^ x[a]) >> (32 - turns[i]);
    x[c] += x[d];
    x[b] = (x[b] ^ x[c]) << turns[i + 1] | (x[b] ^ x[c]) >> (32 - turns[i + 1]);
  }
}

// Each thread writes one 64-byte block of ChaCha20's key stream.
__kernel void chacha(__global const unsigned *state, __global unsigned *out, int blocks) {
  int block = get_global_id(0);
  if (block >= blocks) return;
  unsigned start[16], x[16];
  for (int i = 0; i < 16; ++i) x[i] = start[i] = i == 12 ? block : state[i];
  for (int pass = 0; pass < 10; ++pass) {
    for (int i = 0; i < 4; ++i) quarterRound(x, i, 4 + i, 8 + i, 12 + i);
    for (int i = 0; i < 4; ++i) quarterRound(x, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
  }
  for (int i = 0; i < 16; ++i) out[block * 16 + i] = x[i] + start[i];
}

// One round of Bellman and Ford's shortest paths, with a thread for each edge.
__kernel void relaxEdges(__global const int *from, __global const int *to, __global const int *lengths, __global const int *distances,
                           __global int *shorter, int edges) {
  int edge = get_global_id(0);
  if (edge >= edges) return;
  int through = distances[from[edge]] + lengths[edge];
  if (through < distances[to[edge]]) atomic_min(&shorter[to[edge]], through);
}

__kernel void countMatches(__global const unsigned char *text, __global const unsigned char *pattern, __global int *count,
                             int n, int length) {
  for (int start = get_global_id(0); start + length <= n;
       start += get_global_size(0)) {
    int matched = 0;
    while (matched < length && text[start + matched] == pattern[matched]) ++matched;
    if (matched == length) atomic_add(count, 1);
  }
}
