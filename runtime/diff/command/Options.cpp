#include "runtime/diff/command/Options.h"

#include <charconv>
#include <cmath>
#include <getopt.h>

namespace cuport::diff {
namespace {

constexpr std::string_view kUsage =
    R"(Says where, how much and why a port's numbers differ from CUDA's.

usage: cuport-diff record -o TRACE [options] -- PROGRAM [ARGUMENT...]
       cuport-diff run TRACE [options] -- PROGRAM [ARGUMENT...]
       cuport-diff replay TRACE --kernel NAME --source PORT.cl [options]
       cuport-diff compare REFERENCE PORT [options]

  record   records the launches of a program that nvcc or cuport-cc built
  run      runs a program that cuport-cc built, and sets it against a trace
  replay   runs an OpenCL kernel that a person wrote on a trace's launches
  compare  compares two traces, or two arrays as .npy, raw binary, text or CSV

options:
  -o, --output TRACE     where to record
  --kernel NAME          only this kernel; may be repeated
  --launches FIRST:LAST  only these launches, counted from 0; either end may be left out
  --tolerance X          the relative error to allow (default: 1e-5 for float, 1e-12 for double)
  --absolute X           the error to allow near zero (default: from the array's typical size)
  --type [BUFFER=]TYPE   the type of a raw or text array, or of a buffer: f32, f64, i32, u8, ...
  --json FILE            write the whole report as JSON
  --html FILE            write it as one page, with charts
  --no-causes            do not rerun launches to find out why they differ
  --source FILE          the OpenCL C to replay
  --entry NAME           the kernel in it (default: its only one, or the CUDA kernel's name)
  --build-options TEXT   options for the OpenCL compiler
  --local BYTES          the size of __local arguments (default: the dynamic shared size)

CUPORT_DEVICE picks the device. Exit status: 0 within tolerance, 1 outside it, 2 for trouble.
)";

template <typename Number> Number parseNumber(std::string_view text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || text.starts_with('-') || !std::isfinite(number))
    throw Error("takes a number of at least 0, not '" + std::string(text) + "'");
  return number;
}

void parseRange(Options &options, const std::string &text) {
  const size_t colon = text.find_first_of(":-", 1 - text.starts_with(':'));
  const std::string first = text.substr(0, colon);
  const std::string last = colon == std::string::npos ? first : text.substr(colon + 1);
  if (!first.empty()) options.selection.first = parseNumber<uint64_t>(first);
  if (!last.empty()) options.selection.last = parseNumber<uint64_t>(last);
  if (options.selection.first > options.selection.last)
    throw Error("takes a range that ends after it starts, not '" + text + "'");
}

void parseType(Options &options, const std::string &text) {
  const size_t equals = text.rfind('=');
  const std::optional<Scalar> type = parseScalar(text.substr(equals + 1));
  if (!type || *type >= Scalar::Pointer)
    throw Error("takes f16, bf16, f32, f64, i8 to i64 or u8 to u64, not '" + text + "'");
  options.types[equals == std::string::npos ? "" : text.substr(0, equals)] = *type;
}

constexpr unsigned bit(Command command) { return 1U << static_cast<unsigned>(command); }
constexpr unsigned kReplay = bit(Command::Replay);
constexpr unsigned kReporting = bit(Command::Run) | kReplay | bit(Command::Compare);
constexpr unsigned kAll = kReporting | bit(Command::Record);

struct Flag {
  const char *name;
  unsigned commands;
  void (*apply)(Options &options, const std::string &value);
  int argument = required_argument;
};

using Text = const std::string &;
constexpr std::array<Flag, 14> kFlags = {{
    {"output", bit(Command::Record), [](Options &o, Text value) { o.outputPath = value; }},
    {"help", kAll, [](Options &o, Text) { o.command = Command::Help; }, no_argument},
    {"kernel", kAll, [](Options &o, Text value) { o.selection.kernels.push_back(value); }},
    {"launches", kAll, parseRange},
    {"tolerance", kReporting,
     [](Options &o, Text value) { o.tolerance.relative = parseNumber<double>(value); }},
    {"absolute", kReporting,
     [](Options &o, Text value) { o.tolerance.absolute = parseNumber<double>(value); }},
    {"type", kReporting, parseType},
    {"json", kReporting, [](Options &o, Text value) { o.jsonPath = value; }},
    {"html", kReporting, [](Options &o, Text value) { o.htmlPath = value; }},
    {"no-causes", kReporting, [](Options &o, Text) { o.findsCauses = false; }, no_argument},
    {"source", kReplay, [](Options &o, Text value) { o.source.path = value; }},
    {"entry", kReplay, [](Options &o, Text value) { o.source.entry = value; }},
    {"build-options", kReplay, [](Options &o, Text value) { o.source.buildOptions = value; }},
    {"local", kReplay,
     [](Options &o, Text value) { o.source.localBytes = parseNumber<uint64_t>(value); }},
}};

Command parseCommand(std::string_view word) {
  if (word == "--help" || word == "-h" || word == "help") return Command::Help;
  if (word == "--version") return Command::Version;
  if (word == "record") return Command::Record;
  if (word == "run") return Command::Run;
  if (word == "replay") return Command::Replay;
  if (word == "compare") return Command::Compare;
  throw Error("expected record, run, replay or compare; see 'cuport-diff --help'");
}

void applyFlag(const Flag &flag, const std::string &command, Options &options) {
  try {
    if ((flag.commands & bit(options.command)) == 0)
      throw Error("is no option of '" + command + "'");
    if (optarg && *optarg == '\0') throw Error("needs a value");
    flag.apply(options, optarg ? optarg : "");
  } catch (const Error &error) {
    throw Error("--" + std::string(flag.name) + " " + error.what());
  }
}

void validate(const Options &options) {
  const auto require = [](bool condition, const char *usage) {
    if (!condition) throw Error(std::string("expected 'cuport-diff ") + usage + "'");
  };
  const size_t files = options.files.size();
  const bool hasProgram = !options.program.empty();
  if (options.command == Command::Record)
    require(files == 0 && hasProgram && !options.outputPath.empty(), "record -o TRACE -- PROGRAM");
  if (options.command == Command::Run) require(files == 1 && hasProgram, "run TRACE -- PROGRAM");
  if (options.command == Command::Replay)
    require(files == 1 && options.selection.kernels.size() == 1 && !options.source.path.empty(),
            "replay TRACE --kernel NAME --source PORT.cl");
  if (options.command == Command::Compare) require(files == 2, "compare REFERENCE PORT");
}

} // namespace

Options parseOptions(std::span<char *> arguments) {
  const std::string command = arguments.empty() ? "" : arguments[0];
  Options options{parseCommand(command)};
  std::array<option, kFlags.size() + 1> table = {};
  for (size_t i = 0; i < kFlags.size(); ++i) table[i] = {kFlags[i].name, kFlags[i].argument};
  const bool startsProgram = options.command == Command::Record || options.command == Command::Run;
  const size_t fileCount = options.command == Command::Run ? 1 : 0;
  opterr = 0;
  optind = 0;
  while (options.command != Command::Help && options.command != Command::Version) {
    int index = 0;
    const std::string word =
        std::max(optind, 1) < std::ssize(arguments) ? arguments[std::max(optind, 1)] : "";
    const int code = getopt_long(static_cast<int>(arguments.size()), arguments.data(), "-:o:h",
                                 table.data(), &index);
    if (code == ':') throw Error(word + " needs a value");
    if (code == '?') throw Error("unknown option '" + word + "'; see 'cuport-diff --help'");
    // The program starts at the first word that is no file, also without `--`.
    if (code == -1 || (code == 1 && startsProgram && options.files.size() == fileCount)) {
      std::vector<std::string> &rest = startsProgram ? options.program : options.files;
      rest.insert(rest.end(), arguments.begin() + optind - (code == 1), arguments.end());
      break;
    }
    if (code == 1)
      options.files.emplace_back(optarg);
    else
      applyFlag(kFlags[code == 'o' ? 0 : code == 'h' ? 1 : index], command, options);
  }
  validate(options);
  return options;
}

std::string_view usageText() { return kUsage; }

} // namespace cuport::diff
