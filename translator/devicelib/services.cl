/// Reserves `bytes` for a PrintRecord in the status buffer, fills in its first three fields, and
/// returns its offset. Zero means that the buffer is full.
uint cuport_begin_record(__global uchar *status, uint bytes, uint argumentCount, uint isError) {
  volatile __global uint *used = (volatile __global uint *)status + 1;
  const uint capacity = used[1], start = atomic_add(used, bytes);
  // Once the buffer is full the count stands still, so that a flood cannot wrap it around.
  if (start > capacity) atomic_sub(used, bytes);
  if (start >= capacity) return 0;
  // The first record that does not fit ends the list.
  const bool fits = bytes <= capacity - start;
  __global uint *record = (__global uint *)(status + 16 + start);
  record[0] = fits ? bytes : 0;
  if (fits) record[1] = argumentCount | isError << 16;
  return fits ? 16 + start : 0;
}

/// Appends the record of a failed assert, whose strings are literals.
void cuport_print_assertion(__global uchar *status, ulong format, ulong file, uint line, ulong function, uint blockX, uint blockY, uint blockZ, uint threadX, uint threadY, uint threadZ, ulong condition) {
  const uint start = cuport_begin_record(status, 96, 10, 1);
  if (start == 0) return;
  __global ulong *fields = (__global ulong *)(status + start + 8);
  fields[0] = format, fields[1] = file, fields[2] = line, fields[3] = function;
  fields[4] = blockX, fields[5] = blockY, fields[6] = blockZ;
  fields[7] = threadX, fields[8] = threadY, fields[9] = threadZ;
  fields[10] = condition;
}

/// Fails the launch. The first thread to do so prints the format at `message`, unless that is zero.
void cuport_fail(__global uchar *status, uint error, ulong message) {
  if (atomic_cmpxchg((volatile __global uint *)status, 0, error) != 0 || message == 0) return;
  const uint record = cuport_begin_record(status, 16, 0, 1);
  if (record != 0) *(__global ulong *)(status + record + 8) = message;
}

/// The heap is a header of 16 bytes, a bit for each granule that says whether it is taken, and the
/// granules, of 16 bytes each. So 32 granules take 516 bytes.
uint cuport_heap_granules(__global uchar *heap) {
  return 32 * (uint)min((*(__global ulong *)heap - 32) / 516, 1UL << 25);
}

/// The offset in the heap of a granule.
ulong cuport_granule_offset(__global uchar *heap, uint granule) {
  return 16 * (1UL + (cuport_heap_granules(heap) + 127) / 128 + granule);
}

/// The bits of `start`'s word that lie between `start` and `end`.
uint cuport_granule_mask(uint start, uint end) {
  return (end - start < 32 ? (1u << (end - start)) - 1 : ~0u) << start % 32;
}

/// Marks granules as free.
void cuport_free_granules(volatile __global uint *bits, uint start, uint end) {
  for (; start < end; start = (start | 31) + 1)
    atomic_and(bits + start / 32, ~cuport_granule_mask(start, end));
}

/// Takes granules word by word, and gives them back if one is taken already. Returns zero, or the
/// granule at which to try again. No thread ever waits for another, so lanes in lockstep are safe.
uint cuport_take_granules(volatile __global uint *bits, uint start, uint end) {
  for (uint next = start; next < end; next = (next | 31) + 1) {
    const uint word = bits[next / 32];
    const uint taken = word == ~0u ? word : word & cuport_granule_mask(next, end);
    if (taken != 0) return (next | 31) + 1 - clz(taken);
  }
  for (uint next = start; next < end; next = (next | 31) + 1) {
    const uint mask = cuport_granule_mask(next, end);
    uint word = bits[next / 32];
    while ((word & mask) == 0) {
      const uint found = atomic_cmpxchg(bits + next / 32, word, word | mask);
      if (found == word) break;
      word = found;
    }
    if ((word & mask) != 0) {
      cuport_free_granules(bits, start, next);
      return (next | 31) + 1 - clz(word & mask);
    }
  }
  return 0;
}

/// malloc, with an offset in the heap for its result, or zero. Each search starts where a shared
/// cursor points, which keeps threads apart. The granule before the user's holds the length.
ulong cuport_allocate(__global uchar *heap, ulong bytes) {
  volatile __global uint *cursor = (volatile __global uint *)heap + 2, *bits = cursor + 2;
  const uint granules = cuport_heap_granules(heap);
  if (bytes / 16 + 2 > granules) return 0;
  const uint length = (uint)((bytes + 15) / 16) + 1, first = atomic_add(cursor, length) % granules;
  bool hasWrapped = false;
  for (uint start = first; !hasWrapped || start < first;) {
    if (start + length > granules) {
      if (hasWrapped) break;
      hasWrapped = true;
      start = 0;
      continue;
    }
    const uint retry = cuport_take_granules(bits, start, start + length);
    if (retry == 0) {
      if (start != first) atomic_xchg(cursor, start + length);
      cuport_fence_device();
      *(volatile __global uint *)(heap + cuport_granule_offset(heap, start)) = length;
      return cuport_granule_offset(heap, start + 1);
    }
    start = retry;
  }
  return 0;
}

/// free, for an offset in the heap.
void cuport_release(__global uchar *heap, ulong offset) {
  const uint start = (uint)((offset - cuport_granule_offset(heap, 1)) / 16);
  const uint length = *(volatile __global uint *)(heap + offset - 16);
  cuport_fence_device();
  cuport_free_granules((volatile __global uint *)heap + 4, start, start + length);
}

/// The bits of a float as a double, so that printing it needs no double precision.
ulongN cuport_widen_float_bits(uintN bits) {
  const uintN magnitude = bits & 0x7FFFFFFFu;
  const uintN shift = max(clz(magnitude), (uintN)8u) - 8u;
  const uintN bias = magnitude >= 0x7F800000u ? (uintN)1792u : 896u - shift;
  const uintN scale = magnitude == 0u ? (uintN)0u : bias;
  return convert_ulongN(bits >> 31) << 63 |
         (convert_ulongN(magnitude << shift) << 29) + (convert_ulongN(scale) << 52);
}
