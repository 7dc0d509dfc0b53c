// nvcc makes a rotation of two shifts, so a count of 32 or more wraps where theirs would clamp.
// RUN: cuport-cc %s -o %t && %t | FileCheck %s
// CHECK: 34567812 78123456 34567812 78123456 0
#include <cstdio>

#define LEFT(x, n) ((x) << (n) | (x) >> (32 - (n)))

__global__ void turn(unsigned *words, int count) {
  const unsigned word = words[0];
  words[0] = LEFT(words[0], count);
  words[1] = word >> count | word << (8 * sizeof word - count);
  words[2] = (word << count) + (word >> (32 - count));
  words[3] = word >> count | word << (-count & 31);
  words[4] = (word << count) ^ (word >> (32 - count));
}

int main() {
  unsigned *words;
  cudaMallocManaged(&words, 5 * sizeof(unsigned));
  words[0] = 0x12345678;
  turn<<<1, 1>>>(words, 40);
  cudaDeviceSynchronize();
  printf("%x %x %x %x %x\n", words[0], words[1], words[2], words[3], words[4]);
}
