// Warp operations for kept source in which all threads of a block come to each. They need no warps:
// on any driver but NVIDIA's they work through `lanes`, which has a word for each thread.

/// A work-item's place in its work-group.
uint cuport_local_rank(void) {
  const uint row = get_local_id(2) * get_local_size(1) + get_local_id(1);
  return row * get_local_size(0) + get_local_id(0);
}

/// The lanes of this work-item's warp: 32, or fewer in a work-group's last one.
uint cuport_local_lanes(void) {
  const uint size = get_local_size(0) * get_local_size(1) * get_local_size(2);
  return min(size - cuport_local_rank() / 32 * 32, 32u);
}

/// The `word` of another lane of the warp.
uint cuport_local_word_of(uint members, uint word, uint lane, __local uint *lanes) {
#ifdef CUPORT_NVIDIA
  __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, %2;" : "+r"(word) : "r"(lane), "r"(members));
#else
  lanes[cuport_local_rank()] = word;
  barrier(CLK_LOCAL_MEM_FENCE);
  word = lane < cuport_local_lanes() ? lanes[cuport_local_rank() / 32 * 32 + lane] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  return word;
}

/// The `value` of another lane of the warp.
ELEMENT cuport_local_value_of(uint members, ELEMENT value, uint lane, __local uint *lanes) {
  cuport_by_words(ELEMENT, cuport_local_word_of(members, word, lane, lanes));
}

/// __shfl_sync. The whole work-group must call it.
ELEMENT cuport_local_shfl(uint members, ELEMENT value, uint source, uint width,
                          __local uint *lanes) {
  const uint first = cuport_local_rank() % 32 & -width;
  return cuport_local_value_of(members, value, first | (source & (width - 1)), lanes);
}

/// __shfl_up_sync. The whole work-group must call it.
ELEMENT cuport_local_shfl_up(uint members, ELEMENT value, uint delta, uint width,
                             __local uint *lanes) {
  const uint lane = cuport_local_rank() % 32, source = lane - delta % 32;
  return cuport_local_value_of(members, value, (source ^ lane) < width ? source : lane, lanes);
}

/// __shfl_down_sync. The whole work-group must call it.
ELEMENT cuport_local_shfl_down(uint members, ELEMENT value, uint delta, uint width,
                               __local uint *lanes) {
  const uint lane = cuport_local_rank() % 32, source = lane + delta % 32;
  return cuport_local_value_of(members, value, (source ^ lane) < width ? source : lane, lanes);
}

/// __shfl_xor_sync. The whole work-group must call it.
ELEMENT cuport_local_shfl_xor(uint members, ELEMENT value, uint flips, uint width,
                              __local uint *lanes) {
  const uint lane = cuport_local_rank() % 32, source = lane ^ flips % 32;
  return cuport_local_value_of(members, value, source <= (lane | (width - 1)) ? source : lane, lanes);
}

/// __reduce_add_sync. The whole work-group must call it.
uint cuport_local_reduce_add(uint value, uint members, __local uint *lanes) {
  uint sum = 0;
#ifdef CUPORT_NVIDIA
  __asm__ volatile("redux.sync.add.u32 %0, %1, %2;" : "=r"(sum) : "r"(value), "r"(members));
#else
  lanes[cuport_local_rank()] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint lane = 0; lane < cuport_local_lanes(); lane++)
    sum += lanes[cuport_local_rank() / 32 * 32 + lane] * (members >> lane & 1);
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  return sum;
}

/// __ballot_sync. The whole work-group must call it.
uint cuport_local_ballot(uint members, uint vote, __local uint *lanes) {
#ifdef CUPORT_NVIDIA
  __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.ballot.b32 %0, p, %1; }"
                   : "+r"(vote) : "r"(members));
  return vote;
#else
  return cuport_local_reduce_add(vote ? 1u << cuport_local_rank() % 32 : 0, members, lanes);
#endif
}

/// __any_sync. The whole work-group must call it.
int cuport_local_any(uint members, int vote, __local uint *lanes) {
  return cuport_local_ballot(members, vote, lanes) != 0;
}

/// __all_sync. The whole work-group must call it.
int cuport_local_all(uint members, int vote, __local uint *lanes) {
  return cuport_local_ballot(members, !vote, lanes) == 0;
}

/// __activemask, where the whole work-group is.
uint cuport_local_active_mask(void) { return UINT_MAX >> (32 - cuport_local_lanes()); }

/// __syncwarp. The whole work-group must call it.
void cuport_local_sync_warp(uint members) {
#ifdef CUPORT_NVIDIA
  __asm__ volatile("bar.warp.sync %0;" ::"r"(members) : "memory");
#else
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}
