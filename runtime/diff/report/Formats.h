// A report for the terminal, for programs, and for the browser.
#pragma once

#include "runtime/diff/report/Report.h"

namespace cuport::diff {

/// The verdict and the figures. Causes come apart, as they take a while to find.
std::string summaryText(const Report &report);
std::string diagnosisText(const Diagnosis &diagnosis);

std::string jsonText(const Report &report);
/// One page that needs no other file.
std::string htmlText(const Report &report);

} // namespace cuport::diff
