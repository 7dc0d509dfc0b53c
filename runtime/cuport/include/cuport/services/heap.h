// Device malloc and free.
//
// The heap is cut into granules of 16 bytes, with one bit each that says whether it is taken. A
// thread claims a run of bits word by word, in rising order, and gives them back if another thread
// came first. No thread ever waits for another, so lanes in lockstep are safe; and free space joins
// up by itself. Each search starts where a shared cursor points, which keeps threads apart.
#pragma once

extern "C" __device__ void *__cuport_heap();

namespace __cuport {

class Heap {
public:
  static constexpr unsigned kGranuleBytes = 16;

  __device__ Heap() : header(static_cast<Header *>(__cuport_heap())) {
    // 32 granules and their word of bits take 516 bytes; the rest covers header and alignment.
    unsigned long long words = header->bytes < 32 ? 0 : (header->bytes - 32) / 516;
    granules = 32 * static_cast<unsigned>(words < (1U << 25) ? words : 1U << 25);
  }

  __device__ void *allocate(__SIZE_TYPE__ bytes) const {
    if (bytes / kGranuleBytes + 2 > granules) return nullptr;
    // The granule before the user's holds the length.
    unsigned length = static_cast<unsigned>((bytes + kGranuleBytes - 1) / kGranuleBytes) + 1;
    unsigned first = __atomic_fetch_add(&header->cursor, length, __ATOMIC_RELAXED) % granules;
    unsigned start = first;
    for (bool hasWrapped = false; !hasWrapped || start < first;) {
      if (start + length > granules) {
        if (hasWrapped) break;
        hasWrapped = true;
        start = 0;
      } else if (unsigned taken = endOfTaken(start, start + length)) {
        start = taken;
      } else if (claim(start, start + length)) {
        if (start != first) __atomic_store_n(&header->cursor, start + length, __ATOMIC_RELAXED);
        __nvvm_membar_gl();
        *reinterpret_cast<volatile unsigned *>(addressOf(start)) = length;
        return addressOf(start + 1);
      }
    }
    return nullptr;
  }

  __device__ void release(void *pointer) const {
    unsigned start = (static_cast<char *>(pointer) - addressOf(1)) / kGranuleBytes;
    unsigned length = *reinterpret_cast<volatile unsigned *>(addressOf(start));
    __nvvm_membar_gl();
    giveBack(start, start + length);
  }

private:
  struct Header {
    unsigned long long bytes;
    unsigned cursor;
    unsigned unused;
  };

  __device__ unsigned *wordOf(unsigned granule) const {
    return reinterpret_cast<unsigned *>(header + 1) + granule / 32;
  }
  __device__ char *addressOf(unsigned granule) const {
    __SIZE_TYPE__ before = 1 + (granules + 127) / 128;
    return reinterpret_cast<char *>(header) + (before + granule) * kGranuleBytes;
  }
  /// The bits of `start`'s word that lie between `start` and `end`.
  __device__ static unsigned maskOf(unsigned start, unsigned end) {
    return (end - start < 32 ? (1U << (end - start)) - 1 : ~0U) << start % 32;
  }

  /// A granule past a taken one of this range, with no free run before it that could do; or zero.
  __device__ unsigned endOfTaken(unsigned start, unsigned end) const {
    for (; start < end; start = (start | 31) + 1) {
      unsigned word = __atomic_load_n(wordOf(start), __ATOMIC_RELAXED);
      if (word == ~0U) return (start | 31) + 1;
      if (unsigned taken = word & maskOf(start, end)) return (start | 31) + 1 - __builtin_clz(taken);
    }
    return 0;
  }

  __device__ bool claim(unsigned start, unsigned end) const {
    for (unsigned next = start; next < end; next = (next | 31) + 1) {
      unsigned mask = maskOf(next, end);
      unsigned word = __atomic_load_n(wordOf(next), __ATOMIC_RELAXED);
      while (!(word & mask) && !__atomic_compare_exchange_n(wordOf(next), &word, word | mask, false,
                                                            __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
      }
      if (word & mask) {
        giveBack(start, next);
        return false;
      }
    }
    return true;
  }

  __device__ void giveBack(unsigned start, unsigned end) const {
    for (; start < end; start = (start | 31) + 1)
      __atomic_fetch_and(wordOf(start), ~maskOf(start, end), __ATOMIC_RELAXED);
  }

  Header *header;
  unsigned granules;
};

} // namespace __cuport

extern "C" {

__device__ inline void *malloc(__SIZE_TYPE__ size) noexcept {
  return __cuport::Heap().allocate(size);
}

__device__ inline void free(void *pointer) noexcept {
  if (pointer) __cuport::Heap().release(pointer);
}

} // extern "C"
