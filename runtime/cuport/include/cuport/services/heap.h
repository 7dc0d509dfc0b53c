// Device malloc and free. The allocator is part of the translator's device library.
#pragma once
#pragma clang system_header

#define CUPORT_GLOBAL_BYTES __attribute__((address_space(1))) char *

extern "C" {

__device__ CUPORT_GLOBAL_BYTES __cuport_heap();
__device__ __SIZE_TYPE__ __cuport_allocate(CUPORT_GLOBAL_BYTES heap, __SIZE_TYPE__ bytes);
__device__ void __cuport_release(CUPORT_GLOBAL_BYTES heap, __SIZE_TYPE__ offset);

__device__ inline void *malloc(__SIZE_TYPE__ size) noexcept {
  const __SIZE_TYPE__ offset = __cuport_allocate(__cuport_heap(), size);
  return offset ? (char *)__cuport_heap() + offset : nullptr;
}

__device__ inline void free(void *pointer) noexcept {
  if (pointer) __cuport_release(__cuport_heap(), (char *)pointer - (char *)__cuport_heap());
}

} // extern "C"

#undef CUPORT_GLOBAL_BYTES
