#pragma once

#include "runtime/diff/report/Report.h"

namespace cuport::diff {

/// Compares the arrays in two files, and fills in all of `report` but its tolerance.
void compareArrays(const std::string &referencePath, const std::string &portPath,
                   std::optional<Scalar> type, Report &report);

} // namespace cuport::diff
