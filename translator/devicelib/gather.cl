// Loads and stores at an address for each lane. `bits` holds the active lanes; of those that store
// to one place, the highest wins.

/// The first active lane.
#define cuport_first_of(lanes, bits) ((cuport_loose<1><ELEMENT> *)&lanes)[cuport_trailing_zeros<1><uint>(bits) & 15]

/// Gives idle lanes the value of an active one, so that all can load.
cuport_inline ELEMENTN cuport_fill_idle_lanes(ELEMENTN places, uint bits) {
  if (bits == 0xFFFF) return places;
  return cuport_choose_by_bits(bits, places, (ELEMENTN)(cuport_first_of(places, bits)));
}

/// The address that lane 0 would have if the active lanes are neighbours, and otherwise zero.
cuport_inline ulong cuport_start_of_run(ulong16 addresses, ulong size, uint bits) {
  ulong16 starts = addresses - size * (ulong16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  ulong start = cuport_first_of<ulong>(starts, bits);
  return cuport_lane_bits(cuport_convert(starts != start, int16)) & bits ? 0 : start;
}

/// The same for indices in steps of `unit` bytes. Near the ends of their range they might wrap.
cuport_inline ulong cuport_start_of_indices(ulong base, uint16 indices, uint unit, uint size, uint bits) {
  uint16 starts = indices - size / unit * (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  uint start = bits == 0xFFFF ? starts.s0 : cuport_first_of<uint>(starts, bits);
  bool areApart = (cuport_lane_bits(starts != start) & bits) || (int)start > INT_MAX - 15 * (int)(size / unit);
  return areApart ? 0 : base + (long)(int)start * unit;
}

/// Loads from whole addresses. They often turn out to be neighbours.
cuport_inline ELEMENTN cuport_gather(ulongN addresses, uint bits) {
  if (!bits) return 0;
  ulong start = cuport_start_of_run<16><ulong>(addresses, sizeof(ELEMENT), bits);
  if (start) return cuport_load_some((__global const uchar *)start, bits);
#ifdef __AVX512F__
  long8 low = as_long8(addresses.lo), high = as_long8(addresses.hi);
  if (sizeof(ELEMENT) == 4) {
    int16 words = (int16)(__builtin_ia32_gatherdiv16si((int8)(0), 0, low, bits, 1), __builtin_ia32_gatherdiv16si((int8)(0), 0, high, bits >> 8, 1));
    return *(cuport_loose *)&words;
  }
  if (sizeof(ELEMENT) == 8) {
    long16 words = (long16)(__builtin_ia32_gatherdiv8di((long8)(0), 0, low, bits, 1), __builtin_ia32_gatherdiv8di((long8)(0), 0, high, bits >> 8, 1));
    return *(cuport_loose *)&words;
  }
#endif
  addresses = cuport_fill_idle_lanes<ulong>(addresses, bits);
#define CUPORT_LOAD(lane, index) *(__global const cuport_loose<1> *)addresses.lane
  return (ELEMENTN)(cuport_each_lane(CUPORT_LOAD));
#undef CUPORT_LOAD
}

/// Stores to whole addresses.
cuport_inline void cuport_scatter(ulongN addresses, ELEMENTN value, uint bits) {
  if (!bits) return;
  ulong start = cuport_start_of_run<16><ulong>(addresses, sizeof(ELEMENT), bits);
  if (start) {
    cuport_store_some((__global uchar *)start, value, bits);
    return;
  }
  for (; bits; bits &= bits - 1)
    *(__global cuport_loose<1> *)cuport_first_of<ulong>(addresses, bits) = cuport_first_of(value, bits);
}

/// A gather instruction takes its unit only as a literal.
#ifdef __AVX2__
#define cuport_with_unit(unit, gather, idle, base, at, active) \
  (unit == 8 ? gather(idle, base, at, active, 8) : unit == 4 ? gather(idle, base, at, active, 4) : \
   unit == 2 ? gather(idle, base, at, active, 2) : gather(idle, base, at, active, 1))
#endif

/// The CPU's own instruction.
#ifdef __AVX2__
cuport_inline uint16 cuport_gather_words(ulong base, int16 at, uint unit, uint bits) {
#ifdef __AVX512F__
  return as_uint16(cuport_with_unit(unit, __builtin_ia32_gathersiv16si, (int16)(0), (void *)base, at, bits));
#else
  const int16 active = cuport_lane_signs(bits);
  return as_uint16((int16)(cuport_with_unit(unit, __builtin_ia32_gatherd_d256, (int8)(0), (void *)base, at.lo, active.lo),
                           cuport_with_unit(unit, __builtin_ia32_gatherd_d256, (int8)(0), (void *)base, at.hi, active.hi)));
#endif
}
#endif

/// Loads `size` bytes, fewer than four, into the low end of each lane. The words that it reads reach
/// into no other page. Returns false if it cannot.
cuport_inline bool cuport_gather_narrow(ulong base, uint16 indices, uint unit, uint size, uint bits, uint16 *words) {
#ifdef __AVX2__
  if (unit > 2 || base % unit || size % unit || cuport_lane_bits(as_int16(indices) > INT_MAX - 4) & bits) return false;
  const uint16 before = min((indices * unit + (uint)base) & 3, 4 - size);
  *words = cuport_gather_words(base - 4 * unit, as_int16(indices + 4 - before / unit), unit, bits) >> 8 * before;
  return true;
#else
  return false;
#endif
}

/// Loads from `base + unit * index`, with signed indices.
cuport_inline ELEMENTN cuport_gather_apart(ulong base, uintN indices, uint unit, uint bits) {
  if (!bits) return 0;
  int16 at = as_int16(indices);
  uint16 lanes;
  if (sizeof(ELEMENT) < 4 && cuport_gather_narrow(base, indices, unit, sizeof(ELEMENT), bits, &lanes))
    return cuport_convert(lanes, ELEMENTN);
#ifdef __AVX2__
  if (sizeof(ELEMENT) == 4) {
    lanes = cuport_gather_words(base, at, unit, bits);
    return *(cuport_loose *)&lanes;
  }
#endif
#ifdef __AVX512F__
  if (sizeof(ELEMENT) == 8) {
    long16 words = (long16)(cuport_with_unit(unit, __builtin_ia32_gathersiv8di, (long8)(0), (void *)base, at.lo, bits),
                            cuport_with_unit(unit, __builtin_ia32_gathersiv8di, (long8)(0), (void *)base, at.hi, bits >> 8));
    return *(cuport_loose *)&words;
  }
#endif
  at = as_int16(cuport_fill_idle_lanes<uint>(indices, bits));
#define CUPORT_LOAD(lane, index) *(__global const cuport_loose<1> *)(base + (long)at.lane * unit)
  return (ELEMENTN)(cuport_each_lane(CUPORT_LOAD));
#undef CUPORT_LOAD
}

/// Loads the three bytes of a pixel.
cuport_inline uint16 cuport_gather_three(ulong base, uint16 indices, uint unit, uint bits) {
  uint16 words;
  if (cuport_gather_narrow(base, indices, unit, 3, bits, &words)) return words;
  words = 0;
  for (uint i = 0; i < 3; i++)
    words |= cuport_convert(cuport_gather_apart<16><uchar>(base + i, indices, unit, bits), uint16) << 8 * i;
  return words;
}

/// Stores there.
cuport_inline void cuport_scatter_apart(ulong base, uintN indices, uint unit, ELEMENTN value, uint bits) {
  if (bits == 0xFFFF) {
#define CUPORT_STORE(lane, index) *(__global cuport_loose<1> *)(base + (long)(int)indices.lane * unit) = value.lane
    cuport_each_lane(CUPORT_STORE);
#undef CUPORT_STORE
    return;
  }
  for (; bits; bits &= bits - 1)
    *(__global cuport_loose<1> *)(base + (long)cuport_first_of<int>(indices, bits) * unit) = cuport_first_of(value, bits);
}

/// Loads by indices that are mostly all the same.
cuport_inline ELEMENTN cuport_gather_same(ulong base, uintN indices, uint unit, uint bits) {
  if (!bits) return 0;
  const uint index = bits == 0xFFFF ? indices.s0 : cuport_first_of<uint>(indices, bits);
  if (cuport_lane_bits(indices != index) & bits) return cuport_gather_apart(base, indices, unit, bits);
  return *(__global const cuport_loose<1> *)(base + (long)(int)index * unit);
}

/// Loads by indices that may turn out to be neighbours.
cuport_inline ELEMENTN cuport_gather_indexed(ulong base, uintN indices, uint unit, uint bits) {
  ulong start = cuport_start_of_indices<16><uint>(base, indices, unit, sizeof(ELEMENT), bits);
  if (start) return cuport_load_some((__global const uchar *)start, bits);
  return cuport_gather_apart(base, indices, unit, bits);
}

/// Stores by such indices.
cuport_inline void cuport_scatter_indexed(ulong base, uintN indices, uint unit, ELEMENTN value, uint bits) {
  ulong start = cuport_start_of_indices<16><uint>(base, indices, unit, sizeof(ELEMENT), bits);
  if (start)
    cuport_store_some((__global uchar *)start, value, bits);
  else
    cuport_scatter_apart(base, indices, unit, value, bits);
}

/// Adds to the elements from `start` on, in a worker's own memory. Returns the lanes that it has not
/// added, which are all if `start` is zero.
cuport_inline uint cuport_add_to_own_run(ulong start, ELEMENTN addends, uint bits) {
  if (!start || !bits) return bits;
  cuport_blend_into((__global uchar *)start, *(__global const cuport_loose *)start + addends, bits);
  return 0;
}

/// The same atomically, in global memory, 16 bytes at a time. It leaves sums so small that NVIDIA's
/// flushing of denormals might change them.
cuport_outline uint cuport_add_to_run(ulong start, ELEMENTN addends, uint bits) {
#if defined(CUPORT_CPU) && defined(__AVX2__)
  if (!start || start % sizeof(ELEMENT)) return bits;
  const int width = 16 / sizeof(ELEMENT), lead = start % 16 / sizeof(ELEMENT);
  ELEMENT padded[24] = {0};
  *(cuport_loose *)(padded + 4) = addends;
  uint left = 0;
  for (int lane = -lead; lane < 16; lane += width) {
    const uint own = bits << 4 >> (lane + 4) & ((1 << width) - 1);
    if (!own) continue;
    const int4 isActive = ((int4)(own) & (width == 4 ? (int4)(1, 2, 4, 8) : (int4)(1, 1, 2, 2))) != 0;
    const ulong place = start + lane * (long)sizeof(ELEMENT);
    ulong2 seen[2] = {*(volatile __global ulong2 *)place, 0};
    for (bool isDone = false; !isDone;) {
      const cuport_loose<4> both = *(cuport_loose<4> *)seen + *(cuport_loose<4> *)(padded + 4 + lane);
      const int4 sum = *(cuport_loose<4><int> *)&both;
      const ulong2 wanted = as_ulong2(isActive ? sum : as_int4(seen[0]));
      if (width == 4 && (ELEMENT)0.5f && __builtin_ia32_movmskps(as_float4((sum & 0x7F800000) <= 0x0E000000)) & own) {
        left |= own << (lane + 4) >> 4;
        break;
      }
      ulong low = seen[0].x, high = seen[0].y;
      __asm__ volatile("lock cmpxchg16b (%3)" : "=@ccz"(isDone), "+a"(low), "+d"(high) : "r"(place), "b"(wanted.x), "c"(wanted.y) : "memory");
      seen[0] = (ulong2)(low, high);
    }
  }
  return left;
#else
  return bits;
#endif
}
