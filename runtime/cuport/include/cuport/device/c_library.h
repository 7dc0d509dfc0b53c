// The part of the C and C++ libraries that device code has, and the headers that nvcc brings in
// unasked, which programs rely on.
#pragma once
#pragma clang system_header

#include "../services/heap.h"
#include "common.h"

#include <stddef.h>

CUPORT_DEVICE_FN void *memcpy(void *to, const void *from, size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}
CUPORT_DEVICE_FN void *memset(void *to, int value, size_t bytes) {
  return __builtin_memset(to, value, bytes);
}
CUPORT_DEVICE_FN long clock() { return __nvvm_read_ptx_sreg_clock64(); }

extern "C" {
__device__ int printf(const char *format, ...);
__device__ int vprintf(const char *format, const char *arguments);
__device__ __attribute__((noreturn)) void __assertfail(const char *condition, const char *file,
                                                       unsigned line, const char *function,
                                                       size_t characterSize);
}

/// What the C library's `assert` calls. As a template it does not clash with the declaration for
/// both sides that CCCL makes under NDEBUG.
template <class = void>
CUPORT_DEVICE_FN __attribute__((noreturn)) void
__assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
  __assertfail(condition, file, line, function, sizeof(char));
}

// With --expt-relaxed-constexpr, nvcc lets kernels call `at` and `value`, which would throw.
namespace std {
#define CUPORT_THROWER(name, ...)                                                                  \
  template <class... Rest>                                                                         \
  CUPORT_DEVICE_FN __attribute__((noreturn)) void __throw_##name(__VA_ARGS__) {                    \
    __builtin_trap();                                                                              \
  }
CUPORT_THROWER(out_of_range_fmt, const char *, Rest...)
CUPORT_THROWER(out_of_range, const char *)
CUPORT_THROWER(bad_optional_access, )
CUPORT_THROWER(bad_variant_access, Rest...)
#undef CUPORT_THROWER
} // namespace std

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cmath>
#include <cstdlib>
#include <new>
#include <utility>

#ifdef __GLIBCXX__
// What `at`, `value`, `get` and their kin call when they fail. Device code cannot throw.
#define CUPORT_TRAPS(name, ...)                                                                    \
  CUPORT_DEVICE_FN __attribute__((noreturn)) void __throw_##name(__VA_ARGS__) { __builtin_trap(); }
namespace std {
CUPORT_TRAPS(bad_optional_access)
CUPORT_TRAPS(bad_variant_access, bool)
CUPORT_TRAPS(bad_variant_access, const char *)
CUPORT_TRAPS(invalid_argument, const char *)
CUPORT_TRAPS(length_error, const char *)
CUPORT_TRAPS(logic_error, const char *)
CUPORT_TRAPS(out_of_range, const char *)
CUPORT_TRAPS(out_of_range_fmt, const char *, size_t, size_t)
CUPORT_TRAPS(out_of_range_fmt, const char *, const char *, size_t, size_t)
} // namespace std
#undef CUPORT_TRAPS
#endif

#ifdef __cpp_aligned_new
// malloc aligns to 16 bytes, so there is room before the object to say where the memory starts.
__device__ inline void *operator new(size_t bytes, std::align_val_t alignment) {
  char *start = (char *)malloc(bytes + (size_t)alignment + 16);
  if (!start) return nullptr;
  const size_t skipped = 16 + (-(size_t)(start + 16) & ((size_t)alignment - 1));
  ((size_t *)(start + skipped))[-1] = skipped;
  return start + skipped;
}
__device__ inline void operator delete(void *object, std::align_val_t) noexcept {
  if (object) free((char *)object - ((size_t *)object)[-1]);
}
__device__ inline void *operator new[](size_t bytes, std::align_val_t alignment) {
  return operator new(bytes, alignment);
}
__device__ inline void operator delete[](void *objects, std::align_val_t alignment) noexcept {
  operator delete(objects, alignment);
}
__device__ inline void operator delete(void *object, size_t, std::align_val_t alignment) noexcept {
  operator delete(object, alignment);
}
__device__ inline void operator delete[](void *objects, size_t,
                                         std::align_val_t alignment) noexcept {
  operator delete(objects, alignment);
}
#endif
