// The conclusions of a report, in the words that every form of it uses.
#pragma once

#include "runtime/diff/report/Report.h"

namespace cuport::diff {

struct Verdict {
  /// `identical`, `within-tolerance`, `drift`, `out-of-tolerance`, `diverged` or `incomplete`.
  std::string code;
  std::string headline;
  std::string explanation;
  int exitStatus = 0;
};

Verdict verdictOf(const Report &report);

/// `fusion`, `math-function`, ...: the name that JSON gives it.
std::string_view codeOf(Cause cause);
/// `multiply-add fusion, at step.cu:12`
std::string describe(const Diagnosis &diagnosis);
std::string describe(const ShadowResult &shadow);

/// Three significant digits.
std::string roughly(double value);
/// `1 launch`, `1,200 launches`.
std::string counted(uint64_t count, std::string_view singular, std::string_view plural);
std::string grouped(uint64_t count);

} // namespace cuport::diff
