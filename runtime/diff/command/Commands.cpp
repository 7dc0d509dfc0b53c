#include "runtime/diff/command/Commands.h"

#include "runtime/diff/arrays/CompareArrays.h"
#include "runtime/diff/causes/Diagnose.h"
#include "runtime/diff/command/Options.h"
#include "runtime/diff/command/PendingFile.h"
#include "runtime/diff/command/Recording.h"
#include "runtime/diff/replay/ImagePort.h"
#include "runtime/diff/report/Formats.h"
#include "runtime/diff/report/Verdict.h"
#include "runtime/trace/Names.h"
#include "runtime/trace/Reader.h"

#include <cstdio>
#include <filesystem>

namespace cuport::diff {
namespace {

namespace fs = std::filesystem;
using trace::Reader;

constexpr int kTrouble = 2;
/// Each takes some tens of builds.
constexpr size_t kMaxDiagnoses = 3;

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw Error("cannot write to standard output");
}

std::string describe(const std::string &name, const Reader &trace) {
  return name + " (" + trace.header().producer + " on " + trace.header().device + ")";
}

int record(const Options &options) {
  PendingFile output(options.outputPath);
  const Ending ending = runRecorded(options.program, output.path(), options.selection, false);
  Reader trace(output.path());
  uint64_t launches = 0;
  while (trace.next()) ++launches;
  for (const std::string &note : trace.notes())
    std::fprintf(stderr, "cuport-diff: note: %s\n", note.c_str());
  if (!ending.text.empty())
    std::fprintf(stderr, "cuport-diff: note: the program %s\n", ending.text.c_str());
  if (launches == 0)
    throw Error(trace.isWhole() ? "no launch was recorded; check --kernel and --launches"
                                : "the recording broke off before the first launch was complete");
  output.commit();
  std::fprintf(stderr, "cuport-diff: %s %s in '%s' (%s bytes)\n",
               trace.isWhole() ? "recorded" : "error: the recording broke off; it left",
               counted(launches, "launch", "launches").c_str(), options.outputPath.c_str(),
               grouped(fs::file_size(options.outputPath)).c_str());
  return trace.isWhole() && !ending.isCrash ? 0 : kTrouble;
}

/// A command that ends in a report.
class Inquiry {
public:
  explicit Inquiry(const Options &options) : options(options) {
    report.tolerance = options.tolerance;
    std::vector<std::string> taken = options.files;
    taken.push_back(options.source.path);
    for (const std::string &path : {options.jsonPath, options.htmlPath}) {
      if (path.empty()) continue;
      checkWritable(path);
      for (const std::string &other : taken)
        if (std::error_code absent; other == path || fs::equivalent(other, path, absent))
          throw Error("the report would overwrite '" + other + "'");
      taken.push_back(path);
    }
  }

  int compare() {
    const std::string &first = options.files[0], &second = options.files[1];
    const bool isOfTraces = Reader::isTrace(first);
    if (isOfTraces != Reader::isTrace(second))
      throw Error("'" + (isOfTraces ? first : second) + "' is a trace, and '" +
                  (isOfTraces ? second : first) + "' is not");
    if (isOfTraces) {
      Reader reference(first), port(second);
      report.port = describe(second, port);
      comparisonOf(reference).compareWith(port, nullptr);
    } else {
      if (options.selection != trace::Selection() || options.types.size() > options.types.count(""))
        throw Error("--kernel, --launches and --type BUFFER=TYPE are for traces, not arrays");
      const auto type = options.types.find("");
      compareArrays(first, second,
                    type == options.types.end() ? std::nullopt : std::optional(type->second),
                    report);
    }
    return conclude(nullptr, {});
  }

  int run() {
    Reader reference(options.files[0]);
    trace::Selection recorded = reference.header().selection;
    recorded.first = std::max(recorded.first, options.selection.first);
    recorded.last = std::min(recorded.last, options.selection.last);
    Ending ending;
    // The file loses its name once it is open, so that no crash can leave it behind.
    Reader port = [&] {
      const PendingFile file(fs::temp_directory_path() / "cuport-diff");
      ending = runRecorded(options.program, file.path(), recorded, true);
      return Reader(file.path());
    }();
    report.port = describe(options.program[0], port);
    if (ending.isCrash)
      report.troubles.push_back("The program " + ending.text);
    else if (!ending.text.empty())
      report.note("the program " + ending.text);
    ImagePorts ports(port);
    Comparison comparison = comparisonOf(reference);
    comparison.compareWith(port, &ports);
    return conclude(&reference, comparison.suspects());
  }

  int replay() {
    Reader reference(options.files[0]);
    SourceRequest request = options.source;
    request.cudaName = trace::baseName(options.selection.kernels[0]);
    const SourcePort port = loadSourcePort(request);
    report.port = request.path + " (OpenCL C on " + port.device + ")";
    Comparison comparison = comparisonOf(reference);
    comparison.replayOn(port.port, port.parameters);
    return conclude(&reference, comparison.suspects());
  }

private:
  Comparison comparisonOf(Reader &reference) {
    report.reference = describe(reference.path(), reference);
    return {reference, options.selection, options.types, report};
  }

  /// The figures go out first, as an experiment may crash or hang.
  int conclude(Reader *reference, std::vector<Suspect> suspects) {
    const int status = verdictOf(report).exitStatus;
    print(summaryText(report));
    suspects.resize(options.findsCauses ? std::min(suspects.size(), kMaxDiagnoses) : 0);
    for (const Suspect &suspect : suspects) {
      writeFiles(/*isLast=*/false);
      report.diagnoses.push_back(diagnose(suspect, *reference, report.tolerance, status));
      print(diagnosisText(report.diagnoses.back()));
    }
    writeFiles(/*isLast=*/true);
    return status;
  }

  void writeFiles(bool isLast) const {
    for (const auto &[path, format] :
         {std::pair(options.jsonPath, &jsonText), {options.htmlPath, &htmlText}})
      if (std::error_code absent; !path.empty() && (isLast || !fs::is_other(path, absent)))
        writeFile(path, format(report));
  }

  const Options &options;
  Report report;
};

} // namespace

int runDiffTool(int argc, char **argv) try {
  const Options options = parseOptions({argv + 1, argv + argc});
  switch (options.command) {
  case Command::Help: print(usageText()); return 0;
  case Command::Version: print("cuport-diff " CUPORT_VERSION "\n"); return 0;
  case Command::Record: return record(options);
  case Command::Run: return Inquiry(options).run();
  case Command::Replay: return Inquiry(options).replay();
  case Command::Compare: return Inquiry(options).compare();
  }
  return kTrouble;
} catch (const std::exception &error) {
  std::fprintf(stderr, "cuport-diff: error: %s\n", error.what());
  return kTrouble;
}

} // namespace cuport::diff
