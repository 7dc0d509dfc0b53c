// What cuport-cc wraps round an operand where nvcc takes a pointer and Clang does not. The same
// text may have other types in a template or macro, and those pass through unchanged.
#pragma once
#pragma clang system_header

#include "device/common.h"

namespace __cuport {

template <class Value> CUPORT_HOST_DEVICE_FN constexpr Value asNumber(Value value) { return value; }
template <class Target> CUPORT_HOST_DEVICE_FN unsigned long asNumber(Target *pointer) {
  return (unsigned long)pointer;
}

/// Arithmetic on `void *` counts bytes.
template <class Variable> struct InBytes {
  typedef __decay(Variable) Pointer;
  Variable pointer;

  __host__ __device__ Pointer operator+(long count) const { return (char *)pointer + count; }
  __host__ __device__ Pointer operator-(long count) const { return (char *)pointer - count; }
  __host__ __device__ Variable operator+=(long count) const { return pointer = *this + count; }
  __host__ __device__ Variable operator-=(long count) const { return pointer = *this - count; }
};

template <class Variable> constexpr bool isVoidPointer() {
  return __is_pointer(__decay(Variable)) && __is_void(__remove_pointer(__decay(Variable)));
}
template <class Variable>
CUPORT_HOST_DEVICE_FN typename EnableIf<isVoidPointer<Variable>(), InBytes<Variable>>::Type
inBytes(Variable &&pointer) {
  return {pointer};
}
template <class Variable>
CUPORT_HOST_DEVICE_FN typename EnableIf<!isVoidPointer<Variable>(), Variable>::Type
inBytes(Variable &&other) {
  return other;
}

} // namespace __cuport
