// Loads and stores with cache hints, and questions about address spaces.
#pragma once
#pragma clang system_header

#include "../../vector_types.h"
#include "common.h"

#include <stddef.h>

namespace __cuport {

/// Sees other blocks' writes, as a load that bypasses the L1 cache does.
template <class Unit, class Value> CUPORT_DEVICE_FN Value loadUncached(const Value *address) {
  struct {
    Unit units[sizeof(Value) / sizeof(Unit)];
  } copy;
#pragma unroll
  for (size_t i = 0; i < sizeof(Value) / sizeof(Unit); ++i)
    copy.units[i] = ((const volatile Unit *)address)[i];
  Value value;
  __builtin_memcpy(&value, &copy, sizeof(Value));
  return value;
}

template <size_t Alignment> struct UnitOf {
  typedef unsigned long long Type;
};
template <> struct UnitOf<4> {
  typedef unsigned Type;
};
template <> struct UnitOf<2> {
  typedef unsigned short Type;
};
template <> struct UnitOf<1> {
  typedef unsigned char Type;
};

} // namespace __cuport

// Programs add a template of their own for structs, which calls these and must win over ours.
#define CUPORT_PLAIN_LOAD(Value)                                                                   \
  CUPORT_DEVICE_FN Value __ldg(const Value *address) { return *address; }
#define CUPORT_PLAIN_LOADS(Type, name)                                                             \
  CUPORT_PLAIN_LOAD(Type) CUPORT_PLAIN_LOAD(name##2) CUPORT_PLAIN_LOAD(name##4)
CUPORT_PLAIN_LOADS(signed char, char)
CUPORT_PLAIN_LOADS(unsigned char, uchar)
CUPORT_PLAIN_LOADS(short, short)
CUPORT_PLAIN_LOADS(unsigned short, ushort)
CUPORT_PLAIN_LOADS(int, int)
CUPORT_PLAIN_LOADS(unsigned, uint)
CUPORT_PLAIN_LOADS(long long, longlong)
CUPORT_PLAIN_LOADS(unsigned long long, ulonglong)
CUPORT_PLAIN_LOADS(float, float)
CUPORT_PLAIN_LOADS(double, double)
CUPORT_PLAIN_LOAD(char)
CUPORT_PLAIN_LOAD(long)
CUPORT_PLAIN_LOAD(unsigned long)
#undef CUPORT_PLAIN_LOADS
#undef CUPORT_PLAIN_LOAD

#define CUPORT_LOAD(name, load)                                                                    \
  template <class Value, class... None>                                                            \
  CUPORT_DEVICE_FN Value name(const Value *address, None...) {                                     \
    return load(address);                                                                          \
  }
CUPORT_LOAD(__ldg, *)
CUPORT_LOAD(__ldca, *)
CUPORT_LOAD(__ldcs, *)
CUPORT_LOAD(__ldlu, *)
CUPORT_LOAD(__ldcg, __cuport::loadUncached<typename __cuport::UnitOf<alignof(Value)>::Type>)
CUPORT_LOAD(__ldcv, __ldcg)
#undef CUPORT_LOAD

#define CUPORT_STORE(name)                                                                         \
  template <class Value>                                                                           \
  CUPORT_DEVICE_FN void name(Value *address,                                                       \
                             typename __cuport::EnableIf<true, Value>::Type value) {               \
    *address = value;                                                                              \
  }
CUPORT_STORE(__stwb)
CUPORT_STORE(__stcg)
CUPORT_STORE(__stcs)
CUPORT_STORE(__stwt)
#undef CUPORT_STORE

#define CUPORT_SPACE(query, name, space)                                                           \
  CUPORT_DEVICE_FN unsigned query(const void *pointer) {                                           \
    return __nvvm_isspacep_##space(pointer);                                                       \
  }                                                                                                \
  CUPORT_DEVICE_FN size_t __cvta_generic_to_##name(const void *pointer) {                          \
    size_t address;                                                                                \
    asm("cvta.to." #space ".u64 %0, %1;" : "=l"(address) : "l"(pointer));                          \
    return address;                                                                                \
  }                                                                                                \
  CUPORT_DEVICE_FN void *__cvta_##name##_to_generic(size_t address) {                              \
    void *pointer;                                                                                 \
    asm("cvta." #space ".u64 %0, %1;" : "=l"(pointer) : "l"(address));                             \
    return pointer;                                                                                \
  }
CUPORT_SPACE(__isGlobal, global, global)
CUPORT_SPACE(__isShared, shared, shared)
CUPORT_SPACE(__isConstant, constant, const)
CUPORT_SPACE(__isLocal, local, local)
#undef CUPORT_SPACE
CUPORT_DEVICE_FN unsigned __isCtaShared(const void *pointer) { return __isShared(pointer); }

/// What `cuda::annotated_ptr` calls. The property is a hint to the cache.
CUPORT_DEVICE_FN void *__nv_associate_access_property(const void *pointer, unsigned long long) {
  return (void *)pointer;
}
