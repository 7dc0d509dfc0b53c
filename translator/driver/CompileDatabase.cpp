#include "translator/driver/CompileDatabase.h"

#include "translator/system/Failure.h"
#include "translator/system/Files.h"

#include <clang/Tooling/JSONCompilationDatabase.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

using namespace llvm;
using namespace clang::tooling;

namespace cuport {

RecordedCommand findRecordedCommand(const std::string &database, const std::string &source) {
  const std::string path =
      sys::fs::is_directory(database) ? database + "/compile_commands.json" : database;
  const auto file = readFile(path);
  std::string problem;
  const auto commands = JSONCompilationDatabase::loadFromBuffer(file->getBuffer(), problem,
                                                                JSONCommandLineSyntax::Gnu);
  if (!commands) throw Failure("'" + path + "' is not a compilation database: " + problem);
  for (const CompileCommand &command : commands->getAllCompileCommands()) {
    SmallString<128> compiled(command.Filename);
    sys::fs::make_absolute(command.Directory, compiled);
    if (!command.CommandLine.empty() && sys::fs::equivalent(compiled, source))
      return {command.Directory, {command.CommandLine.begin() + 1, command.CommandLine.end()}};
  }
  throw Failure("'" + path + "' has no command for '" + source + "'");
}

} // namespace cuport
