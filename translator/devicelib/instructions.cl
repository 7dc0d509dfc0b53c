/// The upper half of a 128-bit product.
longN cuport_multiply_high_signed(longN left, longN right) { return mul_hi(left, right); }

/// The upper half of a 128-bit product.
ulongN cuport_multiply_high_unsigned(ulongN left, ulongN right) { return mul_hi(left, right); }

/// The processor's cycle counter, for which OpenCL has no function.
ulong cuport_clock64(void) {
#if defined(CUPORT_NVIDIA)
  ulong cycles;
  __asm__ volatile("mov.u64 %0, %%clock64;" : "=l"(cycles));
  return cycles;
#elif defined(__x86_64__) || defined(__AMDGCN__)
  return __builtin_readcyclecounter();
#else
#error "this kernel calls clock(), and the device has no cycle counter; time it with events"
#endif
}

/// Writes 16 aligned bytes of global memory, of which no other block may see only a part.
void cuport_store_together(ulong address, ulong first, ulong second) {
#if defined(CUPORT_NVIDIA)
  __asm__ volatile("st.volatile.global.v2.u64 [%0], {%1, %2};" ::"l"(address), "l"(first), "l"(second)
                   : "memory");
#else
  *(volatile __global ulong2 *)address = (ulong2)(first, second);
#endif
}
