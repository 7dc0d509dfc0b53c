// The entry points that Clang's OpenMP code calls, on top of GCC's library. Builds that were made
// for nvcc link that one, and with two libraries in a program each would be blind to the other's
// threads. cuport-cc includes this in the host half of a CUDA file.
#pragma once
#pragma clang system_header

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

namespace __cuport_openmp {

extern "C" {
void GOMP_parallel(void (*)(void *), void *, unsigned threads, unsigned flags);
void GOMP_parallel_start(void (*)(void *), void *, unsigned threads);
void GOMP_parallel_end();
void GOMP_barrier();
void GOMP_atomic_start();
void GOMP_atomic_end();
void GOMP_critical_start();
void GOMP_critical_end();
void GOMP_critical_name_start(void **);
void GOMP_critical_name_end(void **);
void GOMP_ordered_start();
void GOMP_ordered_end();
bool GOMP_single_start();
typedef bool LoopStart(long begin, long end, long step, long chunk, long *first, long *limit);
LoopStart GOMP_loop_dynamic_start, GOMP_loop_guided_start, GOMP_loop_ordered_static_start,
    GOMP_loop_ordered_dynamic_start;
bool GOMP_loop_runtime_next(long *first, long *limit);
bool GOMP_loop_ordered_runtime_next(long *first, long *limit);
void GOMP_loop_end_nowait();
}
// Under other names, as omp.h may follow with its own exception specifications.
int threadNumber() __asm__("omp_get_thread_num");
int threadCount() __asm__("omp_get_num_threads");

/// The loop whose chunks a thread is drawing.
struct Loop {
  long last, first, limit;
  bool isOrdered, isStarting, hasChunk;
};
struct ThreadState {
  unsigned requestedThreads;
  Loop loop;
  ThreadState *outer; ///< While in a region that `if` made serial.
};
inline ThreadState &state() {
  static thread_local ThreadState own;
  return own;
}

enum { kMaxCaptures = 128 };
struct Region {
  void (*body)(int *, int *, ...);
  void *captures[kMaxCaptures];
};

/// Arguments beyond those that the body takes do no harm in any calling convention that CUDA has.
inline void runRegion(void *data) {
  const Region &region = *static_cast<Region *>(data);
  const Loop outer = state().loop;
  int thread = threadNumber();
#define CUPORT_4(n)                                                                                \
  region.captures[n], region.captures[n + 1], region.captures[n + 2], region.captures[n + 3]
#define CUPORT_16(n) CUPORT_4(n), CUPORT_4(n + 4), CUPORT_4(n + 8), CUPORT_4(n + 12)
#define CUPORT_64(n) CUPORT_16(n), CUPORT_16(n + 16), CUPORT_16(n + 32), CUPORT_16(n + 48)
  region.body(&thread, &thread, CUPORT_64(0), CUPORT_64(64));
#undef CUPORT_4
#undef CUPORT_16
#undef CUPORT_64
  state().loop = outer;
}

/// Clang's numbers for schedules; ordered ones are kOrdered higher.
enum { kStaticChunked = 33, kStatic = 34, kGuided = 36, kOrdered = 32, kScheduleMask = 0xFF };

/// Clang counts every loop up by one.
template <class T, class Step>
void shareStatically(int schedule, int *isLast, T *lower, T *upper, Step *stride, Step chunk) {
  const unsigned long long threads = threadCount(), thread = threadNumber();
  const unsigned long long trips = *upper < *lower ? 0 : 1ULL + (*upper - *lower);
  unsigned long long start, count;
  if ((schedule & kScheduleMask) == kStatic) {
    const unsigned long long extra = trips % threads;
    start = thread * (trips / threads) + (thread < extra ? thread : extra);
    count = trips / threads + (thread < extra);
    *isLast = count && start + count == trips;
    *stride = trips;
  } else {
    count = chunk < 1 ? 1 : chunk;
    if (trips && count > trips) count = trips;
    start = thread * count;
    *isLast = trips && (trips - 1) / count % threads == thread;
    *stride = threads * count;
  }
  if (start >= trips) {
    *lower = *upper + 1;
    return;
  }
  *lower += start;
  *upper = *lower + (count - 1);
}

inline void startDrawing(int schedule, long lower, long upper, long chunk) {
  schedule &= kScheduleMask;
  Loop &loop = state().loop;
  loop.isOrdered = schedule >= kStaticChunked + kOrdered;
  LoopStart *start = schedule == kGuided ? GOMP_loop_guided_start : GOMP_loop_dynamic_start;
  if (loop.isOrdered)
    start = schedule <= kStatic + kOrdered ? GOMP_loop_ordered_static_start
                                           : GOMP_loop_ordered_dynamic_start;
  chunk = schedule == kStatic + kOrdered ? 0 : chunk < 1 ? 1 : chunk;
  loop.hasChunk = start(lower, upper + 1, 1, chunk, &loop.first, &loop.limit);
  loop.last = upper;
  loop.isStarting = true;
}

template <class T, class Step> int drawChunk(int *isLast, T *lower, T *upper, Step *stride) {
  Loop &loop = state().loop;
  if (!loop.isStarting)
    loop.hasChunk = loop.isOrdered ? GOMP_loop_ordered_runtime_next(&loop.first, &loop.limit)
                                   : GOMP_loop_runtime_next(&loop.first, &loop.limit);
  loop.isStarting = false;
  if (!loop.hasChunk) {
    GOMP_loop_end_nowait();
    return 0;
  }
  *lower = loop.first;
  *upper = loop.limit - 1;
  *stride = 1;
  *isLast = loop.limit > loop.last;
  return 1;
}

// cuport-cc drops those that the file does not call. The first two parameters of most are the
// source position and a thread's number.
#define CUPORT_ENTRY extern "C" inline __attribute__((used, visibility("hidden")))

CUPORT_ENTRY int __kmpc_global_thread_num(void *) { return 0; }
CUPORT_ENTRY void __kmpc_push_proc_bind(void *, int, int) {}
CUPORT_ENTRY void __kmpc_push_num_threads(void *, int, int threads) {
  state().requestedThreads = threads;
}

CUPORT_ENTRY void __kmpc_fork_call(void *, int count, void (*body)(int *, int *, ...), ...) {
  if (count > kMaxCaptures) {
    fprintf(stderr, "cuport: an OpenMP region uses more than %d outer variables\n", kMaxCaptures);
    abort();
  }
  Region region = {body, {}};
  va_list captures;
  va_start(captures, body);
  for (int index = 0; index < count; ++index) region.captures[index] = va_arg(captures, void *);
  va_end(captures);
  const unsigned threads = state().requestedThreads;
  state().requestedThreads = 0;
  GOMP_parallel(runRegion, &region, threads, 0);
}

CUPORT_ENTRY void __kmpc_serialized_parallel(void *, int) {
  state().requestedThreads = 0;
  state().outer = new ThreadState(state());
  GOMP_parallel_start(nullptr, nullptr, 1);
}
CUPORT_ENTRY void __kmpc_end_serialized_parallel(void *, int) {
  GOMP_parallel_end();
  const ThreadState *outer = state().outer;
  state() = *outer;
  delete outer;
}

#define CUPORT_LOOP_ENTRIES(SUFFIX, T, Step)                                                       \
  CUPORT_ENTRY void __kmpc_for_static_init_##SUFFIX(void *, int, int schedule, int *isLast,        \
                                                    T *lower, T *upper, Step *stride, Step,        \
                                                    Step chunk) {                                  \
    shareStatically(schedule, isLast, lower, upper, stride, chunk);                                \
  }                                                                                                \
  CUPORT_ENTRY void __kmpc_dispatch_init_##SUFFIX(void *, int, int schedule, T lower, T upper,     \
                                                  Step, Step chunk) {                              \
    startDrawing(schedule, lower, upper, chunk);                                                   \
  }                                                                                                \
  CUPORT_ENTRY int __kmpc_dispatch_next_##SUFFIX(void *, int, int *isLast, T *lower, T *upper,     \
                                                 Step *stride) {                                   \
    return drawChunk(isLast, lower, upper, stride);                                                \
  }                                                                                                \
  CUPORT_ENTRY void __kmpc_dispatch_fini_##SUFFIX(void *, int) {}
CUPORT_LOOP_ENTRIES(4, int, int)
CUPORT_LOOP_ENTRIES(4u, unsigned, int)
CUPORT_LOOP_ENTRIES(8, long, long)
CUPORT_LOOP_ENTRIES(8u, unsigned long, long)
#undef CUPORT_LOOP_ENTRIES
CUPORT_ENTRY void __kmpc_for_static_fini(void *, int) {}
CUPORT_ENTRY void __kmpc_dispatch_deinit(void *, int) {}

/// One tells the caller to add its part to the total itself.
CUPORT_ENTRY int __kmpc_reduce_nowait(void *, int, int, size_t, void *, void *, void *) {
  GOMP_atomic_start();
  return 1;
}
CUPORT_ENTRY void __kmpc_end_reduce_nowait(void *, int, void *) { GOMP_atomic_end(); }
CUPORT_ENTRY int __kmpc_reduce(void *, int, int, size_t, void *, void *, void *) {
  GOMP_atomic_start();
  return 1;
}
CUPORT_ENTRY void __kmpc_end_reduce(void *, int, void *) {
  GOMP_atomic_end();
  GOMP_barrier();
}

/// cuport-cc gives each lock GCC's name for it, and passes none for a section without a name.
CUPORT_ENTRY void __kmpc_critical(void *, int, void **lock) {
  lock ? GOMP_critical_name_start(lock) : GOMP_critical_start();
}
CUPORT_ENTRY void __kmpc_end_critical(void *, int, void **lock) {
  lock ? GOMP_critical_name_end(lock) : GOMP_critical_end();
}

CUPORT_ENTRY void __kmpc_barrier(void *, int) { GOMP_barrier(); }
CUPORT_ENTRY void __kmpc_flush(void *) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
CUPORT_ENTRY int __kmpc_single(void *, int) { return GOMP_single_start(); }
CUPORT_ENTRY void __kmpc_end_single(void *, int) {}
CUPORT_ENTRY int __kmpc_master(void *, int) { return threadNumber() == 0; }
CUPORT_ENTRY void __kmpc_end_master(void *, int) {}
CUPORT_ENTRY int __kmpc_masked(void *, int, int thread) { return threadNumber() == thread; }
CUPORT_ENTRY void __kmpc_end_masked(void *, int) {}
CUPORT_ENTRY void __kmpc_ordered(void *, int) { GOMP_ordered_start(); }
CUPORT_ENTRY void __kmpc_end_ordered(void *, int) { GOMP_ordered_end(); }

#undef CUPORT_ENTRY

} // namespace __cuport_openmp
