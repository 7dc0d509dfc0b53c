// RUN: %S/Inputs/check-opencl %s %t.cl
// RUN: sed -i 's/$/\r/' %t.cl.cu
// RUN: cuport-translate -q %t.cl.cu | diff - %t.cl

// CHECK:      // Scales a row.
// CHECK-NEXT: // In place.
// CHECK-NEXT: __kernel void scale(__global float *row, // the data
// CHECK-NEXT:   int n) {
// CHECK-NEXT:   __local float tile[32]; // one for each block
// CHECK-NEXT:   // Each thread has one element.
// CHECK-NEXT:   int i = get_local_id(0); // its index
// CHECK-EMPTY:
// CHECK-NEXT:   // C:\path
// CHECK-NEXT:   tile[i] = row[i];
// CHECK-NEXT:   // really?
// CHECK-NEXT:   row[i] = tile[i] * n;
// CHECK-NEXT:   row[n] = 47.0f;
// CHECK-NEXT: }

/**
 * Scales a row.
 * In place.
 */
__global__ void scale(float *row, // the data
                      int n) {
  __shared__ float tile[32]; // one for each block
  // Each thread has one element.
  int i = threadIdx.x; /* its index */

  /* C:\path\ */
  tile[i] = row[i];
  /* really???/ */
  row[i] = tile[i] * n;
#if 0
  // Not compiled.
  row[0] = 1;
#endif
  row[n] = "// no comment"[0];
}
