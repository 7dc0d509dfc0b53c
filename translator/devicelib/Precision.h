// Lets one text be the float and the double version of a helper.
//
// A helper that mentions `real`, `realN` or `EITHER` is known as `NAME_f32` and `NAME_f64`. In it,
// `word` and `uword` are the integers of `real`'s size, `EITHER(a, b)` is `a` for float and `b` for
// double, and floating literals have the type `real`. In any helper whose name has such a suffix,
// `cuport_g` means the `cuport_g` of the same suffix, if there is one.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace cuport::devicelib {

constexpr std::array<std::string_view, 2> kPrecisionSuffixes = {"_f32", "_f64"};
constexpr std::string_view kEither = "EITHER";

/// The one of kPrecisionSuffixes that ends `name`; empty if none does.
std::string_view precisionSuffix(std::string_view name);

std::string fillPrecision(std::string_view text, std::string_view suffix);

} // namespace cuport::devicelib
