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

/// Zero, which NVIDIA's compiler does not see through, though its assembler does.
cuport_inline long cuport_hidden_zero(long number) {
#ifdef CUPORT_NVIDIA
  __asm__("and.b64 %0, %0, 0;" : "+l"(number));
  return number;
#else
  return 0;
#endif
}

/// %globaltimer: nanoseconds since 1970.
ulong cuport_global_timer(void) {
#if defined(CUPORT_NVIDIA)
  ulong nanoseconds;
  __asm__ volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
  return nanoseconds;
#elif defined(__x86_64__) && defined(__linux__)
  // clock_gettime(CLOCK_REALTIME, now)
  ulong now[2], call = 228;
  __asm__ volatile("syscall" : "+a"(call) : "D"(0L), "S"(now) : "rcx", "r11", "memory");
  return now[0] * 1000000000 + now[1];
#else
#error "this kernel reads %globaltimer, and the device has no such clock; time it with events"
#endif
}

/// %nsmid. CUPORT_PROCESSORS is the device's number of compute units.
uint cuport_processor_count(void) {
#ifdef CUPORT_NVIDIA
  uint count;
  __asm__("mov.u32 %0, %%nsmid;" : "=r"(count));
  return count;
#else
  return CUPORT_PROCESSORS;
#endif
}

/// %smid. The block form has a work-group for each compute unit.
uint cuport_processor_index(void) {
#ifdef CUPORT_NVIDIA
  uint index;
  __asm__ volatile("mov.u32 %0, %%smid;" : "=r"(index));
  return index;
#else
  return get_group_id(0) % cuport_processor_count();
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

/// The compute capability of an NVIDIA GPU, times ten; zero elsewhere, and in the block form.
int cuport_nvidia_capability(void) {
#ifdef CUPORT_NVIDIA
  return CUPORT_NVIDIA;
#else
  return 0;
#endif
}

/// Zero. The runtime looks for this name, to learn that the host may update the same memory.
int cuport_shares_atomics(void) { return 0; }

/// The features that none of the program's textures has, as bits of its TextureFeature.
int cuport_textures_lack(void) {
#ifdef CUPORT_TEXTURES_LACK
  return CUPORT_TEXTURES_LACK;
#else
  return 0;
#endif
}

/// The sum of the products of four pairs of bytes.
cuport_inline uintN cuport_dot_bytes(uintN x, uintN y, uintN sum) {
#if CUPORT_NVIDIA >= 61 && LANES == 1
  __asm__("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(x), "r"(y));
#else
#pragma unroll
  for (int at = 0; at < 32; at += 8) sum += (x >> at & 255) * (y >> at & 255);
#endif
  return sum;
}

/// The same for signed bytes.
cuport_inline uintN cuport_dot_signed_bytes(uintN x, uintN y, uintN sum) {
#if CUPORT_NVIDIA >= 61 && LANES == 1
  __asm__("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(x), "r"(y));
#else
#pragma unroll
  for (int at = 0; at < 32; at += 8) sum += as_uintN((as_intN(x << at) >> 24) * (as_intN(y << at) >> 24));
#endif
  return sum;
}

/// Each of four nibbles picks a byte of `high:low` or, with its top bit, that byte's sign.
cuport_inline uintN cuport_permute_bytes(uintN low, uintN high, uintN selector) {
  uintN result = 0;
#if defined(CUPORT_NVIDIA) && LANES == 1
  __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(selector));
#else
#pragma unroll
  for (int at = 0; at < 32; at += 8, selector >>= 4) {
    const uintN byte = ((selector & 4) == 0 ? low : high) >> (selector & 3) * 8;
    result |= (((selector & 8) == 0 ? byte : as_uintN(as_intN(byte << 24) >> 31)) & 255) << at;
  }
#endif
  return result;
}

/// The same bits in the opposite order.
cuport_inline uintN cuport_reverse_bits(uintN x) {
#if defined(CUPORT_NVIDIA) && LANES == 1
  __asm__("brev.b32 %0, %0;" : "+r"(x));
  return x;
#else
  x = (x >> 1 & 0x55555555) | (x & 0x55555555) << 1;
  x = (x >> 2 & 0x33333333) | (x & 0x33333333) << 2;
  x = (x >> 4 & 0x0F0F0F0F) | (x & 0x0F0F0F0F) << 4;
  x = (x >> 8 & 0x00FF00FF) | (x & 0x00FF00FF) << 8;
  return x >> 16 | x << 16;
#endif
}

/// Sets x by an instruction, in the rounding that `mode` numbers.
#define cuport_in_mode(name, rest, result, input) \
  if (mode == 1) __asm__(name ".rz" rest : result(x) : input(y), input(z)); \
  if (mode == 2) __asm__(name ".rp" rest : result(x) : input(y), input(z)); \
  if (mode == 3) __asm__(name ".rm" rest : result(x) : input(y), input(z))

/// The same for the instruction that `operation` numbers.
#define cuport_round_natively(type, result, input) \
  if (operation == 0) { cuport_in_mode("add", type " %0, %0, %1;", result, input); } \
  if (operation == 1) { cuport_in_mode("mul", type " %0, %0, %1;", result, input); } \
  if (operation == 2) { cuport_in_mode("div", type " %0, %0, %1;", result, input); } \
  if (operation == 3) { cuport_in_mode("sqrt", type " %0, %0;", result, input); } \
  if (operation == 4) { cuport_in_mode("fma", type " %0, %0, %1, %2;", result, input); }

/// NVIDIA's arithmetic with a chosen rounding; callers test the device first.
cuport_inline floatN cuport_directed_f32(intN operation, intN mode, floatN x, floatN y, floatN z) {
#if defined(CUPORT_NVIDIA) && LANES == 1
  cuport_round_natively(cuport_ftz ".f32", "+f", "f")
#endif
  return x;
}

/// NVIDIA's arithmetic with a chosen rounding; callers test the device first.
cuport_inline doubleN cuport_directed_f64(intN operation, intN mode, doubleN x, doubleN y, doubleN z) {
#if defined(CUPORT_NVIDIA) && LANES == 1
  cuport_round_natively(".f64", "+d", "d")
#endif
  return x;
}

/// NVIDIA's saturating conversion to E4M3 or E5M2; callers test the device first.
cuport_inline ushortN cuport_native_to_fp8(floatN x, intN isE5m2) {
  ushortN pair = 0;
#if CUPORT_NVIDIA >= 89 && LANES == 1
  if (isE5m2) __asm__("cvt.rn.satfinite.e5m2x2.f32 %0, %1, %1;" : "=h"(pair) : "f"(x));
  else __asm__("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %1;" : "=h"(pair) : "f"(x));
#endif
  return pair;
}

/// NVIDIA's conversion of two E4M3 values to halves; callers test the device first.
cuport_inline uintN cuport_native_from_e4m3(ushortN pair) {
  uintN halves = 0;
#if CUPORT_NVIDIA >= 89 && LANES == 1
  __asm__("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(halves) : "h"(pair));
#endif
  return halves;
}
