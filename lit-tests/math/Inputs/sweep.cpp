// Checks the math API on a device against MPFR.
//
//   sweep SAMPLES [NAME...]   prints each function's largest error; fails if one is out of bounds
//   sweep --table             prints the tables of docs/math.md
#include "evaluate.h"
#include "exact.h"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <limits>
#include <random>
#include <string>
#include <type_traits>

using exact::Exact;

namespace {

struct Row {
  const char *names[2]; ///< For float, and for double if there is one.
  Exact (*reference)(const Exact &x, const Exact &y, const Exact &z, const Exact &w, int n);
  int ulps[2];
  double low, high;
  double (*absoluteError)(double x, int n, double ulp, bool isFloat);
  const char *note;
  mpfr_rnd_t mode = MPFR_RNDN;
};

#define EITHER(single, twice) (isFloat ? single : twice)
#define WAVE_ERROR EITHER(2.2e-6, 5e-12)
#define WAVE_TEXT "from 8 on, absolute error 2.2e-6 (double: 5e-12)"
#define ROW(single, twice, value, singleUlps, twiceUlps, low, high, error, ...)                    \
  {{single, twice},                                                                                \
   [](const Exact &x, const Exact &y, const Exact &z, const Exact &w, int n) { return value; },    \
   {singleUlps, twiceUlps},                                                                        \
   low,                                                                                            \
   high,                                                                                           \
   [](double x, int n, double ulp, bool isFloat) -> double { return error; },                      \
   __VA_ARGS__},
#define LOOSER(name, arguments, ...) ROW(#name "f", #name, __VA_ARGS__)
#define BOUNDED(...) LOOSER(__VA_ARGS__, 0, "")
#define FAST(name, arguments, value, ulps, ...) ROW(#name, nullptr, value, ulps, 0, __VA_ARGS__)
#define IN_MODE(single, twice, value, suffix, mode)                                                \
  ROW(#single suffix, #twice suffix, value, 0, 0, -10, 10, 0, "", mode)
#define ROUNDED(single, twice, arguments, value)                                                   \
  IN_MODE(single, twice, value, "_rn", MPFR_RNDN)                                                  \
  IN_MODE(single, twice, value, "_rz", MPFR_RNDZ) IN_MODE(single, twice, value, "_ru", MPFR_RNDU)  \
      IN_MODE(single, twice, value, "_rd", MPFR_RNDD)
const Row kRows[] = {
#include "functions.def"
};

template <class Real> using Bits = std::conditional_t<sizeof(Real) == 4, int32_t, int64_t>;

/// Numbers the floating-point values in order, with both zeros at 0.
template <class Real> long double rank(Real x) {
  const Real size = std::fabs(x);
  Bits<Real> bits;
  std::memcpy(&bits, &size, sizeof bits);
  return x < 0 ? -bits : bits;
}

template <class Real> std::vector<Arguments<Real>> chooseArguments(const Row &row, int samples) {
  using Limits = std::numeric_limits<Real>;
  std::mt19937_64 random(samples);
  const auto uniform = [&](double low, double high) {
    return low + (high - low) * std::ldexp(random() >> 11, -53);
  };
  const auto draw = [&](int kind) -> Real {
    const double inRange = uniform(row.low, row.high), shrink = std::exp2(-uniform(0, 60));
    Real anything;
    const Bits<Real> bits = random();
    std::memcpy(&anything, &bits, sizeof bits);
    switch (kind % 8) {
    case 0: return anything;
    case 1: return inRange * shrink;
    case 2: return std::rint(uniform(-3, 3)) + uniform(-1, 1) * shrink;
    case 3: return std::rint(inRange) * (random() % 2 ? M_PI_2 : 0.5);
    case 4: return uniform(std::max(row.low, -2.0), std::min(row.high, 2.0));
    case 5: return uniform(std::max(row.low, -30.0), std::min(row.high, 30.0));
    default: return inRange;
    }
  };

  std::vector<Arguments<Real>> all;
  std::vector<Real> specials = {
      0, 0.5, 1, 2, 3, Limits::denorm_min(), Limits::min(), Limits::max(), Limits::infinity()};
  for (size_t i = specials.size(); i-- > 0;) specials.push_back(-specials[i]);
  specials.push_back(Limits::quiet_NaN());
  for (Real x : specials)
    for (Real y : specials)
      all.push_back({x, y, specials[random() % specials.size()], 0, int(random() % 4)});
  // The first zeros of Bessel functions, where relative error is hardest to keep.
  for (double zero : {2.404825557695773, 3.8317059702075125, 0.8935769662791675, 5.429681040794135})
    for (int bits = 4; bits < 60; bits += 2)
      all.push_back({Real(zero + std::exp2(-bits)), 1, 1, 1, 0});
  for (int i = 0; i < samples; ++i) {
    // Runs of one kind reach the paths that need all lanes of a vector to be ordinary.
    const int kind = i / 32, other = kind / 8;
    const Real x = draw(kind), y = draw(other), z = i % 4 == 0 ? -x * y : draw(other);
    all.push_back({x, y, z, draw(kind), int(uniform(-2200, 2200)) >> i % 8});
  }
  // The fast intrinsics promise nothing outside their range.
  const auto isOutside = [&](const Arguments<Real> &a) {
    return !(std::min(a.x, a.y) >= row.low && std::max(a.x, a.y) <= row.high && a.y == a.y);
  };
  if (!row.names[1]) all.erase(std::remove_if(all.begin(), all.end(), isOutside), all.end());
  return all;
}

template <class Real> bool isWithinBounds(const Row &row, int samples) {
  constexpr bool kIsFloat = sizeof(Real) == sizeof(float);
  const char *name = row.names[!kIsFloat];
  const auto arguments = chooseArguments<Real>(row, samples);
  const std::vector<Real> results = evaluate(&row - kRows, name, arguments);
  exact::mode = row.mode;
  long double worst = 0;
  int failures = 0;
  uint32_t hash = 0; // Equal between two builds that agree to the bit.
  for (size_t i = 0; i < results.size(); ++i) {
    const auto [x, y, z, w, n] = arguments[i];
    const Exact value = row.reference(x, y, z, w, n);
    const Real expected = kIsFloat ? value.toFloat() : value.toDouble(), actual = results[i];
    hash = hash * 16777619 + (std::isnan(actual) ? 0 : int64_t(rank(actual)) % 4294967291);
    if (std::isnan(expected) && std::isnan(actual)) continue;
    const double ulp = std::nextafter(std::fabs(expected), Real(INFINITY)) - std::fabs(expected);
    const double allowed = row.absoluteError(x, n, std::isfinite(ulp) ? ulp : 0, kIsFloat);
    if (allowed > 0 && std::fabs(actual - expected) <= allowed) continue;
    const long double ulps = std::fabs(rank(actual) - rank(expected));
    const bool isWrongKind = std::isnan(expected) || std::isnan(actual) ||
                             (std::signbit(expected) != std::signbit(actual) && ulps == 0);
    worst = std::max(worst, ulps);
    if ((isWrongKind || ulps > row.ulps[!kIsFloat]) && ++failures <= 3)
      std::printf("  %s at x=%a y=%a z=%a n=%d gives %a, not %a\n", name, x, y, z, n, actual,
                  expected);
  }
  std::printf("%s: %.0Lf of %d ULPs, %d of %zu wrong, hash %08x\n", name, worst,
              row.ulps[!kIsFloat], failures, results.size(), hash);
  return failures == 0;
}

void printTable() {
  std::puts("| function | float | double | also allowed |\n|---|---|---|---|");
  for (const Row &row : kRows) {
    if (row.mode != MPFR_RNDN) continue;
    if (!row.names[1])
      std::printf("| `%s` | %d | | %s |\n", row.names[0], row.ulps[0], row.note);
    else
      std::printf("| `%s`, `%s` | %d | %d | %s |\n", row.names[0], row.names[1], row.ulps[0],
                  row.ulps[1], row.note);
  }
}

} // namespace

int main(int argc, char **argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (!words.empty() && words[0] == "--table") return printTable(), 0;
  const int samples = words.empty() ? 0 : std::atoi(argv[1]);
  if (samples <= 0)
    return std::fputs("usage: sweep SAMPLES [NAME...] | sweep --table\n", stderr), 2;
  const auto isChosen = [&](const char *name) {
    return name && (words.size() == 1 || std::count(words.begin(), words.end(), name) > 0);
  };
  int checked = 0, failed = 0;
  for (const Row &row : kRows) {
    if (isChosen(row.names[0])) ++checked, failed += !isWithinBounds<float>(row, samples);
    if (isChosen(row.names[1])) ++checked, failed += !isWithinBounds<double>(row, samples);
  }
  std::printf("%d functions checked, %d out of bounds\n", checked, failed);
  return checked == 0 || failed != 0;
}
