// The OpenCL twins of ordering.cu.

#define THREADS 256
#define SEGMENT (2 * THREADS)

// Blelloch's work-efficient exclusive scan.
__kernel void scanTree(__global const int *in, __global int *out) {
  __local int tree[SEGMENT];
  int tid = get_local_id(0), base = get_group_id(0) * SEGMENT;
  tree[tid] = in[base + tid];
  tree[tid + THREADS] = in[base + tid + THREADS];
  int stride = 1;
  for (int active = THREADS; active > 0; active >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (tid < active) tree[stride * (2 * tid + 2) - 1] += tree[stride * (2 * tid + 1) - 1];
    stride *= 2;
  }
  if (tid == 0) tree[SEGMENT - 1] = 0;
  for (int active = 1; active <= THREADS; active *= 2) {
    stride >>= 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (tid < active) {
      int left = stride * (2 * tid + 1) - 1, right = left + stride;
      int carried = tree[left];
      tree[left] = tree[right];
      tree[right] += carried;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[base + tid] = tree[tid];
  out[base + tid + THREADS] = tree[tid + THREADS];
}

__kernel void scanShuffle(__global const int *in, __global int *out) {
  __local int warpTotals[THREADS / 32];
  __local int exchange[THREADS];
  int i = get_global_id(0);
  int lane = get_local_id(0) % 32, warp = get_local_id(0) / 32;
  int value = in[i];
  for (int offset = 1; offset < 32; offset *= 2) {
    exchange[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane >= offset) value += exchange[get_local_id(0) - offset];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (lane == 31) warpTotals[warp] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int earlier = 0; earlier < warp; ++earlier) value += warpTotals[earlier];
  out[i] = value;
}

__kernel void bitonicSort(__global const int *in, __global int *out) {
  __local int keys[THREADS];
  unsigned tid = get_local_id(0);
  keys[tid] = in[get_group_id(0) * THREADS + tid];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (unsigned size = 2; size <= THREADS; size *= 2) {
    for (unsigned stride = size / 2; stride > 0; stride /= 2) {
      unsigned partner = tid ^ stride;
      if (partner > tid) {
        bool ascending = (tid & size) == 0;
        int mine = keys[tid], theirs = keys[partner];
        if ((mine > theirs) == ascending) {
          keys[tid] = theirs;
          keys[partner] = mine;
        }
      }
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  }
  out[get_group_id(0) * THREADS + tid] = keys[tid];
}
