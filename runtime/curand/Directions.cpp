#include "runtime/curand/Directions.h"

#include <bit>
#include <cstdlib>
#include <sys/mman.h>
#include <unistd.h>

#if __has_include(<boost/random/detail/sobol_table.hpp>)
#include <boost/random/detail/sobol_table.hpp>
#endif

namespace cuport::random {

#ifdef BOOST_RANDOM_SOBOL_MAX_DIMENSION

namespace {

using Table = boost::random::detail::qrng_tables::sobol;
static_assert(Table::max_dimension >= kSobolDimensions);

template <class Word> void computeDimension(size_t dimension, Word *vectors) {
  constexpr int kBits = 8 * sizeof(Word);
  const unsigned polynomial = dimension ? Table::polynomial(dimension - 1) : 0;
  const int degree = dimension ? std::bit_width(polynomial) - 1 : kBits;
  for (int bit = 0; bit < degree; ++bit)
    vectors[bit] = Word(dimension ? Table::minit(dimension - 1, bit) : 1) << (kBits - 1 - bit);
  for (int bit = degree; bit < kBits; ++bit) {
    vectors[bit] = vectors[bit - degree] >> degree;
    for (int back = 1; back <= degree; ++back)
      if (polynomial >> (degree - back) & 1) vectors[bit] ^= vectors[bit - back];
  }
}

template <class Word> Word *computeAll() {
  constexpr size_t kWords = 8 * sizeof(Word), kKnown = kSobolDimensions * kWords * sizeof(Word);
  // The known dimensions end where the pages that can be read do.
  const size_t page = sysconf(_SC_PAGESIZE), readable = (kKnown + page - 1) / page * page;
  void *pages = mmap(nullptr, page + kNvidiaSobolDimensions * kWords * sizeof(Word), PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED || mprotect(pages, readable, PROT_READ | PROT_WRITE) != 0) std::abort();
  Word *all = static_cast<Word *>(pages) + (readable - kKnown) / sizeof(Word);
  for (size_t dimension = 0; dimension < kSobolDimensions; ++dimension)
    computeDimension(dimension, all + dimension * kWords);
  return all;
}

} // namespace

bool hasSobolDirections() { return true; }

template <class Word> Word *sobolDirections() {
  static Word *const all = computeAll<Word>();
  return all;
}

#else

bool hasSobolDirections() { return false; }
template <class Word> Word *sobolDirections() { return nullptr; }

#endif

template unsigned *sobolDirections();
template unsigned long long *sobolDirections();

} // namespace cuport::random
