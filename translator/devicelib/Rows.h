// Lets one text be several helpers that differ in a few words.
//
// After its `///` lines a helper may have rows such as `//> add; +`. It is then written out once
// for each row, with the row's cells for `$1`, `$2` and so on. A line that only held an empty cell
// is left out.
#pragma once

#include <string>
#include <string_view>

namespace cuport::devicelib {

constexpr std::string_view kRowMark = "//>";

/// `helper` once for each of its rows.
std::string expandRows(std::string_view helper);

} // namespace cuport::devicelib
