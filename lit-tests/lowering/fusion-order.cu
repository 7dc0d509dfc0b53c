// Of two products, nvcc fuses that of the earlier loads. The choices are from nvcc 13.0's PTX.
// RUN: cuport-translate -q %s | FileCheck %s

struct Pair {
  float x, y;
};

template <class T> __global__ void cross(const T *in, float *out) {
  const T a = in[0], b = in[1];
  *out = a.x * b.y + a.y * b.x;
}

// A float2 is loaded at once, so its members tie.
// CHECK: fma(a.x, b.y, a.y * b.x)
template __global__ void cross(const float2 *, float *);
// CHECK: fma(a.y, b.x, a.x * b.y)
template __global__ void cross(const Pair *, float *);

// A second load counts for itself, unless it closely follows the first.
// CHECK: far = fma(in[0], in[3], in[1] * in[2]);
// CHECK: near = fma(in[4], in[4], in[5] * in[5]);
// CHECK: negative = fma(-0.7f, in[7], -0.3f * in[6]);
__global__ void again(const float *in, float4 *out) {
  const float first = in[0] * in[2] - in[1] * in[3];
  const float far = in[0] * in[3] + in[1] * in[2];
  const float sum = in[4] + in[5];
  const float near = in[5] * in[5] + in[4] * in[4];
  const float negative = -0.3f * in[6] + -0.7f * in[7];
  *out = {first + sum, far, near, negative};
}
