// What the asynchronous copies are made of. They are done on the spot, which every wait allows.
#pragma once
#pragma clang system_header

#include "tiles.h"

namespace __cuport {

/// What a `cuda::aligned_size_t` says about the addresses; a plain size says nothing.
template <class Size, class = void> constexpr size_t kPromisedAlignment = 1;
template <class Size>
constexpr size_t kPromisedAlignment<Size, decltype(void(Size::align))> = Size::align;

/// Each of `threads` threads copies its share, in the largest units that the types allow.
template <class To, class From, class Size>
CUPORT_DEVICE_FN void copyShare(size_t rank, size_t threads, To *to, const From *from, Size size) {
  typedef typename std::conditional<std::is_void<To>::value || std::is_void<From>::value, char,
                                    To>::type Element;
  constexpr bool kIsAligned = alignof(Element) % 4 == 0 || kPromisedAlignment<Size> % 4 == 0;
  const size_t bytes = size, words = kIsAligned ? bytes / 4 : 0;
  for (size_t i = rank; i < words; i += threads) ((unsigned *)to)[i] = ((const unsigned *)from)[i];
  for (size_t i = 4 * words + rank; i < bytes; i += threads)
    ((char *)to)[i] = ((const char *)from)[i];
}

} // namespace __cuport
