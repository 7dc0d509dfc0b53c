// What only source that is kept calls: CUDA's functions under names of their own, and the macros that
// a function's head may start with.

/// __ffs: the place of the lowest bit that is set, from 1, or else 0.
int cuport_ffs(ELEMENT value) { return 8 * sizeof(ELEMENT) - clz(value & -value); }

/// The upper half of a product.
ELEMENT cuport_mul_hi(ELEMENT left, ELEMENT right) { return mul_hi(left, right); }

/// __saturatef: within [0, 1], and 0 for a NaN.
float cuport_saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }

/// Makes each sub-group a warp, where those stand in for warps.
#if defined(CUPORT_SUBGROUPS) && !defined(CUPORT_NVIDIA)
#define cuport_whole_warps __attribute__((intel_reqd_sub_group_size(32)))
#else
#define cuport_whole_warps
#endif

/// Intel's CPU runtime gets some kernels like this one wrong when it widens them into vectors.
#if defined(cl_intel_vec_len_hint)
#define cuport_not_widened __attribute__((intel_vec_len_hint(1)))
#elif defined(CUPORT_SPIRV)
#define cuport_not_widened __attribute__((vec_type_hint(float16)))
#else
#define cuport_not_widened
#endif

/// PoCL miscompiles barriers under conditions, unless it is release 3 and does not optimise.
#if defined(CUPORT_SPIRV)
#define cuport_conditional_barriers __attribute__((section("conditional-barriers")))
#elif !defined(POCL_DEVICE_ADDRESS_BITS)
#define cuport_conditional_barriers
#elif __clang_major__ <= 15
#define cuport_conditional_barriers __attribute__((optnone))
#else
#error "this PoCL miscompiles barriers under conditions; translate these kernels with --form=block"
#endif

/// PoCL miscompiles barriers under conditions after which some work-items jump ahead.
#ifdef POCL_DEVICE_ADDRESS_BITS
#error "PoCL miscompiles barriers under conditions; translate these kernels with --form=block"
#endif
#define cuport_parts_after_barriers cuport_conditional_barriers

/// PoCL 7 may skip the last work of a kernel that can return before its barriers, unless one follows.
void cuport_rejoin(void) {
#if (defined(POCL_DEVICE_ADDRESS_BITS) && __clang_major__ > 15) || defined(CUPORT_SPIRV)
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

/// PoCL miscompiles barriers under conditions. So there, and in SPIR-V, a kernel that has them jumps to
/// one barrier at its start, and back. The phase is volatile to keep PoCL from adding others.
#if defined(POCL_DEVICE_ADDRESS_BITS) || defined(CUPORT_SPIRV)
#define cuport_next_phase(n) do { cuportPhase = n; goto cuportMeet; cuportPhase##n:; } while (0)
#define CUPORT_PHASE(n) case n: goto cuportPhase##n;
#define CUPORT_PHASES(jumps) \
  volatile int cuportPhase = 0; \
  goto cuportStart; \
  cuportMeet: barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); \
  if (cuportPhase < 0) return; \
  cuportStart: switch (cuportPhase) { jumps }
#else
#define cuport_next_phase(n)
#define CUPORT_PHASES(jumps)
#endif

/// __syncthreads, in a kernel that starts with CUPORT_PHASES.
#ifdef CUPORT_PHASE
#define cuport_barrier(n) cuport_next_phase(n)
#else
#define cuport_barrier(n) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

/// Ends a kernel that starts with CUPORT_PHASES.
#ifdef CUPORT_PHASE
#define cuport_end_phases() do { cuportPhase = -1; goto cuportMeet; } while (0)
#else
#define cuport_end_phases()
#endif

/// The body of a function that puts each `word` of its `value` through `shuffle`.
#define cuport_by_words(type, shuffle) \
  union { type whole; uint words[sizeof(type) / 4]; } bits = {value}; \
  for (uint at = 0; at < sizeof(type) / 4; at++) { \
    const uint word = bits.words[at]; \
    bits.words[at] = shuffle; \
  } \
  return bits.whole

/// __shfl_sync.
ELEMENT cuport_shfl(uint members, ELEMENT value, uint source, uint width) {
  cuport_by_words(ELEMENT, cuport_shuffle(members, word, source, (32 - width) << 8 | 31));
}

/// __shfl_up_sync.
ELEMENT cuport_shfl_up(uint members, ELEMENT value, uint delta, uint width) {
  cuport_by_words(ELEMENT, cuport_shuffle_up(members, word, delta, (32 - width) << 8));
}

/// __shfl_down_sync.
ELEMENT cuport_shfl_down(uint members, ELEMENT value, uint delta, uint width) {
  cuport_by_words(ELEMENT, cuport_shuffle_down(members, word, delta, (32 - width) << 8 | 31));
}

/// __shfl_xor_sync.
ELEMENT cuport_shfl_xor(uint members, ELEMENT value, uint flips, uint width) {
  cuport_by_words(ELEMENT, cuport_shuffle_xor(members, word, flips, (32 - width) << 8 | 31));
}

/// __any_sync.
int cuport_any(uint members, int vote) { return cuport_ballot(members, vote) != 0; }

/// __all_sync.
int cuport_all(uint members, int vote) { return cuport_ballot(members, !vote) == 0; }
