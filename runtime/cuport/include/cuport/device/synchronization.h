// Barriers, fences, clocks and traps. __syncthreads itself is built into Clang.
#pragma once
#pragma clang system_header

#include "common.h"

CUPORT_DEVICE_FN int __syncthreads_count(int predicate) { return __nvvm_bar0_popc(predicate); }
CUPORT_DEVICE_FN int __syncthreads_and(int predicate) { return __nvvm_bar0_and(predicate); }
CUPORT_DEVICE_FN int __syncthreads_or(int predicate) { return __nvvm_bar0_or(predicate); }
CUPORT_DEVICE_FN int syncthreads_count(bool predicate) { return __syncthreads_count(predicate); }
CUPORT_DEVICE_FN bool syncthreads_and(bool predicate) { return __syncthreads_and(predicate); }
CUPORT_DEVICE_FN bool syncthreads_or(bool predicate) { return __syncthreads_or(predicate); }
CUPORT_DEVICE_FN void __barrier_sync(unsigned id) { __nvvm_barrier_sync(id); }
CUPORT_DEVICE_FN void __barrier_sync_count(unsigned id, unsigned threads) {
  __nvvm_barrier_sync_cnt(id, threads);
}
CUPORT_DEVICE_FN void __syncwarp(unsigned mask = 0xffffffff) { __nvvm_bar_warp_sync(mask); }

CUPORT_DEVICE_FN void __threadfence_block() { __nvvm_membar_cta(); }
CUPORT_DEVICE_FN void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
CUPORT_DEVICE_FN void __threadfence_system() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

// A kernel never starts before the one in front of it has ended.
CUPORT_DEVICE_FN void cudaGridDependencySynchronize() {}
CUPORT_DEVICE_FN void cudaTriggerProgrammaticLaunchCompletion() {}

CUPORT_DEVICE_FN long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
CUPORT_DEVICE_FN void __nanosleep(unsigned nanoseconds) { __nvvm_nanosleep(nanoseconds); }
CUPORT_DEVICE_FN __attribute__((noreturn)) void __trap() { __builtin_trap(); }
CUPORT_DEVICE_FN void __brkpt() { __builtin_trap(); }
/// Only NVIDIA's profiler sees these counters.
CUPORT_DEVICE_FN void __prof_trigger(int) {}
