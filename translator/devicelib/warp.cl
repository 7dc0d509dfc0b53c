/// Warp operations need NVIDIA's driver, or sub-groups of 32 that all take part.
#if !defined(CUPORT_NVIDIA) && !defined(CUPORT_SUBGROUPS)
#error "this kernel uses warp operations, which this device lacks; translate it with --form=block"
#endif
#define cuport_warp_size 32

/// A thread's place in its warp.
uint cuport_lane_index(void) {
#ifdef CUPORT_NVIDIA
  uint lane;
  __asm__("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
#else
  size_t row = get_local_id(2) * get_local_size(1) + get_local_id(1);
  return (row * get_local_size(0) + get_local_id(0)) % 32;
#endif
}

/// __syncwarp.
void cuport_sync_warp(uint members) {
#ifdef CUPORT_NVIDIA
  __asm__ volatile("bar.warp.sync %0;" ::"r"(members) : "memory");
#else
  (void)cuport_warp_size;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

/// __activemask.
uint cuport_active_mask(void) {
#ifdef CUPORT_NVIDIA
  uint lanes;
  __asm__ volatile("activemask.b32 %0;" : "=r"(lanes));
  return lanes;
#else
  return UINT_MAX >> (32 - cuport_warp_size);
#endif
}

/// __ballot_sync.
uint cuport_ballot(uint members, uint vote) {
#ifdef CUPORT_NVIDIA
  uint lanes;
  __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
                   : "=r"(lanes) : "r"(vote), "r"(members));
  return lanes;
#else
  return sub_group_reduce_add(vote << get_sub_group_local_id() % cuport_warp_size) & members;
#endif
}

/// __shfl_sync; `bounds` packs the width as PTX does.
uint cuport_shuffle(uint members, uint value, uint step, uint bounds) {
#ifdef CUPORT_NVIDIA
  uint result;
  __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, %3, %4;"
                   : "=r"(result) : "r"(value), "r"(step), "r"(bounds), "r"(members));
  return result;
#else
  int lane = get_sub_group_local_id(), segment = bounds >> 8 & 31;
  int limit = (lane & segment) | (bounds & 31 & ~segment);
  int source = (lane & segment) | (step % cuport_warp_size & ~segment);
  return intel_sub_group_shuffle(value, source <= limit ? source : lane);
#endif
}

/// __shfl_up_sync; `bounds` packs the width as PTX does.
uint cuport_shuffle_up(uint members, uint value, uint step, uint bounds) {
#ifdef CUPORT_NVIDIA
  uint result;
  __asm__ volatile("shfl.sync.up.b32 %0, %1, %2, %3, %4;"
                   : "=r"(result) : "r"(value), "r"(step), "r"(bounds), "r"(members));
  return result;
#else
  int lane = get_sub_group_local_id(), segment = bounds >> 8 & 31;
  int limit = (lane & segment) | (bounds & 31 & ~segment);
  int source = lane - step % cuport_warp_size;
  return intel_sub_group_shuffle(value, source >= limit ? source : lane);
#endif
}

/// __shfl_down_sync; `bounds` packs the width as PTX does.
uint cuport_shuffle_down(uint members, uint value, uint step, uint bounds) {
#ifdef CUPORT_NVIDIA
  uint result;
  __asm__ volatile("shfl.sync.down.b32 %0, %1, %2, %3, %4;"
                   : "=r"(result) : "r"(value), "r"(step), "r"(bounds), "r"(members));
  return result;
#else
  int lane = get_sub_group_local_id(), segment = bounds >> 8 & 31;
  int limit = (lane & segment) | (bounds & 31 & ~segment);
  int source = lane + step % cuport_warp_size;
  return intel_sub_group_shuffle(value, source <= limit ? source : lane);
#endif
}

/// __shfl_xor_sync; `bounds` packs the width as PTX does.
uint cuport_shuffle_xor(uint members, uint value, uint step, uint bounds) {
#ifdef CUPORT_NVIDIA
  uint result;
  __asm__ volatile("shfl.sync.bfly.b32 %0, %1, %2, %3, %4;"
                   : "=r"(result) : "r"(value), "r"(step), "r"(bounds), "r"(members));
  return result;
#else
  int lane = get_sub_group_local_id(), segment = bounds >> 8 & 31;
  int limit = (lane & segment) | (bounds & 31 & ~segment);
  int source = lane ^ step % cuport_warp_size;
  return intel_sub_group_shuffle(value, source <= limit ? source : lane);
#endif
}

/// __match_any_sync.
uint cuport_match_any(uint members, uint value) {
  uint lanes = 0;
#ifdef CUPORT_NVIDIA
  __asm__ volatile("match.any.sync.b32 %0, %1, %2;" : "=r"(lanes) : "r"(value), "r"(members));
#else
  for (uint lane = 0; lane < cuport_warp_size; lane++)
    lanes |= (uint)(sub_group_broadcast(value, lane) == value) << lane;
#endif
  return lanes & members;
}

/// The body of a reduction over the lanes in `members`.
#ifdef CUPORT_NVIDIA
#define cuport_reduction(type, instruction, start, combined) \
  type result; \
  __asm__ volatile("redux.sync." instruction " %0, %1, %2;" \
                   : "=r"(result) : "r"(value), "r"(members)); \
  return result
#else
#define cuport_reduction(type, instruction, start, combined) \
  type result = start; \
  for (uint lane = 0; lane < cuport_warp_size; lane++) { \
    type other = sub_group_broadcast(value, lane); \
    if (members >> lane & 1) result = combined; \
  } \
  return result
#endif

/// __reduce_add_sync.
uint cuport_reduce_add(uint value, uint members) {
  cuport_reduction(uint, "add.u32", 0, result + other);
}

/// __reduce_min_sync.
int cuport_reduce_min(int value, uint members) {
  cuport_reduction(int, "min.s32", INT_MAX, min(result, other));
}

/// __reduce_max_sync.
int cuport_reduce_max(int value, uint members) {
  cuport_reduction(int, "max.s32", INT_MIN, max(result, other));
}

/// __reduce_min_sync.
uint cuport_reduce_umin(uint value, uint members) {
  cuport_reduction(uint, "min.u32", UINT_MAX, min(result, other));
}

/// __reduce_max_sync.
uint cuport_reduce_umax(uint value, uint members) {
  cuport_reduction(uint, "max.u32", 0, max(result, other));
}

/// __reduce_and_sync.
uint cuport_reduce_and(uint value, uint members) {
  cuport_reduction(uint, "and.b32", UINT_MAX, result & other);
}

/// __reduce_or_sync.
uint cuport_reduce_or(uint value, uint members) {
  cuport_reduction(uint, "or.b32", 0, result | other);
}

/// __reduce_xor_sync.
uint cuport_reduce_xor(uint value, uint members) {
  cuport_reduction(uint, "xor.b32", 0, result ^ other);
}
