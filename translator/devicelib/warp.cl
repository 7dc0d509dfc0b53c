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

/// __shfl$1_sync; `bounds` packs the width as PTX does.
//>      ; idx;  <=; (lane & segment) | (step % cuport_warp_size & ~segment)
//> _up;   up;   >=; lane - step % cuport_warp_size
//> _down; down; <=; lane + step % cuport_warp_size
//> _xor;  bfly; <=; lane ^ step % cuport_warp_size
uint cuport_shuffle$1(uint members, uint value, uint step, uint bounds) {
#ifdef CUPORT_NVIDIA
  uint result;
  __asm__ volatile("shfl.sync.$2.b32 %0, %1, %2, %3, %4;"
                   : "=r"(result) : "r"(value), "r"(step), "r"(bounds), "r"(members));
  return result;
#else
  int lane = get_sub_group_local_id(), segment = bounds >> 8 & 31;
  int limit = (lane & segment) | (bounds & 31 & ~segment);
  int source = $4;
  return intel_sub_group_shuffle(value, source $3 limit ? source : lane);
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

/// __reduce_$2_sync.
//> add;  add; uint; u32; 0;        result + other
//> min;  min; int;  s32; INT_MAX;  min(result, other)
//> max;  max; int;  s32; INT_MIN;  max(result, other)
//> umin; min; uint; u32; UINT_MAX; min(result, other)
//> umax; max; uint; u32; 0;        max(result, other)
//> and;  and; uint; b32; UINT_MAX; result & other
//> or;   or;  uint; b32; 0;        result | other
//> xor;  xor; uint; b32; 0;        result ^ other
$3 cuport_reduce_$1($3 value, uint members) {
  $3 result = $5;
#ifdef CUPORT_NVIDIA
  __asm__ volatile("redux.sync.$2.$4 %0, %1, %2;" : "=r"(result) : "r"(value), "r"(members));
#else
  for (uint lane = 0; lane < cuport_warp_size; lane++) {
    $3 other = sub_group_broadcast(value, lane);
    if (members >> lane & 1) result = $6;
  }
#endif
  return result;
}
