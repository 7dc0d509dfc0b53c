// Ports of causes.cu by hand, each with one difference.
#pragma OPENCL FP_CONTRACT OFF

__kernel void blend(__global const float *x, __global const float *y, __global float *out) {
  int i = get_global_id(0);
  float offset = x[i] * 4 + y[i];
  out[i] = offset;
  out[i] += x[i] * y[i];
}

__kernel void divide(__global const float *x, __global const float *y, __global float *out) {
  int i = get_global_id(0);
  out[i] = x[i] / y[i] + 1;
}

__kernel void shifted(__global const float *x, __global const float *y, __global float *out) {
  int i = get_global_id(0), j = min(i + 1, 511);
  out[i] = x[j] / y[j] + 1;
}

// The barrier is missing.
__kernel void racing(__global const float *x, __global const float *y, __local float *tile,
                     __global float *out) {
  int i = get_global_id(0), lane = get_local_id(0);
  tile[lane] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  tile[lane ^ 1] = x[i ^ 1] / y[i ^ 1];
  out[i] = tile[lane] + 1;
}

__kernel void tooFew(__global const float *x, __global float *out) {}

__kernel void wrongType(__global const float *x, int y, __global float *out) {}

__kernel void wild(__global const float *x, __global const float *y, __global float *out) {
  *(__global volatile float *)(get_global_id(0) * 4) = x[0];
}
