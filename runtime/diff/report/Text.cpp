#include "runtime/diff/report/Formats.h"
#include "runtime/diff/report/Verdict.h"

#include <algorithm>

namespace cuport::diff {
namespace {

constexpr size_t kMaxBuffersShown = 6;

/// Names come from files; none of them gets to steer the terminal.
std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return (letter < ' ' && letter != '\n') || letter == 0x7F; },
      '?');
  return text;
}

std::string extentText(const char *name, const Extent &extent, uint64_t count) {
  return std::string(name) + " max " + roughly(extent.max) + ", mean " +
         roughly(extent.sum / static_cast<double>(count));
}

std::string findingText(const Report &report, const Finding &finding, const std::string &label) {
  if (!finding.isMeasured()) return "";
  const Statistics &statistics = finding.statistics;
  if (statistics.differing == 0) return label + "identical\n";
  const std::string indent(label.size(), ' ');
  std::string text = label + grouped(statistics.differing) + " of " + grouped(statistics.count) +
                     " differ, " + grouped(statistics.outside) + " out of tolerance";
  if (finding.firstLaunchOutside && !report.isOfArrays)
    text += ", first in launch " + std::to_string(*finding.firstLaunchOutside);
  if (statistics.nanMismatches != 0)
    text += "; " + counted(statistics.nanMismatches, "NaN mismatch", "NaN mismatches");
  if (statistics.infinityMismatches != 0)
    text +=
        "; " + counted(statistics.infinityMismatches, "infinity mismatch", "infinity mismatches");
  const Scalar type = finding.series.type;
  text += "\n" + indent;
  if (isFloating(type)) text += extentText("ULP", statistics.ulp, statistics.count) + "; ";
  text += extentText("absolute", statistics.absolute, statistics.count) + "; " +
          extentText("relative", statistics.relative, statistics.count) + "\n" + indent + "worst " +
          finding.series.describe(statistics.worst.index);
  if (!report.isOfArrays) text += " in launch " + std::to_string(finding.worstLaunch);
  return text + ": reference " + toText(type, statistics.worst.reference.data()) + ", port " +
         toText(type, statistics.worst.port.data()) + "\n";
}

std::string bufferText(const Report &report, const KernelReport &kernel,
                       const BufferReport &buffer) {
  const Finding &own = buffer[Figure::Own];
  const Series &series = (own.isMeasured() ? own : buffer[Figure::Drift]).series;
  const std::string type = series.isTyped ? std::string(factsOf(series.type).name)
                                          : "type unknown, so compared exactly; see --type";
  if (report.isOfArrays)
    return "\n" + buffer.name + " (" + type + ")\n" + findingText(report, own, "  ");
  return "\n" + kernel.name + ": " + buffer.name + " (" + type + ")\n" +
         findingText(report, own, "  own error  ") +
         findingText(report, buffer[Figure::Drift], "  drift      ");
}

} // namespace

std::string summaryText(const Report &report) {
  const Verdict verdict = verdictOf(report);
  std::string text = verdict.headline + ". " + verdict.explanation + "\n";
  if (!report.divergence.empty() && text.find(report.divergence) == std::string::npos)
    text += report.divergence + ".\n";
  text += "  reference  " + report.reference + "\n  port       " + report.port + "\n";

  std::vector<std::pair<const KernelReport *, const BufferReport *>> rows;
  for (const KernelReport &kernel : report.kernels)
    for (const BufferReport &buffer : kernel.buffers)
      if (buffer[Figure::Own].statistics.differing + buffer[Figure::Drift].statistics.differing !=
          0)
        rows.emplace_back(&kernel, &buffer);
  // Where differences arise matters more than where they end up.
  std::ranges::sort(rows, std::less(), [](const auto &row) {
    const Statistics &own = (*row.second)[Figure::Own].statistics;
    return std::tuple(own.outside == 0, -own.maxError(),
                      -(*row.second)[Figure::Drift].statistics.maxError(), row);
  });
  for (size_t i = 0; i < std::min(rows.size(), kMaxBuffersShown); ++i)
    text += bufferText(report, *rows[i].first, *rows[i].second);
  if (rows.size() > kMaxBuffersShown)
    text += "\n" +
            counted(rows.size() - kMaxBuffersShown, "more buffer differs", "more buffers differ") +
            "; --html and --json list all.\n";
  for (const std::string &note : report.notes) text += "note: " + note + "\n";
  return printable(text);
}

std::string diagnosisText(const Diagnosis &diagnosis) {
  std::string text = "\nWhy " + diagnosis.kernel + " differs in launch " +
                     std::to_string(diagnosis.launch) + ": " + describe(diagnosis) + "\n";
  for (const std::string &line : diagnosis.evidence) text += "  " + line + "\n";
  if (diagnosis.shadow) text += "  " + describe(*diagnosis.shadow) + "\n";
  return printable(text);
}

} // namespace cuport::diff
