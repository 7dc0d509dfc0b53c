#include "runtime/diff/report/Verdict.h"

#include <algorithm>
#include <charconv>

namespace cuport::diff {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kCauses = {{
    {"fusion", "multiply-add fusion"},
    {"math-function", "a math function"},
    {"division", "approximate division or root"},
    {"denormals", "denormals flushed to zero"},
    {"atomic-order", "the order of atomic operations"},
    {"bug", "not rounding: likely a bug"},
    {"not-established", "cause not established"},
}};

double largestError(const Report &report, Figure figure) {
  double largest = 0;
  for (const LaunchReport &launch : report.launches)
    if (launch[figure]) largest = std::max(largest, launch[figure]->error);
  return largest;
}

std::string nameOf(const Report &report, const LaunchReport &launch) {
  return "launch " + std::to_string(launch.number) + " (" + report.kernels[launch.kernel].name +
         ")";
}

Verdict judgeArrays(const Report &report) {
  if (!report.divergence.empty())
    return {"diverged", "DIFFERENT SHAPES", report.divergence + ".", 1};
  Statistics all;
  for (const BufferReport &buffer : report.kernels.front().buffers)
    all.merge(buffer[Figure::Own].statistics);
  const std::string values = counted(all.count, "value", "values");
  if (all.outside != 0)
    return {"out-of-tolerance", "OUT OF TOLERANCE",
            grouped(all.outside) + " of " + values + "; the largest error is " +
                roughly(all.maxError()) + ".",
            1};
  if (all.differing == 0) return {"identical", "IDENTICAL", values + " compared.", 0};
  return {"within-tolerance", "WITHIN TOLERANCE",
          grouped(all.differing) + " of " + values + " not identical; the largest error is " +
              roughly(all.maxError()) + ".",
          0};
}

Verdict judgeDrift(const Report &report, const LaunchReport &first) {
  const std::string drift = "passes the tolerance at " + nameOf(report, first) + " and reaches " +
                            roughly(largestError(report, Figure::Drift)) + ".";
  if (!report.foreignInput.empty())
    return {"drift", "OUT OF TOLERANCE", report.foreignInput + ". The drift " + drift, 1};
  if (!std::ranges::all_of(report.launches, [](const LaunchReport &launch) {
        return launch[Figure::Own].has_value();
      }))
    return {"drift", "OUT OF TOLERANCE",
            "The drift " + drift + " The own error of some launches is not known.", 1};
  return {"drift", "DRIFTS OUT OF TOLERANCE",
          "On the reference's inputs every launch is within tolerance (largest own error " +
              roughly(largestError(report, Figure::Own)) +
              "). The program amplifies these differences: the drift " + drift,
          1};
}

Verdict judgeLaunches(const Report &report) {
  if (const LaunchReport *first = report.firstLaunch(Figure::Own, &Level::isOutside))
    return {"out-of-tolerance", "OUT OF TOLERANCE",
            "Given the reference's inputs, " + nameOf(report, *first) + " is off by " +
                roughly((*first)[Figure::Own]->error) + ".",
            1};
  if (!report.divergence.empty()) return {"diverged", "DIVERGED", report.divergence + ".", 1};
  if (const LaunchReport *first = report.firstLaunch(Figure::Drift, &Level::isOutside))
    return judgeDrift(report, *first);
  const std::string launches = counted(report.launches.size(), "launch", "launches");
  const bool drifts = report.firstLaunch(Figure::Drift, &Level::differs) != nullptr;
  if (!drifts && !report.firstLaunch(Figure::Own, &Level::differs))
    return {"identical", "IDENTICAL", launches + " compared, bit for bit.", 0};
  return {"within-tolerance", "WITHIN TOLERANCE",
          launches + " compared; the largest own error is " +
              roughly(largestError(report, Figure::Own)) +
              (drifts ? ", and the largest drift " + roughly(largestError(report, Figure::Drift))
                      : "") +
              ".",
          0};
}

} // namespace

Verdict verdictOf(const Report &report) {
  Verdict verdict = report.isOfArrays ? judgeArrays(report) : judgeLaunches(report);
  if (report.troubles.empty()) return verdict;
  std::string explanation;
  for (const std::string &trouble : report.troubles) explanation += trouble + ". ";
  if (!report.launches.empty())
    explanation += "As far as it goes: " + verdict.headline + ". " + verdict.explanation;
  else
    explanation.pop_back();
  return {"incomplete", "INCOMPLETE", explanation, 2};
}

std::string_view codeOf(Cause cause) { return kCauses[static_cast<size_t>(cause)].first; }

std::string describe(const Diagnosis &diagnosis) {
  return std::string(kCauses[static_cast<size_t>(diagnosis.cause)].second) +
         (diagnosis.function.empty() ? "" : " (" + diagnosis.function + ")") +
         (diagnosis.position.empty() ? "" : ", at " + diagnosis.position);
}

std::string describe(const ShadowResult &shadow) {
  constexpr double kClearLead = 1.1;
  const auto [reference, port] = shadow;
  return "Against the port run in double precision, the reference is off by " + roughly(reference) +
         " and the port by " + roughly(port) + " (root mean square): " +
         (port > kClearLead * reference   ? "the reference is closer."
          : reference > kClearLead * port ? "the port is closer."
                                          : "neither is closer.");
}

std::string roughly(double value) {
  std::array<char, 32> text = {};
  const auto format =
      value != 0 && value < 0.01 ? std::chars_format::scientific : std::chars_format::general;
  const int precision = format == std::chars_format::scientific ? 2 : 3;
  return {text.data(), std::to_chars(text.begin(), text.end(), value, format, precision).ptr};
}

std::string grouped(uint64_t count) {
  std::string text = std::to_string(count);
  for (size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

std::string counted(uint64_t count, std::string_view singular, std::string_view plural) {
  return grouped(count) + " " + std::string(count == 1 ? singular : plural);
}

} // namespace cuport::diff
