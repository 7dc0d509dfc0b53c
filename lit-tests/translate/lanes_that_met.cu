// After __syncwarp(), __activemask() holds the lanes that met, even if the driver keeps them apart.
// RUN: cuport-translate -q %s | FileCheck %s

// CHECK-LABEL: {{^}}__kernel void leaderStops(
// CHECK: cuport_sync_warp(
// CHECK-NEXT: cuport_ballot(
extern "C" __global__ void leaderStops(const int *stops, int *rounds) {
  for (int round = 0;; round++) {
    if (threadIdx.x == 0 && stops[round]) break;
    __syncwarp();
    if (!(__activemask() & 1)) break;
    rounds[threadIdx.x] = round;
  }
}

// The odd lanes would never come to a vote of the even ones.
// CHECK-LABEL: {{^}}__kernel void sidesMeet(
// CHECK-NOT: cuport_ballot(
// CHECK: cuport_active_mask()
extern "C" __global__ void sidesMeet(unsigned *out) {
  if (threadIdx.x % 2 == 0) {
    __syncwarp();
    out[threadIdx.x] = __activemask();
  } else {
    out[threadIdx.x] = 0;
    __syncwarp();
  }
  __syncthreads();
}
