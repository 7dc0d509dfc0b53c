// What the asynchronous copies are made of. They are done on the spot, which every wait allows.
#pragma once
#pragma clang system_header

#include "tiles.h"

namespace cuda {

template <size_t Alignment> struct aligned_size_t {
  static constexpr size_t align = Alignment;
  __host__ __device__ constexpr explicit aligned_size_t(size_t bytes) : value(bytes) {}
  __host__ __device__ constexpr operator size_t() const { return value; }
  size_t value;
};

} // namespace cuda

namespace __cuport {

template <class Size> constexpr size_t kPromisedAlignment = 1;
template <size_t Alignment>
constexpr size_t kPromisedAlignment<cuda::aligned_size_t<Alignment>> = Alignment;

/// Each of `threads` threads copies its share, in the largest units that the types allow.
template <class To, class From, class Size>
CUPORT_DEVICE_FN void copyShare(size_t rank, size_t threads, To *to, const From *from, Size size) {
  typedef typename std::conditional<std::is_void<To>::value || std::is_void<From>::value, char,
                                    To>::type Element;
  constexpr bool kIsAligned = alignof(Element) % 4 == 0 || kPromisedAlignment<Size> % 4 == 0;
  const size_t bytes = size, words = kIsAligned ? bytes / 4 : 0;
  for (size_t i = rank; i < words; i += threads) ((unsigned *)to)[i] = ((const unsigned *)from)[i];
  for (size_t i = 4 * words + rank; i < bytes; i += threads) ((char *)to)[i] = ((const char *)from)[i];
}

} // namespace __cuport
