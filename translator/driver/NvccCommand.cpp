#include "translator/driver/NvccCommand.h"

#include "translator/frontend/ForeignHeaders.h"
#include "translator/system/Failure.h"
#include "translator/system/Files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/StringSaver.h>

using namespace llvm;

namespace cuport {
namespace {

constexpr unsigned kMaxOptionsFileDepth = 16;

struct Flag {
  enum class Kind { Honoured, List, Ignored, Refused };
  Kind kind;
  StringRef longName;
  StringRef shortName;
  StringRef valueName; ///< Empty if it takes no value.
  StringRef help;
};

constexpr Flag kFlags[] = {
#define SWITCH(LONG, SHORT, HELP, ...) {Flag::Kind::Honoured, LONG, SHORT, "", HELP},
#define VALUE(LONG, SHORT, WHAT, HELP, ...) {Flag::Kind::Honoured, LONG, SHORT, WHAT, HELP},
#define LIST(LONG, SHORT, WHAT, HELP, ...) {Flag::Kind::List, LONG, SHORT, WHAT ",...", HELP},
#define IGNORED(LONG, SHORT, VALUED) {Flag::Kind::Ignored, LONG, SHORT, VALUED ? "X" : "", ""},
#define REFUSED(LONG, SHORT, VALUED, WAY)                                                          \
  {Flag::Kind::Refused, LONG, SHORT, VALUED ? "X" : "", WAY},
#include "translator/driver/NvccFlags.def"
};

/// Splits at commas, but for `\,` and those within quotes or brackets.
Arguments listItems(StringRef text) {
  Arguments items(1);
  bool quoted = false;
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char character = text[at];
    quoted ^= character == '"';
    if (!quoted) depth += StringRef("({").contains(character) - StringRef(")}").contains(character);
    if (text.substr(at).starts_with("\\,"))
      items.back() += text[++at];
    else if (character == ',' && !quoted && depth <= 0)
      items.emplace_back();
    else
      items.back() += character;
  }
  std::erase(items, "");
  return items;
}

bool isLinkerFlag(StringRef flag) {
  return flag.starts_with("-Wl,") || flag.starts_with("-l") || flag.starts_with("-L") ||
         flag.starts_with("-static") || flag.starts_with("-fuse-ld") ||
         is_contained({"-shared", "-rdynamic", "-pie", "-no-pie", "-s"}, flag);
}

class Parser {
public:
  NvccCommand run(const Arguments &arguments, const RecordedCommand &recorded) {
    baseFolder = recorded.folder;
    parse(recorded.flags);
    baseFolder.clear();
    parse(arguments);
    if (!unknown.empty() && !forwardUnknown)
      throw Failure("unknown flag '" + unknown.front() +
                    "'; --help lists the flags, and -Xcompiler passes one to the host compiler");
    source.fuseMultiplyAdd &= !source.deviceDebug;
    command.translate.flushDenormals = flushDenormals.value_or(source.fastMath);
    command.translate.preciseDivision = preciseDivision.value_or(!source.fastMath);
    command.translate.preciseSquareRoot = preciseSquareRoot.value_or(!source.fastMath);
    return command;
  }

private:
  void parse(const Arguments &arguments) {
    for (size_t at = 0; at < arguments.size(); ++at) {
      const std::string &argument = arguments[at];
      if (argument.starts_with('@')) {
        readOptionsFile(argument.substr(1));
      } else if (!argument.starts_with('-')) {
        if (!argument.empty()) command.operands.push_back({Operand::Kind::File, argument});
      } else if (auto [flag, value] = match(argument); flag) {
        if (!flag->valueName.empty() && !value) {
          if (++at == arguments.size()) throw Failure("'" + argument + "' needs a value");
          value = arguments[at];
        }
        apply(*flag, value.value_or("").str());
      } else {
        // These are so common in makefiles that they need no forwarding flag.
        if (!isLinkerFlag(argument) && argument != "-pthread") unknown.push_back(argument);
        hostCompilerFlag(argument);
      }
    }
  }

  /// The flag that `argument` names, and its value if that is part of the argument.
  static std::pair<const Flag *, std::optional<StringRef>> match(StringRef argument) {
    const auto [name, value] = argument.split('=');
    const bool hasValue = argument.contains('=');
    for (const Flag &flag : kFlags) {
      if (name != ("--" + flag.longName).str() && name != ("-" + flag.shortName).str()) continue;
      if (!hasValue) return {&flag, std::nullopt};
      if (!flag.valueName.empty()) return {&flag, value};
    }
    const StringRef joined = argument.substr(2);
    const bool isNumber = all_of(joined, isDigit);
    for (const Flag &flag : kFlags) {
      if (joined.empty() || flag.shortName != argument.substr(1, 1)) continue;
      if (StringRef("DUILlOox").contains(argument[1]) ||
          (isNumber && StringRef("mt").contains(argument[1])))
        return {&flag, joined};
    }
    return {nullptr, std::nullopt};
  }

  void apply(const Flag &flag, const std::string &value) {
    current = &flag;
    if (flag.kind == Flag::Kind::Refused)
      throw Failure(formatv("'-{0}' is not supported: {1}", flag.shortName, flag.help));
    if (flag.kind == Flag::Kind::Honoured) act(flag.longName, value);
    if (flag.kind == Flag::Kind::List)
      for (const std::string &item : listItems(value)) act(flag.longName, item);
  }

  void act(StringRef name, const std::string &value) {
#define SWITCH(LONG, SHORT, HELP, ...)                                                             \
  if (name == LONG) {                                                                              \
    __VA_ARGS__;                                                                                   \
  }
#define VALUE(LONG, SHORT, WHAT, HELP, ...) SWITCH(LONG, SHORT, HELP, __VA_ARGS__)
#define LIST VALUE
#define IGNORED(...)
#define REFUSED(...)
#include "translator/driver/NvccFlags.def"
  }

  /// `value`, if it is among those that the current flag's help lists.
  const std::string &oneOf(const std::string &value) const {
    if (!is_contained(split(current->valueName, '|'), value))
      throw Failure(
          formatv("'-{0}' takes {1}, not '{2}'", current->shortName, current->valueName, value));
    return value;
  }
  bool isTrue(const std::string &value) const { return oneOf(value) == "true"; }

  /// A recorded command's paths start where it ran.
  std::string located(const std::string &path) const {
    return baseFolder.empty() || path.starts_with('/') ? path : baseFolder + "/" + path;
  }

  void preInclude(const std::string &header) {
    compilerFlag("-include");
    compilerFlag(sys::fs::exists(located(header)) ? located(header) : header);
  }

  void compilerFlag(const std::string &flag) { source.compilerFlags.push_back(flag); }
  void linkerFlag(const std::string &flag) {
    command.operands.push_back({Operand::Kind::LinkerFlag, flag});
  }

  void setLanguage(const std::string &value) {
    command.language = oneOf(value) == "cu" ? Language::Cuda
                       : value == "c"       ? Language::C
                                            : Language::Cpp;
  }

  void setStandard(const std::string &value) {
    if (!value.starts_with("c++") && !value.starts_with("gnu++"))
      throw Failure("'-std' takes a C++ standard such as c++17, not '" + value + "'");
    source.standard = value;
  }

  void defineMacros(const std::string &value) {
    for (const std::string &macro : listItems(value)) compilerFlag("-D" + macro);
  }

  /// Makefiles often name NVIDIA's headers. Those must not hide ours, so they are searched last.
  void includeFolder(const std::string &flag, const std::string &value) {
    const std::string folder = located(value);
    compilerFlag(isNvidiaHeaderFolder(folder) ? "-idirafter" : flag);
    compilerFlag(folder);
  }

  void hostCompilerFlag(const std::string &flag) {
    if (isLinkerFlag(flag))
      linkerFlag(flag);
    else if (flag.starts_with("-std=c++") || flag.starts_with("-std=gnu++"))
      source.standard = flag.substr(flag.find('=') + 1);
    else
      compilerFlag(flag);
  }

  void hostCompilerFlags(const std::string &value) {
    // The commas of `-Wl,a,b` are its own.
    const bool isWhole = value.size() > 4 && value.starts_with("-W") && value[3] == ',';
    for (const std::string &item : isWhole ? Arguments{value} : listItems(value))
      for (const std::string &word : splitWords(item)) {
        // CMake's FindCUDA quotes a whole list.
        const bool isList = word.find(",-") != std::string::npos && !word.starts_with("-Wl,");
        for (const std::string &flag : isList ? listItems(word) : Arguments{word})
          hostCompilerFlag(flag);
      }
  }

  void linkerFlags(const std::string &value) {
    for (const std::string &word : splitWords(value)) {
      linkerFlag("-Xlinker");
      linkerFlag(word);
    }
  }

  void checkMemory() {
    command.translate.checkMemory = true;
    compilerFlag("-D__CUPORT_CHECK__");
  }

  void assemblerFlags(const std::string &value) {
    for (const std::string &word : splitWords(value)) {
      if (StringRef(word).ltrim('-') == "fmad=false" || (afterFmad && word == "false"))
        source.fuseMultiplyAdd = false;
      afterFmad = StringRef(word).ltrim('-') == "fmad";
    }
  }

  void readOptionsFile(const std::string &path) {
    if (++depth > kMaxOptionsFileDepth)
      throw Failure(formatv("options files are nested more than {0} deep at '{1}'",
                            kMaxOptionsFileDepth, path));
    const auto file = readFile(located(path));
    StringRef text = file->getBuffer();
    text.consume_front("\xEF\xBB\xBF");
    parse(splitWords(text));
    --depth;
  }

  NvccCommand command;
  SourceOptions &source = command.source;
  DependencyOptions &dependencies = command.dependencies;
  // Given outright, these win over -use_fast_math wherever they stand.
  std::optional<bool> flushDenormals;
  std::optional<bool> preciseDivision;
  std::optional<bool> preciseSquareRoot;
  std::string baseFolder;
  Arguments unknown;
  bool forwardUnknown = false;
  bool afterFmad = false;
  const Flag *current = nullptr;
  unsigned depth = 0;
};

/// The short names of one kind of flag, as an indented paragraph.
std::string paragraphOf(Flag::Kind kind) {
  constexpr size_t kWidth = 96;
  std::string text = " ";
  for (const Flag &flag : kFlags) {
    if (flag.kind != kind) continue;
    if (text.size() - (text.rfind('\n') + 1) + flag.shortName.size() > kWidth) text += "\n ";
    text += " -" + flag.shortName.str();
  }
  return text + "\n";
}

} // namespace

Language NvccCommand::languageOf(const std::string &file) const {
  const StringRef extension = sys::path::extension(file);
  if (is_contained({".o", ".obj", ".a", ".lib", ".so"}, extension) ||
      sys::path::filename(file).contains(".so."))
    return Language::LinkerInput;
  if (language) return *language;
  if (extension == ".cu") return Language::Cuda;
  if (extension == ".c") return Language::C;
  if (is_contained({".cpp", ".cc", ".cxx", ".C", ".c++", ".ii"}, extension)) return Language::Cpp;
  throw Failure("cannot tell what kind of file '" + file + "' is; name its language with -x");
}

Arguments splitWords(StringRef text) {
  BumpPtrAllocator allocator;
  StringSaver saver(allocator);
  SmallVector<const char *> tokens;
  cl::TokenizeGNUCommandLine(text, saver, tokens);
  return {tokens.begin(), tokens.end()};
}

NvccCommand parseNvccCommand(const Arguments &arguments, const RecordedCommand &recorded) {
  return Parser().run(arguments, recorded);
}

std::string describeNvccFlags() {
  std::string text;
  for (const Flag &flag : kFlags)
    if (flag.kind == Flag::Kind::Honoured || flag.kind == Flag::Kind::List)
      text += formatv("  {0,-40} {1}\n", "-" + flag.shortName + " " + flag.valueName, flag.help);
  return text + "\nAccepted, with no effect:\n" + paragraphOf(Flag::Kind::Ignored) +
         "\nRefused:\n" + paragraphOf(Flag::Kind::Refused);
}

} // namespace cuport
