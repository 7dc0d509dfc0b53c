// RUN: %S/Inputs/check-opencl %s %t.cl --instantiate 'reduce<unsigned, -2>'
// RUN: cuport-translate -q --instantiate 'reduce<unsigned, -2>' %t.cl.cu | diff - %t.cl

// CHECK: uint total_uint_global(__global const uint *values, int n) {
// CHECK: while (n--) {
// CHECK-NEXT: sum += *values++;
// CHECK: uint total_uint_local(__local const uint *values, int n) {
template <class T> __device__ T total(const T *values, int n) {
  T sum = 0;
  while (n--) sum += *values++;
  return sum;
}

// CHECK: __kernel void reduce_uint_minus2(__global uint *data, int n,
// CHECK-NEXT: // Added: dynamic shared memory.
// CHECK-NEXT: __local uint *cache) {
// CHECK-NEXT: const int Scale = -2;
// CHECK: = total_uint_global(data, n) + total_uint_local(cache, Scale * n);
template <class T, int Scale> __global__ void reduce(T *data, int n) {
  extern __shared__ T cache[];
  data[1] = total(data, n) + total(cache, Scale * n);
}
