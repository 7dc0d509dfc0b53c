// The OpenCL twins of reduction.cu.

#define THREADS 256
#define BINS 256

__kernel void reduceShared(__global const float *in, __global float *blockSums, int n,
                           __local float *partial) {
  unsigned tid = get_local_id(0);
  unsigned i = get_group_id(0) * get_local_size(0) * 2 + tid;
  float sum = i < n ? in[i] : 0.0f;
  if (i + get_local_size(0) < n) sum += in[i + get_local_size(0)];
  partial[tid] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (unsigned stride = get_local_size(0) / 2; stride > 0; stride >>= 1) {
    if (tid < stride) partial[tid] += partial[tid + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (tid == 0) blockSums[get_group_id(0)] = partial[0];
}

// OpenCL 1.2 has no shuffles: lanes exchange values through local memory, and all take part.
int warpSum(int value, __local int *exchange) {
  int tid = get_local_id(0);
  for (int offset = 16; offset > 0; offset /= 2) {
    exchange[tid] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (tid % 32 < offset) value += exchange[tid + offset];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return value;
}

__kernel void reduceShuffle(__global const int *in, __global int *blockSums, int n) {
  __local int warpSums[32];
  __local int exchange[THREADS];
  int i = get_global_id(0);
  int tid = get_local_id(0), lane = tid % 32, warp = tid / 32;
  int sum = warpSum(i < n ? in[i] : 0, exchange);
  if (lane == 0) warpSums[warp] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  // Barriers cannot stand under `if (warp == 0)`, and one thread adds eight values fastest.
  if (get_local_id(0) == 0) {
    for (int other = 1; other < get_local_size(0) / 32; ++other) sum += warpSums[other];
    blockSums[get_group_id(0)] = sum;
  }
}

void atomicAddFloat(volatile __global float *target, float value) {
  volatile __global int *bits = (volatile __global int *)target;
  int seen = *bits, expected;
  do {
    expected = seen;
    seen = atomic_cmpxchg(bits, expected, as_int(as_float(expected) + value));
  } while (seen != expected);
}

__kernel void dotProduct(__global const float *a, __global const float *b, __global float *result,
                         int n) {
  __local float partial[THREADS];
  float sum = 0.0f;
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) sum += a[i] * b[i];
  partial[get_local_id(0)] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int stride = THREADS / 2; stride > 0; stride /= 2) {
    if (get_local_id(0) < stride) partial[get_local_id(0)] += partial[get_local_id(0) + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (get_local_id(0) == 0) atomicAddFloat(result, partial[0]);
}

__kernel void histogram(__global const unsigned char *bytes, __global unsigned *bins, int n) {
  __local unsigned blockBins[BINS];
  for (int bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) blockBins[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += get_global_size(0))
    atomic_add(&blockBins[bytes[i]], 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
    atomic_add(&bins[bin], blockBins[bin]);
}
