// RUN: cuport-translate --report %s | FileCheck %s

// CHECK-LABEL: kernel alongRow
// CHECK: line [[#@LINE+7]]: rows staged: each warp loads its rows of matrix
// CHECK: variant 'thread, few threads'
// CHECK: line [[#@LINE+5]]: batched loads: the loop loads for 64 rounds
// CHECK: wide accesses: loads from matrix take 16 bytes
__global__ void alongRow(const float *matrix, float *sums, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int j = 0; j < n; ++j) sum += matrix[row * n + j];
  sums[row] = sum;
}

// CHECK-LABEL: kernel inPlace
// CHECK-NOT: rows staged
// CHECK: batched loads
__global__ void inPlace(float *data, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) data[i] *= 2;
}

// CHECK-LABEL: kernel window
// CHECK-NOT: batched loads
__global__ void window(const float *in, float *out, int n) {
  int first = 2 * threadIdx.x, end = min(first + 3, n);
  float sum = 0;
  for (int j = first; j < end; ++j) sum += in[j];
  out[threadIdx.x] = sum;
}

// Each round reads what an earlier one wrote.
// CHECK-LABEL: kernel recurrence
// CHECK-NOT: batched loads
__global__ void recurrence(float *data, int n) {
  float *row = data + threadIdx.x * n;
  for (int j = 3; j < n; ++j) row[j] = row[j - 3] * 2;
}

// CHECK-LABEL: kernel scatter
// CHECK-NOT: batched loads
__global__ void scatter(int *data, int n) {
  for (int j = 0; j < n; ++j) data[data[j]] = j;
}

// A later round's load may be out of bounds.
// CHECK-LABEL: kernel search
// CHECK-NOT: batched loads
__global__ void search(const int *data, int *found, int n) {
  int j = 0;
  while (j < n && data[j] != threadIdx.x) ++j;
  found[threadIdx.x] = j;
}

// CHECK-LABEL: kernel vectors
// CHECK-DAG: loads from in take 16 bytes
// CHECK-DAG: stores to out take 4 bytes
__global__ void vectors(const float4 *in, uchar4 *out) {
  float4 colour = in[threadIdx.x];
  out[threadIdx.x] = make_uchar4(colour.x, colour.y, colour.z, 255);
}

// CHECK-LABEL: kernel unaligned
// CHECK-NOT: wide accesses
__global__ void unaligned(const float3 *in, float3 *out) { out[threadIdx.x] = in[threadIdx.x]; }
