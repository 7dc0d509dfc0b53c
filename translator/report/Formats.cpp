#include "translator/report/Formats.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <cmath>

using namespace llvm;

namespace cuport::report {
namespace {

constexpr int kJsonVersion = 1;

double rounded(double number) { return std::round(number * 100) / 100; }

std::string brief(double number) {
  bool isWhole = number >= 100 || std::abs(number - std::round(number)) < 0.005;
  return formatv(isWhole ? "{0:F0}" : number < 1 ? "{0:F2}" : "{0:F1}", number);
}

std::string shapeOf(const std::array<unsigned, 3> &size) {
  return formatv("{0}x{1}x{2}", size[0], size[1], size[2]);
}

std::string measureOf(const Finding &finding) {
  const Cost &cost = finding.cost;
  if (finding.kind == Kind::Branch)
    return finding.isUnknown()
               ? "divergence unknown, as it depends on data"
               : "diverges in " + brief(100 * cost.divergentRuns / cost.runs) + "% of its runs";
  const char *unit = finding.kind == Kind::Global ? "sectors a request" : "bank ways";
  if (finding.isUnknown()) return formatv("{0} unknown, as the address depends on data", unit);
  std::string text = brief(cost.transactions / cost.knownRuns());
  if (text == "1") unit = finding.kind == Kind::Global ? "sector a request" : "bank way";
  text += std::string(" ") + unit;
  return finding.waste > 0
             ? text + " where " + brief(cost.leastTransactions / cost.knownRuns()) + " would do"
             : text;
}

void write(raw_ostream &out, const KernelReport &report) {
  out << report.position.text() << ": kernel " << report.name << ", block "
      << shapeOf(report.launch.block);
  if (report.launch.grid) out << ", grid " << shapeOf(*report.launch.grid);
  if (!report.assumed.empty()) out << " (assumed: " << join(report.assumed, ", ") << ")";
  out << "\n";
  for (const Finding &finding : report.findings) {
    out << formatv("  {0,3:F0}%  {1}: {2}", 100 * finding.waste, finding.position.text(),
                   finding.operation);
    if (finding.kind != Kind::Branch)
      out << (finding.operation == "load" ? " from " : " to ") << finding.array;
    out << ", " << brief(finding.cost.runs) << "x a warp: " << measureOf(finding)
        << (finding.isScalarOnCpus ? "; scalar on CPUs\n" : "\n");
    if (!finding.suggestion.empty()) out << "        " << finding.suggestion << "\n";
  }
  if (report.variants.empty())
    out << "  no tuned variant: see docs/optimizer.md for the kernels that are left alone\n";
  for (const TunedVariant &variant : report.variants) {
    out << "  variant '" << variant.label << "', for GPU launches with " << variant.conditions
        << "\n";
    for (const Note &note : variant.notes)
      out << "    line " << note.line << ": " << note.transformation << ": " << note.text << "\n";
  }
}

json::Value valueOf(const std::string &text) {
  return json::isUTF8(text) ? text : json::fixUTF8(text);
}

json::Value valueOf(const Finding &finding) {
  const Cost &cost = finding.cost;
  auto perRun = [&](double total) -> json::Value {
    if (finding.isUnknown()) return nullptr;
    return rounded(total / cost.knownRuns());
  };
  json::Object object{{"file", valueOf(finding.position.file)},
                      {"line", finding.position.line},
                      {"column", finding.position.column},
                      {"operation", finding.operation},
                      {"runs", rounded(cost.runs)},
                      {"waste", rounded(finding.waste)},
                      {"suggestion", valueOf(finding.suggestion)}};
  if (finding.kind == Kind::Branch) {
    object["divergence"] = perRun(cost.divergentRuns);
    return object;
  }
  bool isGlobal = finding.kind == Kind::Global;
  object["array"] = valueOf(finding.array);
  object["space"] = isGlobal ? "global" : "shared";
  object[isGlobal ? "sectors" : "ways"] = perRun(cost.transactions);
  object["least"] = perRun(cost.leastTransactions);
  object["scalarOnCpus"] = finding.isScalarOnCpus;
  return object;
}

json::Value valueOf(const TunedVariant &variant) {
  json::Array notes;
  for (const Note &note : variant.notes)
    notes.push_back(json::Object{{"line", note.line},
                                 {"transformation", note.transformation},
                                 {"text", valueOf(note.text)}});
  return json::Object{
      {"label", variant.label}, {"conditions", variant.conditions}, {"notes", std::move(notes)}};
}

json::Array arrayOf(const auto &items) {
  json::Array array;
  for (const auto &item : items) array.push_back(valueOf(item));
  return array;
}

} // namespace

std::string textOf(const std::vector<KernelReport> &reports) {
  std::string text;
  raw_string_ostream out(text);
  interleave(reports, out, [&](const KernelReport &report) { write(out, report); }, "\n");
  return text;
}

std::string jsonOf(const std::vector<KernelReport> &reports) {
  json::Array kernels;
  for (const KernelReport &report : reports)
    kernels.push_back(json::Object{{"name", valueOf(report.name)},
                                   {"file", valueOf(report.position.file)},
                                   {"line", report.position.line},
                                   {"block", json::Array(report.launch.block)},
                                   {"assumed", arrayOf(report.assumed)},
                                   {"findings", arrayOf(report.findings)},
                                   {"variants", arrayOf(report.variants)}});
  return formatv("{0:2}\n", json::Value(json::Object{{"version", kJsonVersion},
                                                     {"kernels", std::move(kernels)}}));
}

} // namespace cuport::report
