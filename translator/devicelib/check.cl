// What kernels built with --check call. `check` is laid out as runtime/image/CheckAbi.h says.

/// The start and size of the allocation that `address` lies in or ends at; null if there is none.
__global const ulong *cuport_find_allocation(__global const ulong *check, ulong address) {
  __global const ulong *table = check + check[0] / 8;
  ulong low = 0, high = check[1];
  while (low < high) {
    const ulong middle = (low + high) / 2;
    if (table[2 * middle] <= address) low = middle + 1;
    else high = middle;
  }
  return low != 0 && address - table[2 * low - 2] <= table[2 * low - 1] ? table + 2 * low - 2 : 0;
}

/// Whether an access stays in the allocation of the pointer that its address was computed from.
int cuport_is_allocated(__global const uchar *check, ulong base, ulong address, ulong bytes) {
  __global const ulong *range = cuport_find_allocation((__global const ulong *)check, base);
  if (!range) range = cuport_find_allocation((__global const ulong *)check, address);
  return range && bytes <= range[1] && address - range[0] <= range[1] - bytes;
}

/// Keeps the first bad access of a launch.
void cuport_report_access(__global uchar *check, uint site, ulong bytes, ulong address, ulong base,
                          ulong thread, ulong block) {
  __global ulong *fields = (__global ulong *)check;
  if (atomic_cmpxchg((volatile __global uint *)(fields + 2), 0, site) != 0) return;
  fields[3] = bytes;
  fields[4] = address;
  fields[5] = base;
  fields[6] = thread;
  fields[7] = block;
}
