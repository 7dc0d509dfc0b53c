// Atomic read-modify-write functions. Every scope gets the device's atomics.
#pragma once
#pragma clang system_header

#include "../../vector_types.h"
#include "common.h"

/// Zero. Its name in a kernel tells the runtime that the host may update the same memory.
CUPORT_HELPER int __cuport_shares_atomics();

#define CUPORT_FETCH(name, Type, builtin)                                                          \
  CUPORT_DEVICE_FN Type name(Type *address, Type value) {                                          \
    return builtin(address, value, __ATOMIC_RELAXED);                                              \
  }
#define CUPORT_FETCH_INTEGERS(name, builtin)                                                       \
  CUPORT_FETCH(name, int, builtin)                                                                 \
  CUPORT_FETCH(name, unsigned, builtin)                                                            \
  CUPORT_FETCH(name, long long, builtin)                                                           \
  CUPORT_FETCH(name, unsigned long long, builtin)
#define CUPORT_COMPARE_AND_SWAP(name, Type)                                                        \
  CUPORT_DEVICE_FN Type name(Type *address, Type expected, Type value) {                           \
    __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED,                \
                                __ATOMIC_RELAXED);                                                 \
    return expected;                                                                               \
  }

// The functions that older devices lack are templates, so that a program's own versions win.
#define CUPORT_ATOMICS(scope)                                                                      \
  CUPORT_FETCH(atomicAdd##scope, int, __atomic_fetch_add)                                          \
  CUPORT_FETCH(atomicAdd##scope, unsigned, __atomic_fetch_add)                                     \
  CUPORT_FETCH(atomicAdd##scope, unsigned long long, __atomic_fetch_add)                           \
  CUPORT_FETCH(atomicAdd##scope, float, __atomic_fetch_add)                                        \
  template <int = 0>                                                                               \
  CUPORT_FETCH(atomicAdd##scope, double, __atomic_fetch_add)                                       \
  template <int = 0>                                                                               \
  CUPORT_DEVICE_FN float2 atomicAdd##scope(float2 *address, float2 value) {                        \
    return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};                     \
  }                                                                                                \
  template <int = 0> CUPORT_DEVICE_FN float4 atomicAdd##scope(float4 *address, float4 value) {     \
    return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y),                      \
            atomicAdd(&address->z, value.z), atomicAdd(&address->w, value.w)};                     \
  }                                                                                                \
  CUPORT_FETCH(atomicSub##scope, int, __atomic_fetch_sub)                                          \
  CUPORT_FETCH(atomicSub##scope, unsigned, __atomic_fetch_sub)                                     \
  CUPORT_FETCH(atomicExch##scope, int, __atomic_exchange_n)                                        \
  CUPORT_FETCH(atomicExch##scope, unsigned, __atomic_exchange_n)                                   \
  CUPORT_FETCH(atomicExch##scope, unsigned long long, __atomic_exchange_n)                         \
  CUPORT_DEVICE_FN float atomicExch##scope(float *address, float value) {                          \
    return __builtin_bit_cast(float, atomicExch((int *)address, __builtin_bit_cast(int, value)));  \
  }                                                                                                \
  CUPORT_FETCH_INTEGERS(atomicMin##scope, __atomic_fetch_min)                                      \
  CUPORT_FETCH_INTEGERS(atomicMax##scope, __atomic_fetch_max)                                      \
  CUPORT_FETCH_INTEGERS(atomicAnd##scope, __atomic_fetch_and)                                      \
  CUPORT_FETCH_INTEGERS(atomicOr##scope, __atomic_fetch_or)                                        \
  CUPORT_FETCH_INTEGERS(atomicXor##scope, __atomic_fetch_xor)                                      \
  CUPORT_DEVICE_FN unsigned atomicInc##scope(unsigned *address, unsigned limit) {                  \
    return __nvvm_atom_inc_gen_ui(address, limit);                                                 \
  }                                                                                                \
  CUPORT_DEVICE_FN unsigned atomicDec##scope(unsigned *address, unsigned limit) {                  \
    return __nvvm_atom_dec_gen_ui(address, limit);                                                 \
  }                                                                                                \
  CUPORT_COMPARE_AND_SWAP(atomicCAS##scope, int)                                                   \
  CUPORT_COMPARE_AND_SWAP(atomicCAS##scope, unsigned)                                              \
  CUPORT_COMPARE_AND_SWAP(atomicCAS##scope, unsigned long long)                                    \
  template <int = 0> CUPORT_COMPARE_AND_SWAP(atomicCAS##scope, unsigned short)

CUPORT_ATOMICS()
CUPORT_ATOMICS(_block)
#define CUPORT_WITH_HOST(name)                                                                     \
  template <class T, class... Values>                                                              \
  CUPORT_DEVICE_FN auto name##_system(T *address, Values... values)                                \
      ->decltype(name(address, values...)) {                                                       \
    return name(address + __cuport_shares_atomics(), values...);                                   \
  }
CUPORT_WITH_HOST(atomicAdd)
CUPORT_WITH_HOST(atomicSub)
CUPORT_WITH_HOST(atomicExch)
CUPORT_WITH_HOST(atomicMin)
CUPORT_WITH_HOST(atomicMax)
CUPORT_WITH_HOST(atomicAnd)
CUPORT_WITH_HOST(atomicOr)
CUPORT_WITH_HOST(atomicXor)
CUPORT_WITH_HOST(atomicInc)
CUPORT_WITH_HOST(atomicDec)
CUPORT_WITH_HOST(atomicCAS)
#undef CUPORT_WITH_HOST

#undef CUPORT_ATOMICS
#undef CUPORT_COMPARE_AND_SWAP
#undef CUPORT_FETCH_INTEGERS
#undef CUPORT_FETCH

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

// nvcc's built-in atomics are Clang's with a scope at the end, and number their orders alike.
#define __nv_atomic_load(from, to, order, ...) __atomic_load(from, to, order)
#define __nv_atomic_load_n(from, order, ...) __atomic_load_n(from, order)
#define __nv_atomic_store(to, from, order, ...) __atomic_store(to, from, order)
#define __nv_atomic_store_n(to, value, order, ...) __atomic_store_n(to, value, order)
#define __nv_atomic_exchange(at, from, old, order, ...) __atomic_exchange(at, from, old, order)
#define __nv_atomic_exchange_n(at, value, order, ...) __atomic_exchange_n(at, value, order)
#define __nv_atomic_compare_exchange(at, expected, from, weak, success, failure, ...)              \
  __atomic_compare_exchange(at, expected, from, false, success, failure)
#define __nv_atomic_compare_exchange_n(at, expected, value, weak, success, failure, ...)           \
  __atomic_compare_exchange_n(at, expected, value, false, success, failure)
#define __nv_atomic_thread_fence(order, ...) __atomic_thread_fence(order)
#define __nv_atomic_fetch_add(at, value, order, ...) __atomic_fetch_add(at, value, order)
#define __nv_atomic_fetch_sub(at, value, order, ...) __atomic_fetch_sub(at, value, order)
#define __nv_atomic_fetch_and(at, value, order, ...) __atomic_fetch_and(at, value, order)
#define __nv_atomic_fetch_or(at, value, order, ...) __atomic_fetch_or(at, value, order)
#define __nv_atomic_fetch_xor(at, value, order, ...) __atomic_fetch_xor(at, value, order)
#define __nv_atomic_fetch_min(at, value, order, ...) __atomic_fetch_min(at, value, order)
#define __nv_atomic_fetch_max(at, value, order, ...) __atomic_fetch_max(at, value, order)
#define __nv_atomic_add(at, value, order, ...) ((void)__atomic_fetch_add(at, value, order))
#define __nv_atomic_sub(at, value, order, ...) ((void)__atomic_fetch_sub(at, value, order))
#define __nv_atomic_and(at, value, order, ...) ((void)__atomic_fetch_and(at, value, order))
#define __nv_atomic_or(at, value, order, ...) ((void)__atomic_fetch_or(at, value, order))
#define __nv_atomic_xor(at, value, order, ...) ((void)__atomic_fetch_xor(at, value, order))
#define __nv_atomic_min(at, value, order, ...) ((void)__atomic_fetch_min(at, value, order))
#define __nv_atomic_max(at, value, order, ...) ((void)__atomic_fetch_max(at, value, order))
