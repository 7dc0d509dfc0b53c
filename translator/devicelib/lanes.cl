/// Converts a vector lane by lane; some drivers' own conversions are slow.
#ifdef __clang__
#define cuport_convert(lanes, type) __builtin_convertvector(lanes, type)
#else
#define cuport_convert(lanes, type) convert_##type(lanes)
#endif

/// Picks 16 lanes of two vectors. Written lane by lane, a driver would also move them so.
#ifdef __clang__
#define cuport_pick(numbers, low, high, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p) \
  __builtin_shufflevector(low, high, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
#else
#define cuport_pick(numbers, low, high, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p) \
  shuffle2(low, high, (numbers)(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p))
#endif

/// blockDim.x, which is a constant if the program is built for one block shape.
uint cuport_block_size_x(uint given) {
#ifdef CUPORT_BLOCK_X
  return CUPORT_BLOCK_X;
#else
  return given;
#endif
}

/// blockDim.y, which is a constant if the program is built for one block shape.
uint cuport_block_size_y(uint given) {
#ifdef CUPORT_BLOCK_Y
  return CUPORT_BLOCK_Y;
#else
  return given;
#endif
}

/// blockDim.z, which is a constant if the program is built for one block shape.
uint cuport_block_size_z(uint given) {
#ifdef CUPORT_BLOCK_Z
  return CUPORT_BLOCK_Z;
#else
  return given;
#endif
}

/// The bytes of each of 32 lanes that fill a quarter of AVX-512's registers, or half of AVX2's.
cuport_inline uint cuport_room_for_sums(void) {
#ifdef __AVX512F__
  return 16;
#elif defined(CUPORT_CPU)
  return 8;
#else
  return 0;
#endif
}

/// A bit for each lane of a comparison's result.
cuport_inline uint cuport_lane_bits(int16 holds) {
#if defined(__AVX512DQ__)
  return __builtin_ia32_cvtd2mask512(holds);
#elif defined(__AVX__)
  return __builtin_ia32_movmskps256(as_float8(holds.lo)) |
         __builtin_ia32_movmskps256(as_float8(holds.hi)) << 8;
#else
  // Each byte keeps a different bit, and the product adds them up in the top one.
  ulong2 bytes = as_ulong2(cuport_convert(holds, char16)) & 0x8040201008040201UL;
  return bytes.x * 0x0101010101010101UL >> 56 | bytes.y * 0x0101010101010101UL >> 56 << 8;
#endif
}

/// The opposite: negative in the lanes whose bit is set.
cuport_inline int16 cuport_lane_signs(uint bits) {
  return as_int16((uint16)(bits) << (uint16)(31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, 16));
}

/// All ones in those lanes.
cuport_inline int16 cuport_lane_mask(uint bits) { return cuport_lane_signs(bits) < 0; }

/// The signs of four wide lanes.
cuport_inline long4 cuport_wide_signs(uint bits) {
  return as_long4((ulong4)(bits) << (ulong4)(63, 62, 61, 60));
}

/// A vector that may alias anything, at any address.
typedef ELEMENTN __attribute__((may_alias, aligned(1))) cuport_loose;

/// The same at the start of a cache line.
typedef ELEMENTN __attribute__((may_alias, aligned(64))) cuport_line;

/// A comparison's result, of which the compiler then does not know that it is one.
cuport_inline int16 cuport_wide_mask(int16 holds) {
#if defined(__AVX2__) && !defined(__AVX512F__)
  int8 low = holds.lo, high = holds.hi;
  __asm__("" : "+x"(low));
  __asm__("" : "+x"(high));
  return (int16)(low, high);
#else
  return holds;
#endif
}

/// `signs < 0 ? chosen : other`
cuport_inline ELEMENTN cuport_choose_lanes(int16 signs, ELEMENTN chosen, ELEMENTN other) {
#if defined(__AVX2__) && !defined(__AVX512F__)
  if (sizeof(ELEMENT) == 4) {
    const float16 yes = *(cuport_loose<float> *)&chosen, no = *(cuport_loose<float> *)&other;
    const float16 both = (float16)(__builtin_ia32_blendvps256(no.lo, yes.lo, as_float8(signs.lo)),
                                   __builtin_ia32_blendvps256(no.hi, yes.hi, as_float8(signs.hi)));
    return *(cuport_loose *)&both;
  }
  if (sizeof(ELEMENT) == 8) {
    const long16 wide = cuport_convert(signs, long16);
    float8 both[4];
    _Pragma("unroll") for (uint i = 0; i < 4; i++)
      both[i] = __builtin_ia32_blendvps256(((cuport_loose<8><float> *)&other)[i], ((cuport_loose<8><float> *)&chosen)[i], ((cuport_loose<8><float> *)&wide)[i]);
    return *(cuport_loose *)both;
  }
#endif
  return cuport_convert(signs < 0, ELEMENTN) != (ELEMENTN)0 ? chosen : other;
}

/// The same for the lanes in `bits`.
cuport_inline ELEMENTN cuport_choose_by_bits(uint bits, ELEMENTN chosen, ELEMENTN other) {
#ifdef __AVX512F__
  return cuport_choose_lanes(__builtin_ia32_selectd_512(bits, (int16)(-1), (int16)(0)), chosen, other);
#else
  return cuport_choose_lanes(sizeof(ELEMENT) == 8 ? cuport_wide_mask(cuport_lane_mask(bits)) : cuport_lane_signs(bits), chosen, other);
#endif
}

/// Loads the lanes in `bits` one by one.
__attribute__((noinline)) void cuport_load_each(__global const uchar *first, ELEMENTN *lanes, uint bits) {
  for (; bits; bits &= bits - 1) {
    uint lane = cuport_trailing_zeros<1><uint>(bits);
    ((cuport_loose<1> *)lanes)[lane] = ((__global const cuport_loose<1> *)first)[lane];
  }
}

/// Loads neighbouring elements, of which only those in `bits` are sure to exist.
cuport_inline ELEMENTN cuport_load_some(__global const uchar *first, uint bits) {
#ifdef __AVX2__
  if (sizeof(ELEMENT) >= 4 && bits != 0xFFFF) {
    // Even a load with no lanes takes long if its page is absent.
    if (!bits) return 0;
    void *from = (void *)(ulong)first;
#ifdef __AVX512F__
    int16 words = __builtin_ia32_loaddqusi512_mask(from, (int16)(0), bits);
    long16 longs = (long16)(__builtin_ia32_loaddqudi512_mask(from, (long8)(0), bits),
                            __builtin_ia32_loaddqudi512_mask((void *)((char *)from + 64), (long8)(0), bits >> 8));
#else
    int16 active = cuport_lane_signs(bits);
    int16 words = (int16)(__builtin_ia32_maskloadd256(from, active.lo), __builtin_ia32_maskloadd256((int8 *)from + 1, active.hi));
    long16 longs = (long16)(__builtin_ia32_maskloadq256(from, cuport_wide_signs(bits)), __builtin_ia32_maskloadq256((long4 *)from + 1, cuport_wide_signs(bits >> 4)),
                            __builtin_ia32_maskloadq256((long4 *)from + 2, cuport_wide_signs(bits >> 8)), __builtin_ia32_maskloadq256((long4 *)from + 3, cuport_wide_signs(bits >> 12)));
#endif
    return sizeof(ELEMENT) == 4 ? *(cuport_loose *)&words : *(cuport_loose *)&longs;
  }
#endif
#ifdef CUPORT_CPU
  // A CPU protects whole pages, so the neighbours of an element in its page can be read.
  if (bits == 0xFFFF || (bits && ((ulong)first & 4095) <= 4096 - sizeof(ELEMENTN)))
    return *(__global const cuport_loose *)first;
#endif
  ELEMENTN lanes = 0;
  if (bits) cuport_load_each(first, &lanes, bits);
  return lanes;
}

/// Stores the lanes in `bits` one by one.
__attribute__((noinline)) void cuport_store_each(__global uchar *first, const ELEMENTN *lanes, uint bits) {
  for (; bits; bits &= bits - 1) {
    uint lane = cuport_trailing_zeros<1><uint>(bits);
    ((__global cuport_loose<1> *)first)[lane] = ((const cuport_loose<1> *)lanes)[lane];
  }
}

/// Stores the lanes in `bits`, and leaves their neighbours to whoever else writes them.
cuport_inline void cuport_store_some(__global uchar *first, ELEMENTN value, uint bits) {
  ELEMENTN lanes = value;
#if defined(__AVX512BW__) && defined(__AVX512VL__)
  void *to = (void *)(ulong)first, *from = &lanes;
  if (sizeof(ELEMENT) == 1) __builtin_ia32_storedquqi128_mask(to, *(cuport_loose<char> *)from, bits);
  if (sizeof(ELEMENT) == 2) __builtin_ia32_storedquhi256_mask(to, *(cuport_loose<short> *)from, bits);
  if (sizeof(ELEMENT) == 4) __builtin_ia32_storedqusi512_mask(to, *(cuport_loose<int> *)from, bits);
  for (uint i = 0; sizeof(ELEMENT) == 8 && i < 2; i++)
    __builtin_ia32_storedqudi512_mask((void *)((char *)to + 64 * i), as_long8(((cuport_loose<uint> *)from)[i]), bits >> 8 * i);
#else
  if (bits == 0xFFFF)
    *(__global cuport_loose *)first = value;
#ifdef __AVX2__
  else if (bits && sizeof(ELEMENT) == 4)
    _Pragma("unroll") for (uint i = 0; i < 2; i++)
      __builtin_ia32_maskstored256((int8 *)(ulong)first + i, cuport_lane_signs(bits >> 8 * i).lo, ((cuport_loose<8><int> *)&lanes)[i]);
  else if (bits && sizeof(ELEMENT) == 8)
    _Pragma("unroll") for (uint i = 0; i < 4; i++)
      __builtin_ia32_maskstoreq256((long4 *)(ulong)first + i, cuport_wide_signs(bits >> 4 * i), ((cuport_loose<4><long> *)&lanes)[i]);
#endif
  else if (bits)
    cuport_store_each(first, &lanes, bits);
#endif
}

/// The same in a worker's own memory, where the neighbours can be written back unchanged.
cuport_inline void cuport_blend_into(__global uchar *first, ELEMENTN value, uint bits) {
  if (!bits) return;
  __global cuport_loose *place = (__global cuport_loose *)first;
  *place = cuport_choose_by_bits(bits, value, *place);
}

/// A vector of `load(lane, index)` for each lane.
#define cuport_each_lane(load) \
             load(s0, 0), load(s1, 1), load(s2, 2), load(s3, 3), \
             load(s4, 4), load(s5, 5), load(s6, 6), load(s7, 7), \
             load(s8, 8), load(s9, 9), load(sa, 10), load(sb, 11), \
             load(sc, 12), load(sd, 13), load(se, 14), load(sf, 15)

/// Loads elements that lie `stride` bytes apart.
cuport_inline ELEMENTN cuport_load_strided(__global const uchar *first, long stride) {
#define CUPORT_LOAD(lane, index) *(__global const cuport_loose<1> *)(first + index * stride)
  return (ELEMENTN)(cuport_each_lane(CUPORT_LOAD));
#undef CUPORT_LOAD
}

/// OpenCL's own prefetch does nothing on PoCL. On a CPU, any address will do.
cuport_inline void cuport_prefetch(__global const uchar *address) {
#if defined(CUPORT_CPU) && defined(__x86_64__)
  __builtin_prefetch((const void *)(ulong)address, 0, 2);
#elif defined(CUPORT_CPU)
  prefetch(address, 1);
#endif
}

/// Stores into an array that the kernel does not read. What lies beyond a cache's worth goes straight
/// to memory, which spares reading it first. The worker's last ticket waits for such stores.
cuport_inline void cuport_store_output(__global const uchar *array, __global uchar *first, ELEMENTN low,
                                       __global uchar *second, ELEMENTN high) {
#if defined(CUPORT_CACHED_BYTES) && defined(__x86_64__)
  if (first - array >= CUPORT_CACHED_BYTES && ((ulong)first | (ulong)second) % 64 == 0) {
    __builtin_nontemporal_store(low, (__global cuport_line *)first);
    __builtin_nontemporal_store(high, (__global cuport_line *)second);
    // The compiler would join these with the stores below, and forget the hint.
    __asm__ volatile("");
    return;
  }
#endif
  for (uint line = 0; line < sizeof(ELEMENTN); line += 64) {
    cuport_prefetch(first + 512 + line);
    cuport_prefetch(second + 512 + line);
  }
  *(__global cuport_loose *)first = low;
  *(__global cuport_loose *)second = high;
}

/// Swaps each lane with the one whose number differs in the bits of `flips`.
cuport_inline ELEMENTN cuport_flip_lanes(ELEMENTN lanes, uint flips) {
  if (flips & 1) lanes = lanes.s1032547698badcfe;
  if (flips & 2) lanes = lanes.s23016745ab89efcd;
  if (flips & 4) lanes = lanes.s45670123cdef89ab;
  return flips & 8 ? lanes.s89abcdef01234567 : lanes;
}

/// The same for a mask.
cuport_inline uint cuport_flip_bits(uint bits, uint flips) {
  if (flips & 1) bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
  if (flips & 2) bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
  if (flips & 4) bits = (bits & 0x0F0F) << 4 | (bits >> 4 & 0x0F0F);
  return flips & 8 ? (bits & 0xFF) << 8 | bits >> 8 : bits;
}

/// For each lane, the lane of `low` and `high` that `sources` names.
cuport_inline uint16 cuport_permute_lanes(uint16 low, uint16 high, uint16 sources) {
#ifdef __AVX512F__
  return as_uint16(__builtin_ia32_vpermi2vard512(as_int16(low), as_int16(sources), as_int16(high)));
#elif defined(__AVX2__)
  const int16 from = as_int16(sources);
#define CUPORT_PERMUTE(eight) \
  (int16)(__builtin_ia32_permvarsi256(as_int8(eight), from.lo), __builtin_ia32_permvarsi256(as_int8(eight), from.hi))
  const int16 isUpper = as_int16(sources << 28) < 0;
  return as_uint16(as_int16(sources << 27) < 0 ? (isUpper ? CUPORT_PERMUTE(high.hi) : CUPORT_PERMUTE(high.lo))
                                               : (isUpper ? CUPORT_PERMUTE(low.hi) : CUPORT_PERMUTE(low.lo)));
#undef CUPORT_PERMUTE
#else
  uint16 both[2] = {low, high};
  sources &= 31;
#define CUPORT_LOAD(lane, index) ((cuport_loose<1><uint> *)both)[sources.lane]
  return (uint16)(cuport_each_lane(CUPORT_LOAD));
#undef CUPORT_LOAD
#endif
}
