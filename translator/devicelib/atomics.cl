/// Adds atomically.
ELEMENT cuport_atomic_add(volatile SPACE ELEMENT *address, ELEMENT value) {
  return atomic_add(address, value);
}

/// Subtracts atomically.
ELEMENT cuport_atomic_sub(volatile SPACE ELEMENT *address, ELEMENT value) {
  return atomic_sub(address, value);
}

/// Exchanges atomically.
ELEMENT cuport_atomic_xchg(volatile SPACE ELEMENT *address, ELEMENT value) {
  return atomic_xchg(address, value);
}

/// Clears bits atomically.
ELEMENT cuport_atomic_and(volatile SPACE ELEMENT *address, ELEMENT value) {
  return atomic_and(address, value);
}

/// Sets bits atomically.
ELEMENT cuport_atomic_or(volatile SPACE ELEMENT *address, ELEMENT value) {
  return atomic_or(address, value);
}

/// Flips bits atomically.
ELEMENT cuport_atomic_xor(volatile SPACE ELEMENT *address, ELEMENT value) {
  return atomic_xor(address, value);
}

/// Keeps the lesser value atomically.
ELEMENT cuport_atomic_min(volatile SPACE ELEMENT *address, ELEMENT value) {
  return atomic_min(address, value);
}

/// Keeps the greater value atomically.
ELEMENT cuport_atomic_max(volatile SPACE ELEMENT *address, ELEMENT value) {
  return atomic_max(address, value);
}

/// Compares and swaps atomically.
ELEMENT cuport_atomic_cmpxchg(volatile SPACE ELEMENT *address, ELEMENT expected, ELEMENT value) {
  return atomic_cmpxchg(address, expected, value);
}

/// Adds atomically.
ELEMENT cuport_atom_add(volatile SPACE ELEMENT *address, ELEMENT value) {
  return atom_add(address, value);
}

/// Subtracts atomically.
ELEMENT cuport_atom_sub(volatile SPACE ELEMENT *address, ELEMENT value) {
  return atom_sub(address, value);
}

/// Exchanges atomically.
ELEMENT cuport_atom_xchg(volatile SPACE ELEMENT *address, ELEMENT value) {
  return atom_xchg(address, value);
}

/// Clears bits atomically.
ELEMENT cuport_atom_and(volatile SPACE ELEMENT *address, ELEMENT value) {
  return atom_and(address, value);
}

/// Sets bits atomically.
ELEMENT cuport_atom_or(volatile SPACE ELEMENT *address, ELEMENT value) {
  return atom_or(address, value);
}

/// Flips bits atomically.
ELEMENT cuport_atom_xor(volatile SPACE ELEMENT *address, ELEMENT value) {
  return atom_xor(address, value);
}

/// Keeps the lesser value atomically.
ELEMENT cuport_atom_min(volatile SPACE ELEMENT *address, ELEMENT value) {
  return atom_min(address, value);
}

/// Keeps the greater value atomically.
ELEMENT cuport_atom_max(volatile SPACE ELEMENT *address, ELEMENT value) {
  return atom_max(address, value);
}

/// Compares and swaps atomically.
ELEMENT cuport_atom_cmpxchg(volatile SPACE ELEMENT *address, ELEMENT expected, ELEMENT value) {
  return atom_cmpxchg(address, expected, value);
}

/// NVIDIA GPUs treat denormals as zero in an atomic addition of floats in global memory.
float cuport_add_flushing(float left, float right) {
  float sum = left + right;
  // A denormal operand cannot change a sum this large.
  if ((as_uint(sum) & 0x7F800000) > 0x0E000000) return sum;
  if (!(as_uint(left) & 0x7F800000)) left *= 0.0f;
  if (!(as_uint(right) & 0x7F800000)) right *= 0.0f;
  sum = left + right;
  return as_uint(sum) & 0x7F800000 ? sum : sum * 0.0f;
}

/// OpenCL C 1.2 has no atomic addition of floats.
float cuport_atomic_add_global_f32(volatile __global uint *address, float value) {
#ifdef CUPORT_NVIDIA
  float old;
  __asm__ volatile("atom.global.add.f32 %0, [%1], %2;"
                   : "=f"(old) : "l"((ulong)address), "f"(value) : "memory");
  return old;
#else
  uint seen = *address, expected;
  do {
    expected = seen;
    seen = atomic_cmpxchg(address, expected, as_uint(cuport_add_flushing(as_float(expected), value)));
  } while (seen != expected);
  return as_float(seen);
#endif
}

/// OpenCL C 1.2 has no atomic addition of doubles.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
double cuport_atomic_add_global_f64(volatile __global ulong *address, double value) {
#ifdef CUPORT_NVIDIA
  double old;
  __asm__ volatile("atom.global.add.f64 %0, [%1], %2;"
                   : "=d"(old) : "l"((ulong)address), "d"(value) : "memory");
  return old;
#else
  ulong seen = *address, expected;
  do {
    expected = seen;
    seen = atom_cmpxchg(address, expected, as_ulong(as_double(expected) + value));
  } while (seen != expected);
  return as_double(seen);
#endif
}

/// OpenCL C 1.2 has no atomic addition of floats.
float cuport_atomic_add_local_f32(volatile __local uint *address, float value) {
#ifdef CUPORT_NVIDIA
  float old;
  __asm__ volatile("atom.shared.add.f32 %0, [%1], %2;"
                   : "=f"(old) : "l"((ulong)address), "f"(value) : "memory");
  return old;
#else
  uint seen = *address, expected;
  do {
    expected = seen;
    seen = atomic_cmpxchg(address, expected, as_uint(as_float(expected) + value));
  } while (seen != expected);
  return as_float(seen);
#endif
}

/// OpenCL C 1.2 has no atomic addition of doubles.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
double cuport_atomic_add_local_f64(volatile __local ulong *address, double value) {
#ifdef CUPORT_NVIDIA
  double old;
  __asm__ volatile("atom.shared.add.f64 %0, [%1], %2;"
                   : "=d"(old) : "l"((ulong)address), "d"(value) : "memory");
  return old;
#else
  ulong seen = *address, expected;
  do {
    expected = seen;
    seen = atom_cmpxchg(address, expected, as_ulong(as_double(expected) + value));
  } while (seen != expected);
  return as_double(seen);
#endif
}

/// The body of an atomic addition of 16-bit floats in global memory; callers test the device first.
#ifdef CUPORT_NVIDIA
#define cuport_native_add(capability, type, constraint) \
  if (CUPORT_NVIDIA >= capability) \
    __asm__ volatile("atom.global.add.noftz." type " %0, [%1], %0;" \
                     : constraint(value) : "l"(address) : "memory"); \
  return value
#else
#define cuport_native_add(capability, type, constraint) return value
#endif

/// atomicAdd of f16.
ushort cuport_native_add_f16(ulong address, ushort value) { cuport_native_add(70, "f16", "+h"); }

/// atomicAdd of f16x2.
uint cuport_native_add_f16x2(ulong address, uint value) { cuport_native_add(70, "f16x2", "+r"); }

/// atomicAdd of bf16.
ushort cuport_native_add_bf16(ulong address, ushort value) { cuport_native_add(90, "bf16", "+h"); }

/// atomicAdd of bf16x2.
uint cuport_native_add_bf16x2(ulong address, uint value) { cuport_native_add(90, "bf16x2", "+r"); }

/// The body of an atomic update that NVIDIA GPUs have an instruction for, and OpenCL has none.
#ifdef CUPORT_NVIDIA
#define cuport_wrapping_step(instruction, next) \
  __asm__ volatile(instruction ".u32 %0, [%1], %0;" : "+r"(limit) : "l"((ulong)address) : "memory"); \
  return limit
#else
#define cuport_wrapping_step(instruction, next) \
  uint seen = *address, old; \
  do { \
    old = seen; \
    seen = atomic_cmpxchg(address, old, next); \
  } while (seen != old); \
  return seen
#endif

/// CUDA's atomicInc starts again from zero at a limit, where OpenCL's has none.
uint cuport_atomic_inc_wrapping(volatile __global uint *address, uint limit) {
  cuport_wrapping_step("atom.global.inc", old >= limit ? 0 : old + 1);
}

/// CUDA's atomicInc starts again from zero at a limit, where OpenCL's has none.
uint cuport_atomic_inc_wrapping_local(volatile __local uint *address, uint limit) {
  cuport_wrapping_step("atom.shared.inc", old >= limit ? 0 : old + 1);
}

/// CUDA's atomicDec starts again from a limit at zero, where OpenCL's has none.
uint cuport_atomic_dec_wrapping(volatile __global uint *address, uint limit) {
  cuport_wrapping_step("atom.global.dec", old == 0 || old > limit ? limit : old - 1);
}

/// CUDA's atomicDec starts again from a limit at zero, where OpenCL's has none.
uint cuport_atomic_dec_wrapping_local(volatile __local uint *address, uint limit) {
  cuport_wrapping_step("atom.shared.dec", old == 0 || old > limit ? limit : old - 1);
}

/// Orders this thread's accesses as the other threads of its block see them.
void cuport_fence_block(void) { mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }

/// OpenCL's mem_fence promises nothing to other work-groups.
void cuport_fence_device(void) {
#if defined(CUPORT_NVIDIA)
  __asm__ volatile("membar.gl;" ::: "memory");
#elif defined(__x86_64__) || defined(__aarch64__) || defined(__AMDGCN__)
  __sync_synchronize();
#else
  mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

/// A barrier for a whole grid, all of whose blocks must be resident. `header` is a ScratchHeader.
void cuport_sync_grid(volatile __global uint *header) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 0 && get_local_id(1) == 0 && get_local_id(2) == 0) {
    volatile __global uint *arrived = header + 2, *generation = header + 3;
    uint mine = *generation;
    cuport_fence_device();
    if (atomic_inc(arrived) + 1 == get_num_groups(0) * get_num_groups(1) * get_num_groups(2)) {
      *arrived = 0;
      cuport_fence_device();
      atomic_inc(generation);
    }
    while (*generation == mine) {}
    cuport_fence_device();
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
