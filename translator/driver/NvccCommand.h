// An nvcc command line, parsed.
#pragma once

#include "translator/frontend/SourceOptions.h"
#include "translator/support/PassContext.h"

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace cuport {

enum class Goal {
  Program,
  Object,
  HostSource,
  Module,
  Preprocessed,
  Dependencies,
  DeviceLink,
  Library,
  Run,
  Help,
  Version,
  ListCodes,
  ListArchitectures,
};

enum class Language { Cuda, Cpp, C, LinkerInput };

/// A file, or a linker flag that has to keep its place among the files.
struct Operand {
  enum class Kind { File, Library, LinkerFlag };
  Kind kind = Kind::File;
  std::string text;
};

struct DependencyOptions {
  bool whileCompiling = false;
  bool includeSystemHeaders = true;
  bool phonyTargets = false;
  std::string file;
  std::string target;
};

struct NvccCommand {
  Goal goal = Goal::Program;
  std::vector<Operand> operands;
  std::optional<Language> language; ///< From `-x`, which in nvcc holds for all files.
  std::string output;
  std::string outputFolder;
  std::string moduleExtension;

  SourceOptions source;
  TranslateOptions translate;
  DependencyOptions dependencies;

  std::string hostCompiler;
  std::string archiver = "ar";
  Arguments libraryFolders;
  Arguments runArguments;
  std::string runtimeLibrary = "shared";
  bool linkDeviceCode = true;
  bool embedSpirv = false;
  bool verbose = false;
  bool dryRun = false;

  Language languageOf(const std::string &file) const;
};

/// A command that a build ran.
struct RecordedCommand {
  std::string folder; ///< Where it ran; its paths start there.
  Arguments flags;    ///< Without the compiler's name.
};

/// The flags of `recorded` come first.
/// Throws a Failure over a flag that is unknown, malformed, or that cuport cannot honour.
NvccCommand parseNvccCommand(const Arguments &arguments, const RecordedCommand &recorded = {});

/// Splits as a shell would, without expanding anything.
Arguments splitWords(llvm::StringRef text);

/// One line for each flag that does something, and lists of the others.
std::string describeNvccFlags();

} // namespace cuport
