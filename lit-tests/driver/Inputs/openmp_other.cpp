#include <omp.h>

int threadInOtherFile() { return omp_get_thread_num(); }

void countInOtherFile(volatile int &unnamed, volatile int &named) {
#pragma omp critical
  unnamed = unnamed + 1;
#pragma omp critical(counter)
  named = named + 1;
}
