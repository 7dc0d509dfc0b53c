// A bare `#pragma unroll` leaves a host loop alone, as it does under nvcc and GCC.
// RUN: cuport-cc -O3 -c %s -o %t.o && objdump -r %t.o | FileCheck %s
// CHECK: visit
// CHECK-NOT: visit
extern "C" void visit(int);

void walk() {
#pragma unroll
  for (int i = 0; i < 1000; ++i) visit(i);
}
