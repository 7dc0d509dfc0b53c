/// OpenCL's own, which are `atomic_` for 32 bits and `atom_` for 64.
//> atomic_add
//> atomic_sub
//> atomic_xchg
//> atomic_and
//> atomic_or
//> atomic_xor
//> atomic_min
//> atomic_max
//> atom_add
//> atom_sub
//> atom_xchg
//> atom_and
//> atom_or
//> atom_xor
//> atom_min
//> atom_max
ELEMENT cuport_$1(volatile SPACE ELEMENT *address, ELEMENT value) { return $1(address, value); }

/// OpenCL's own.
//> atomic_cmpxchg
//> atom_cmpxchg
ELEMENT cuport_$1(volatile SPACE ELEMENT *address, ELEMENT expected, ELEMENT value) {
  return $1(address, expected, value);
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

/// OpenCL C 1.2 has no atomic addition of $3s.
//> global; global; float;  f32; f; uint;  atomic; cuport_add_flushing(as_float(expected), value);
//> local;  shared; float;  f32; f; uint;  atomic; as_float(expected) + value;
//> global; global; double; f64; d; ulong; atom;   as_double(expected) + value; #pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
//> local;  shared; double; f64; d; ulong; atom;   as_double(expected) + value; #pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
$9
$3 cuport_atomic_add_$1_$4(volatile __$1 $3 *address, $3 value) {
#ifdef CUPORT_NVIDIA
  $3 old;
  __asm__ volatile("atom.$2.add.$4 %0, [%1], %2;"
                   : "=$5"(old) : "l"((ulong)address), "$5"(value) : "memory");
  return old;
#else
  volatile __$1 $6 *bits = (volatile __$1 $6 *)address;
  $6 seen = *bits, expected;
  do {
    expected = seen;
    seen = $7_cmpxchg(bits, expected, as_$6($8));
  } while (seen != expected);
  return as_$3(seen);
#endif
}

/// atomicAdd of $1 in global memory; callers test the device first.
//> f16;    70; ushort; h
//> f16x2;  70; uint;   r
//> bf16;   90; ushort; h
//> bf16x2; 90; uint;   r
$3 cuport_native_add_$1(ulong address, $3 value) {
#if CUPORT_NVIDIA >= $2
  __asm__ volatile("atom.global.add.noftz.$1 %0, [%1], %0;" : "+$4"(value) : "l"(address) : "memory");
#endif
  return value;
}

/// CUDA's $1 starts again at a limit, where OpenCL's has none.
//> atomicInc; inc;       ; global; global; old >= limit ? 0 : old + 1
//> atomicInc; inc; _local; local;  shared; old >= limit ? 0 : old + 1
//> atomicDec; dec;       ; global; global; old == 0 || old > limit ? limit : old - 1
//> atomicDec; dec; _local; local;  shared; old == 0 || old > limit ? limit : old - 1
uint cuport_atomic_$2_wrapping$3(volatile __$4 uint *address, uint limit) {
#ifdef CUPORT_NVIDIA
  __asm__ volatile("atom.$5.$2.u32 %0, [%1], %0;" : "+r"(limit) : "l"((ulong)address) : "memory");
  return limit;
#else
  uint seen = *address, old;
  do {
    old = seen;
    seen = atomic_cmpxchg(address, old, $6);
  } while (seen != old);
  return seen;
#endif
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
