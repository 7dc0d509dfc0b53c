#include "runtime/diff/report/Formats.h"
#include "runtime/diff/report/Verdict.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace cuport::diff {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view kPage =
#include "Page.html.inc"
    ;

/// JSON has no infinity.
Json number(double value) { return std::isfinite(value) ? Json(value) : Json("inf"); }

template <typename Value> Json orNull(const std::optional<Value> &value) {
  return value ? Json(*value) : Json();
}

Json orNull(const std::string &text) { return text.empty() ? Json() : Json(text); }

Json toJson(const Extent &extent, uint64_t count) {
  return {{"max", number(extent.max)}, {"mean", number(extent.sum / static_cast<double>(count))}};
}

Json toJson(const ErrorMap &map) {
  Json errors = Json::array();
  for (const float error : map.errors) errors.push_back(number(std::stod(roughly(error))));
  return {{"rowLength", map.rowLength},
          {"cellWidth", map.cellWidth},
          {"cellHeight", map.cellHeight},
          {"columns", map.columns},
          {"errors", std::move(errors)}};
}

Json toJson(const Finding &finding, bool withMap) {
  if (!finding.isMeasured()) return {};
  const Statistics &statistics = finding.statistics;
  const Statistics::Worst &worst = statistics.worst;
  std::vector histogram(statistics.histogram.begin(), statistics.histogram.end());
  while (!histogram.empty() && histogram.back() == 0) histogram.pop_back();
  Json json = {{"values", statistics.count},
               {"differing", statistics.differing},
               {"outOfTolerance", statistics.outside},
               {"firstLaunchOutOfTolerance", orNull(finding.firstLaunchOutside)},
               {"nanMismatches", statistics.nanMismatches},
               {"infinityMismatches", statistics.infinityMismatches},
               {"ulp", toJson(statistics.ulp, statistics.count)},
               {"absolute", toJson(statistics.absolute, statistics.count)},
               {"relative", toJson(statistics.relative, statistics.count)},
               {"ulpHistogram", histogram},
               {"worst", nullptr}};
  if (statistics.differing == 0) return json;
  json["worst"] = {{"launch", finding.worstLaunch},
                   {"index", worst.index},
                   {"element", finding.series.describe(worst.index)},
                   {"error", number(worst.error)},
                   {"reference", toText(finding.series.type, worst.reference.data())},
                   {"port", toText(finding.series.type, worst.port.data())}};
  if (withMap) json["map"] = toJson(finding.map);
  return json;
}

Json toJson(const KernelReport &kernel, const Tolerance &tolerance, bool withMaps) {
  Json buffers = Json::array();
  for (const BufferReport &buffer : kernel.buffers) {
    const Finding &own = buffer[Figure::Own];
    const Series &series = (own.isMeasured() ? own : buffer[Figure::Drift]).series;
    buffers.push_back({{"name", buffer.name},
                       {"type", series.isTyped ? Json(factsOf(series.type).name) : Json()},
                       {"relativeTolerance", tolerance.relativeFor(series.type)},
                       {"own", toJson(own, withMaps)},
                       {"drift", toJson(buffer[Figure::Drift], withMaps)}});
  }
  return {{"name", kernel.name},
          {"launches", kernel.launches},
          {"launchesWithKnownOwnError", kernel.measuredLaunches},
          {"identicalLaunches", kernel.identicalLaunches},
          {"buffers", std::move(buffers)}};
}

Json toJson(const Diagnosis &diagnosis) {
  Json shadow;
  if (diagnosis.shadow)
    shadow = {{"referenceError", number(diagnosis.shadow->referenceError)},
              {"portError", number(diagnosis.shadow->portError)},
              {"summary", describe(*diagnosis.shadow)}};
  return {{"kernel", diagnosis.kernel},
          {"launch", diagnosis.launch},
          {"cause", codeOf(diagnosis.cause)},
          {"function", orNull(diagnosis.function)},
          {"position", orNull(diagnosis.position)},
          {"summary", describe(diagnosis)},
          {"evidence", diagnosis.evidence},
          {"shadow", std::move(shadow)}};
}

Json toJson(const Report &report, bool withMaps) {
  const Verdict verdict = verdictOf(report);
  Json json = {{"format", 1},
               {"verdict", verdict.code},
               {"headline", verdict.headline},
               {"explanation", verdict.explanation},
               {"exitStatus", verdict.exitStatus},
               {"compared", report.isOfArrays ? "arrays" : "launches"},
               {"reference", report.reference},
               {"port", report.port},
               {"absoluteTolerance", orNull(report.tolerance.absolute)},
               {"divergence", orNull(report.divergence)},
               {"notes", report.notes},
               {"causes", Json::array()},
               {"kernels", Json::array()}};
  for (const Diagnosis &diagnosis : report.diagnoses) json["causes"].push_back(toJson(diagnosis));
  for (const KernelReport &kernel : report.kernels)
    json["kernels"].push_back(toJson(kernel, report.tolerance, withMaps));
  // By column, as there may be millions of launches.
  Json numbers = Json::array(), kernels = Json::array(), own = Json::array(), drift = Json::array();
  for (const LaunchReport &launch : report.launches) {
    numbers.push_back(launch.number);
    kernels.push_back(launch.kernel);
    own.push_back(launch[Figure::Own] ? number(launch[Figure::Own]->error) : Json());
    drift.push_back(launch[Figure::Drift] ? number(launch[Figure::Drift]->error) : Json());
  }
  json["launches"] = {{"number", std::move(numbers)},
                      {"kernel", std::move(kernels)},
                      {"own", std::move(own)},
                      {"drift", std::move(drift)}};
  return json;
}

} // namespace

std::string jsonText(const Report &report) {
  return toJson(report, false).dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string htmlText(const Report &report) {
  constexpr std::string_view kPlaceholder = "REPORT_JSON";
  const size_t place = kPage.find(kPlaceholder);
  std::string page(kPage.substr(0, place));
  // Without a `<`, no name can end the script element that holds the report.
  for (const char letter :
       toJson(report, true).dump(-1, ' ', true, Json::error_handler_t::replace)) {
    if (letter == '<')
      page += "\\u003c";
    else
      page += letter;
  }
  return page += kPage.substr(place + kPlaceholder.size());
}

} // namespace cuport::diff
