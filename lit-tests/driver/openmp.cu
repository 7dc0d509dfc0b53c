// A CUDA file's OpenMP shares GCC's library, threads and locks with the program's C++ files.
// RUN: cuport-cc -O2 -Xcompiler -fopenmp %s %S/Inputs/openmp_other.cpp -o %t
// RUN: %t | FileCheck %s
// RUN: cuport-cc -c -Xcompiler -fopenmp %s -o %t.o
// RUN: cuport-cc %t.o -Xcompiler -fopenmp %S/Inputs/openmp_other.cpp -lgomp -o %t
// RUN: %t | FileCheck %s
// RUN: not cuport-cc -c -Xcompiler -fopenmp -DWITH_TASK %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TASK
// TASK: error: an OpenMP construct here needs __kmpc_omp_task

#include <omp.h>
#include <cstdio>

int threadInOtherFile();
void countInOtherFile(volatile int &unnamed, volatile int &named);

#define PRAGMA(text) _Pragma(#text)
/// Prints the sum of the counter and its last value.
#define SUM_WITH(Counter, trips, ...)                                                              \
  {                                                                                                \
    long sum = 0, last = -1;                                                                       \
    PRAGMA(omp parallel for reduction(+ : sum) lastprivate(last) __VA_ARGS__)                      \
    for (Counter i = 0; i < trips; ++i) sum += last = i;                                           \
    printf("%ld %ld\n", sum, last);                                                                \
  }

int main() {
  omp_set_num_threads(5);
  // CHECK-COUNT-7: {{^}}499500 999
  SUM_WITH(int, 1000, schedule(static))
  SUM_WITH(unsigned, 1000, schedule(static, 7))
  SUM_WITH(long, 1000, schedule(dynamic))
  SUM_WITH(size_t, 1000, schedule(guided, 3))
  SUM_WITH(int, 1000, schedule(runtime))
  SUM_WITH(int, 1000, schedule(dynamic, 9) if (omp_get_max_threads() < 0))
  SUM_WITH(int, 1000, schedule(static, 5000))
  // CHECK-NEXT: {{^}}3 2
  SUM_WITH(int, 3, schedule(static))

  int threads = 0, once = 0;
  volatile int unnamed = 0, named = 0;
#pragma omp parallel num_threads(4)
  {
#pragma omp atomic
    threads |= 1 << threadInOtherFile();
#pragma omp single
    ++once;
    for (int round = 0; round < 20000; ++round) {
      countInOtherFile(unnamed, named);
#pragma omp critical
      unnamed = unnamed + 1;
#pragma omp critical(counter)
      named = named + 1;
    }
#ifdef WITH_TASK
#pragma omp task
    ++once;
#endif
  }
  // CHECK-NEXT: 15 1 160000 160000
  printf("%d %d %d %d\n", threads, once, unnamed, named);

  // CHECK-NEXT: 0:6 1:6 2:6 3:6 4:6 5:6 6:6
#pragma omp parallel for ordered schedule(dynamic, 2)
  for (int i = 0; i < 7; ++i) {
    int inner = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : inner)
    for (int j = 0; j < 4; ++j) inner += j;
#pragma omp ordered
    printf("%d:%d ", i, inner);
  }
  printf("\n");
}
