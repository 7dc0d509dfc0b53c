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
