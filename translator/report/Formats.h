// The report as text for people, and as JSON. docs/report.md describes both.
#pragma once

#include "translator/report/Findings.h"

namespace cuport::report {

std::string textOf(const std::vector<KernelReport> &reports);
std::string jsonOf(const std::vector<KernelReport> &reports);

} // namespace cuport::report
