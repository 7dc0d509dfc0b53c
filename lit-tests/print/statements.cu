// RUN: %S/Inputs/check-opencl %s %t.cl

// CHECK-LABEL: __kernel void loops(
__global__ void loops(int *a, int n) {
  // CHECK-NEXT: int i = get_global_id(0);
  // CHECK-NEXT: if (i >= n) return;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  // CHECK-NEXT: #pragma unroll 4
  // CHECK-NEXT: for (int j = i; j < n; j += get_global_size(0)) {
  // CHECK-NEXT: if (a[j] < 0) continue;
  // CHECK-NEXT: if (a[j] == 7) break;
  // CHECK-NEXT: a[j] *= 2;
#pragma unroll 4
  for (int j = i; j < n; j += gridDim.x * blockDim.x) {
    if (a[j] < 0) continue;
    if (a[j] == 7) break;
    a[j] *= 2;
  }
  // CHECK: while (i > 0 && a[i - 1] > a[i]) {
  while (i > 0 && a[i - 1] > a[i]) i--;
  // CHECK: while (atomic_add(a, 1) < n) {
  // CHECK-NEXT: a[i++] = 0;
  while (atomicAdd(a, 1) < n) a[i++] = 0;
  // CHECK: do {
  // CHECK-NEXT: n /= 2;
  // CHECK-NEXT: } while (a[n]);
  do n /= 2;
  while (a[n]);
}

// CHECK-LABEL: __kernel void choices(
__global__ void choices(int *a, const unsigned char *bytes, int n) {
  // CHECK-NEXT: bool isInside = n < 100 && bytes[n] > 3;
  // CHECK-NEXT: int k = isInside ? cuport_quotient_int(a[n], n) : bytes[0];
  bool isInside = n < 100 && bytes[n] > 3;
  int k = isInside ? a[n] / n : bytes[0];
  // CHECK-NEXT: switch (a[1]) {
  // CHECK-NEXT: case 0:
  // CHECK-NEXT: k += 5;
  // CHECK-NEXT: case 1:
  // CHECK-NEXT: case 2:
  // CHECK-NEXT: k *= 3;
  // CHECK-NEXT: break;
  // CHECK-NEXT: default:
  // CHECK-NEXT: k = cuport_umul24(k, n);
  switch (a[1]) {
  case 0: k += 5;
  case 1:
  case 2: k *= 3; break;
  default: k = __umul24(k, n);
  }
  // CHECK: if (k == 1) {
  // CHECK: } else if (k == 2 || !isInside) {
  // CHECK-NEXT: a[2] = cuport_shift_left_uint(k, n);
  if (k == 1)
    a[1] = n;
  else if (k == 2 || !isInside)
    a[2] = k << n;
}

// CHECK-LABEL: __kernel void leave(
// CHECK: bool done = false;
// CHECK: done = true;
// CHECK-NEXT: break;
// CHECK: if (done) break;
// CHECK: if (!done) {
__global__ void leave(int *a, int n) {
  auto search = [=] {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        if (a[i] == a[j] + 1) return;
    a[0] = 0;
  };
  search();
  a[1] = 1;
}
