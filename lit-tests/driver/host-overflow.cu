// Signed overflow in host code wraps, as it does in this generator under nvcc and GCC.
// RUN: cuport-cc -O3 %s -o %t && %t | FileCheck %s
// CHECK: -740551042
#include <cstdio>

long modulus = 2147483647;
int multiplier = 1103515245, seed = 12345;

int main() {
  int next = multiplier * seed + 12345;
  std::printf("%ld\n", next % modulus);
}
