// NVIDIA's own instructions, for work that the translator also spells out for other devices.

/// A statement for compute capability 8.0 and later; callers test the device first.
#if CUPORT_NVIDIA >= 80
#define cuport_ptx(statement) __asm__ statement
#else
#define cuport_ptx(statement)
#endif

/// Keeps what computes `value`, or uses it, from moving past accesses and branches.
cuport_inline uint cuport_pin(uint value) {
  cuport_ptx(volatile("" : "+r"(value) : : "memory"));
  return value;
}

/// `value`, but not before `loaded` has been asked for. It takes no instruction.
//> 32; uint;  r
//> 64; ulong; l
cuport_inline $2 cuport_after_$1($2 value, uint loaded) {
  cuport_ptx(("" : "+$3"(value) : "r"(loaded)));
  return value;
}

/// The $1imum of $2 values.
//> max; f16;    ushort; h
//> min; f16;    ushort; h
//> max; bf16;   ushort; h
//> min; bf16;   ushort; h
//> max; f16x2;  uint;   r
//> min; f16x2;  uint;   r
//> max; bf16x2; uint;   r
//> min; bf16x2; uint;   r
cuport_inline $3 cuport_native_$1_$2($3 x, $3 y) {
  cuport_ptx(("$1.$2 %0, %0, %1;" : "+$4"(x) : "$4"(y)));
  return x;
}

/// One result register of a matrix product. The driver merges the calls into one instruction.
//> m16n8k16; f32; f16;  f16;  %0, %1, %2, %3; %4, %5, %6, %7; %8, %9
//> m16n8k16; f32; bf16; bf16; %0, %1, %2, %3; %4, %5, %6, %7; %8, %9
//> m16n8k16; f16; f16;  f16;  %0, %1;         %4, %5, %6, %7; %8, %9
//> m16n8k8;  f32; f16;  f16;  %0, %1, %2, %3; %4, %5;         %8
//> m16n8k8;  f32; bf16; bf16; %0, %1, %2, %3; %4, %5;         %8
//> m16n8k8;  f16; f16;  f16;  %0, %1;         %4, %5;         %8
//> m16n8k8;  f32; tf32; tf32; %0, %1, %2, %3; %4, %5, %6, %7; %8, %9
//> m16n8k4;  f32; tf32; tf32; %0, %1, %2, %3; %4, %5;         %8
//> m16n8k32; s32; s8;   s8;   %0, %1, %2, %3; %4, %5, %6, %7; %8, %9
//> m16n8k32; s32; s8;   u8;   %0, %1, %2, %3; %4, %5, %6, %7; %8, %9
//> m16n8k32; s32; u8;   s8;   %0, %1, %2, %3; %4, %5, %6, %7; %8, %9
//> m16n8k32; s32; u8;   u8;   %0, %1, %2, %3; %4, %5, %6, %7; %8, %9
//> m16n8k16; s32; s8;   s8;   %0, %1, %2, %3; %4, %5;         %8
//> m16n8k16; s32; u8;   u8;   %0, %1, %2, %3; %4, %5;         %8
//> m8n8k16;  s32; s8;   s8;   %0, %1;         %4;             %8
//> m8n8k16;  s32; u8;   u8;   %0, %1;         %4;             %8
cuport_inline uint cuport_mma_$1_$2_$3_$4(int result, uint a0, uint a1, uint a2, uint a3,
    uint b0, uint b1, uint c0, uint c1, uint c2, uint c3) {
  cuport_ptx(("mma.sync.aligned.$1.row.col.$2.$3.$4.$2 {$5}, {$6}, {$7}, {$5};"
              : "+r"(c0), "+r"(c1), "+r"(c2), "+r"(c3)
              : "r"(a0), "r"(a1), "r"(a2), "r"(a3), "r"(b0), "r"(b1)));
  return result == 0 ? c0 : result == 1 ? c1 : result == 2 ? c2 : c3;
}

/// One result register of ldmatrix, merged likewise. `row` and the result must be pinned.
//> x1;       x1;       %0
//> x2;       x2;       %0, %1
//> x4;       x4;       %0, %1, %2, %3
//> x1_trans; x1.trans; %0
//> x2_trans; x2.trans; %0, %1
//> x4_trans; x4.trans; %0, %1, %2, %3
cuport_inline uint cuport_ldmatrix_$1(int result, uint row) {
  uint m0 = 0, m1 = 0, m2 = 0, m3 = 0;
  cuport_ptx(("ldmatrix.sync.aligned.m8n8.$2.shared.b16 {$3}, [%4];"
              : "=r"(m0), "=r"(m1), "=r"(m2), "=r"(m3) : "r"(row)));
  return result == 0 ? m0 : result == 1 ? m1 : result == 2 ? m2 : m3;
}

/// Starts to fill $2 bytes of shared memory, of which those past `read` become zero.
//> ca; 4
//> ca; 8
//> ca; 16
//> cg; 16
cuport_inline void cuport_copy_async_$1$2(uint to, ulong from, uint read) {
  if (read == $2)
    cuport_ptx(volatile("cp.async.$1.shared.global [%0], [%1], $2;" : : "r"(to), "l"(from) : "memory"));
  else
    cuport_ptx(volatile("cp.async.$1.shared.global [%0], [%1], $2, %2;"
                        : : "r"(to), "l"(from), "r"(read) : "memory"));
}

/// Groups such copies, or waits for them.
//> commit;   commit_group
//> wait_all; wait_all
//> wait_0;   wait_group 0
//> wait_1;   wait_group 1
//> wait_2;   wait_group 2
//> wait_3;   wait_group 3
//> wait_4;   wait_group 4
//> wait_5;   wait_group 5
//> wait_6;   wait_group 6
cuport_inline void cuport_copies_$1(void) { cuport_ptx(volatile("cp.async.$2;" : : : "memory")); }

/// Counts this warp at barrier `id`, which opens at `count` threads.
//> arrive
//> sync
cuport_inline void cuport_barrier_$1(uint id, uint count) {
  cuport_ptx(volatile("barrier.$1 %0, %1;" : : "r"(id), "r"(count) : "memory"));
}

/// Waits there, and gives the number of threads whose vote is not zero.
cuport_inline uint cuport_barrier_count(uint id, uint count, uint vote) {
  cuport_ptx(volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; barrier.red.popc.u32 %0, %1, %2, p; }"
                      : "+r"(vote) : "r"(id), "r"(count) : "memory"));
  return vote;
}
