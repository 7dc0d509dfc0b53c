// switch, goto and loops with several entries or exits.
#include "Inputs/show.h"

__global__ void duffsDevice(int *out) {
  int count = threadIdx.x + 1, rounds = (count + 3) / 4, sum = 0;
  switch (count % 4) {
  case 0:
    do {
      sum = sum * 3 + 1;
    case 3: sum ^= rounds;
    case 2: sum += 7;
    case 1: sum -= count;
    } while (--rounds > 0);
  }
  out[threadIdx.x] = sum;
}

__global__ void stateMachine(unsigned *out) {
  unsigned x = threadIdx.x * 2654435761u, trace = 0, fuel = 30;
  if (x & 64) goto second;
  if (x & 128) goto third;
first:
  trace = trace * 5 + 1, x = x * 3 + 1;
  if (x & 4) goto third;
second:
  trace = trace * 5 + 2, x >>= 1;
  if (--fuel == 0) goto done;
  if (x & 1) goto first;
third:
  for (int i = 0; i < 3; i++) {
    trace += i;
    if ((x >> i & 7) == 5) goto second;
    if (trace % 31 == 0) return;
  }
  if (--fuel) goto first;
done:
  out[threadIdx.x] = trace;
}

struct Guard {
  int &log;
  __device__ ~Guard() { log = log * 3 + 1; }
};
__global__ void destructorsOnTheWayOut(int *out) {
  int &log = out[threadIdx.x];
  for (int i = 0; i < 5; i++) {
    Guard outer{log};
    for (int j = 0; j < 3; j++) {
      Guard inner{log};
      switch ((threadIdx.x + i * j + j) % 11) {
      case 0: continue;
      case 1: log += 2;
      case 2: break;
      default: log ^= 1; break;
      case 7: goto next;
      case 9: return;
      }
      if (log % 7 == 0) break;
    }
    log += 10;
  next:;
  }
}

enum class Colour : char { Red = -1, Green = 5, Blue = 100 };
__global__ void oddSwitches(int *out) {
  const int t = threadIdx.x;
  switch ((long long)(t - 3) << 33) {
  case -(1ll << 33): out[t] = 1; break;
  case 1ll << 35: out[t] = 2; break;
  case 0: out[t] = 3;
  }
  switch (Colour(t * 5 - 1 + t / 20)) {
  case Colour::Red: out[t] += 10; break;
  case Colour::Blue: out[t] += 20; break;
  default: break;
  }
  switch (t) {}
  switch ((unsigned char)(t * 8)) {
  case 248: out[t] += 100;
  }
}

__global__ void barrierInGotoLoop(int *out) {
  __shared__ int tile[64];
  int round = 0, t = threadIdx.x;
  tile[t] = t;
  if (blockIdx.x) goto middle;
top:
  __syncthreads();
  out[blockIdx.x * 64 + t] += tile[(t + round) % 64];
middle:
  __syncthreads();
  tile[t] += round;
  if (++round < 4) goto top;
}

int main() {
  SHOW(int, 40, duffsDevice<<<1, 40>>>(out));
  SHOW(unsigned, 70, stateMachine<<<1, 70>>>(out));
  SHOW(int, 40, destructorsOnTheWayOut<<<1, 40>>>(out));
  SHOW(int, 40, oddSwitches<<<1, 40>>>(out));
  SHOW(int, 128, barrierInGotoLoop<<<2, 64>>>(out));
}
