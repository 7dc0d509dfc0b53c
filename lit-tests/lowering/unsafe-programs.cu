// Programs that would hang or read the wrong bytes are refused, and their harmless kin are not.
// RUN: not cuport-cc -rdc=true %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error:

struct Precise {
  long double sum[2];
  int count;
};
struct Holder : Precise {};
struct Apart {
  Precise *onHost;
  static constexpr long double kScale = 2;
  int count;
};

// CHECK-DAG: .cu:[[@LINE+1]]{{.*}} error: parameter 'all' has a struct with a long double
__global__ void count(Holder *all) { all[1].count++; }
__global__ void countApart(Apart *all, long double *plain) { all[1].count += *plain; }

__global__ void child(volatile int *flag) { *flag = 1; }

__global__ void polls(volatile int *flag, int *out) {
  *flag = 0;
  child<<<1, 1>>>(flag);
  // CHECK-DAG: .cu:[[@LINE+1]]{{.*}} error: this loop waits for a child kernel
  while (*flag == 0) {}
  *out = 1;
}

__global__ void takesTurns(volatile int *turn) {
  child<<<1, 1>>>(turn + 1);
  while (*turn != blockIdx.x) {}
  *turn = blockIdx.x + 1;
}

int main() {}
