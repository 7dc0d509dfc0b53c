// Under NDEBUG, CCCL declares a function of the C library again.
// REQUIRES: libcudacxx
// RUN: cuport-cc -DNDEBUG -c %s -o %t.o
// RUN: nm -C %t.o | FileCheck %s
#include <thrust/version.h>

// CHECK: store(int*)
__global__ void store(int *version) { *version = THRUST_VERSION; }
