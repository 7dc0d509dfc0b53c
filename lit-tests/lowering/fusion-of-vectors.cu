// nvcc loads a float2 at once, so its members tie and the first product fuses. A plain struct's come
// one by one, and the product of the earlier loads fuses. Both are from nvcc 13.0's PTX.
// RUN: cuport-translate -q %s | FileCheck %s

struct Pair {
  float x, y;
};

template <class T> __global__ void cross(const T *in, float *out) {
  const T a = in[0], b = in[1];
  *out = a.x * b.y + a.y * b.x;
}

// CHECK: fma(a.x, b.y, a.y * b.x)
template __global__ void cross(const float2 *, float *);
// CHECK: fma(a.y, b.x, a.x * b.y)
template __global__ void cross(const Pair *, float *);
