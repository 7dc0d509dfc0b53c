// Numbers in text, as programs print them and spreadsheets save them.
#pragma once

#include "runtime/diff/arrays/Array.h"
#include "runtime/trace/File.h"

namespace cuport::diff {

/// Without a `type`, takes the narrowest of i64, f32 and f64 that keeps the digits given.
Array readTextTable(const trace::File &file, std::optional<Scalar> type);

} // namespace cuport::diff
