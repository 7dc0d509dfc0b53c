// Data that the block form moves or lays out in its own way, against the same code on the host.
// RUN: cuport-cc %s -o %t && env CUPORT_FORM=block %t | FileCheck %s
#include "Inputs/arrays.h"

#include <vector>

constexpr int kThreads = 96, kRow = 7, kKept = 12, kRounds = 9;

// Each thread has a row, and reads on into the rows beside it.
__global__ void ownRows(const unsigned *in, unsigned *out, int reach) {
  __shared__ unsigned rows[kThreads + 4][kRow];
  for (int k = 0; k < kRow; k++) rows[threadIdx.x + 2][k] = in[k * kThreads + threadIdx.x];
  if (threadIdx.x < 2 * kRow) (&rows[0][0])[threadIdx.x] = (&rows[kThreads + 2][0])[threadIdx.x] = 0;
  __syncthreads();
  unsigned sum = 0;
  for (int k = -reach; k < reach; k++) sum = sum * 5 + (&rows[threadIdx.x + 2][0])[k];
  out[threadIdx.x] = sum;
}

__host__ __device__ void advance(float (&kept)[kKept], float next, int thread, int round) {
  if ((thread + round) % 5 == 0) {
    const float first = kept[0];
    kept[0] = kept[1], kept[1] = first;
    return;
  }
#pragma unroll
  for (int k = 0; k < kKept; k++) kept[k] += k + 1 < kKept ? kept[k + 1] : next;
  for (int k = 0; k < thread % 3; k++) kept[3] += kept[2];
}

__global__ void keepMany(float *out, int rounds) {
  __shared__ float firsts[kThreads];
  float kept[kKept];
#pragma unroll
  for (int k = 0; k < kKept; k++) kept[k] = (threadIdx.x + k) % 4;
  for (int round = 0; round < rounds; round++) {
    firsts[threadIdx.x] = kept[0];
    __syncthreads();
    advance(kept, firsts[(threadIdx.x + 1) % kThreads], threadIdx.x, round);
    __syncthreads();
  }
#pragma unroll
  for (int k = 0; k < kKept; k++) out[threadIdx.x * kKept + k] = kept[k];
}

__host__ __device__ unsigned pick(const uchar3 *pixels, const short *shorts, const char *bytes, unsigned at) {
  const uchar3 pixel = pixels[at];
  return pixel.x + pixel.y * 3 + pixel.z * 1000 + shorts[at] * 7 + bytes[at];
}

__global__ void pickNarrow(const uchar3 *pixels, const short *shorts, const char *bytes,
                           const unsigned *places, unsigned *out) {
  if (threadIdx.x != 40) out[threadIdx.x] = pick(pixels, shorts, bytes, places[threadIdx.x] % 50);
}

template <int length> struct Run {
  unsigned numbers[length];
};

template <int length> __global__ void fill(Run<length> *out, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
#pragma unroll
  for (int k = 0; k < length; k++) out[i].numbers[k] = (i * length + k) * 3;
}

// Enough for the end to bypass the cache.
template <int length> void checkLarge() {
  constexpr unsigned kCount = (9 << 18) / length + 5, kEnd = kCount * length;
  unsigned *large = zeros<unsigned>(kEnd + 1);
  fill<<<kCount / 256 + 1, 256>>>(reinterpret_cast<Run<length> *>(large), kCount);
  compare("large", large, kEnd + 1, [](unsigned i) { return i < kEnd ? i * 3 : 0; });
}

int main() {
  unsigned *in = arrayOf<unsigned>(kThreads * kRow, mixed), *out = zeros<unsigned>(kThreads);
  ownRows<<<1, kThreads>>>(in, out, 10);
  // CHECK: rows: 0 wrong
  compare("rows", out, kThreads, [&](int thread) {
    unsigned sum = 0;
    for (int at = thread * kRow - 10; at < thread * kRow + 10; at++)
      sum = sum * 5 + (at >= 0 && at < kThreads * kRow ? in[at % kRow * kThreads + at / kRow] : 0);
    return sum;
  });

  float kept[kThreads][kKept], firsts[kThreads], *results = zeros<float>(kThreads * kKept);
  for (int i = 0; i < kThreads * kKept; i++) kept[i / kKept][i % kKept] = (i / kKept + i % kKept) % 4;
  for (int round = 0; round < kRounds; round++) {
    for (int i = 0; i < kThreads; i++) firsts[i] = kept[i][0];
    for (int i = 0; i < kThreads; i++) advance(kept[i], firsts[(i + 1) % kThreads], i, round);
  }
  keepMany<<<1, kThreads>>>(results, kRounds);
  // CHECK-NEXT: kept: 0 wrong
  compare("kept", results, kThreads * kKept, [&](int i) { return kept[i / kKept][i % kKept]; });

  auto *bytes = reinterpret_cast<const char *>(in);
  auto *pixels = reinterpret_cast<const uchar3 *>(bytes + 1);
  auto *shorts = reinterpret_cast<const short *>(bytes + 2);
  out[40] = pick(pixels, shorts, bytes + 3, in[40] % 50);
  pickNarrow<<<1, kThreads>>>(pixels, shorts, bytes + 3, in, out);
  // CHECK-NEXT: narrow: 0 wrong
  compare("narrow", out, kThreads, [&](int i) { return pick(pixels, shorts, bytes + 3, in[i] % 50); });

  // CHECK-COUNT-3: large: 0 wrong
  checkLarge<1>(), checkLarge<3>(), checkLarge<4>();
}
