// Drawing a real number takes no logarithm, and gives what it gives under GCC.
// RUN: cuport-cc -O2 -c %s -o %t.o && nm %t.o | FileCheck %s
// RUN: cuport-cc %t.o -o %t && %t >%t.ours
// RUN: g++ -O2 -x c++ %s -o %t.gcc && %t.gcc | diff - %t.ours
// CHECK-NOT: logl
#include <cstdio>
#include <random>

template <class Engine> void draw() {
  Engine engine;
  std::uniform_real_distribution<double> reals;
  for (int i = 0; i < 3; i++) printf("%a\n", reals(engine));
}

int main() {
  draw<std::minstd_rand>();
  draw<std::mt19937>();
  draw<std::mt19937_64>();
}
