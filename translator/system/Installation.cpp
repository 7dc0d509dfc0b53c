#include "translator/system/Installation.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

using namespace llvm;

namespace cuport {

const std::string &toolkitFolder() {
  static const std::string folder = [] {
    const std::string program = sys::fs::getMainExecutable(nullptr, nullptr);
    const StringRef prefix = sys::path::parent_path(sys::path::parent_path(program));
    return (prefix + "/" CUPORT_TOOLKIT_SUBDIR).str();
  }();
  return folder;
}

std::string includeFolder() { return toolkitFolder() + "/include"; }
std::string libraryFolder() { return toolkitFolder() + "/lib64"; }

std::string cacheFolder() {
  SmallString<128> folder;
  if (!sys::path::cache_directory(folder) || !sys::path::is_absolute(folder)) return {};
  return (folder + "/cuport").str();
}

std::string ccclFolder() {
  const std::string folder = includeFolder() + "/cccl";
  return sys::fs::exists(folder + "/thrust/version.h") ? folder : "";
}

const char *clangProgram() { return CUPORT_LLVM_PROGRAMS "/clang++"; }

std::string spirvProgram(const std::string &name) {
  const std::string fromConda = cacheFolder() + "/conda/spirv/bin";
  for (const std::string &spelling : {name + "-" + std::to_string(LLVM_VERSION_MAJOR), name}) {
    if (auto path = sys::findProgramByName(spelling, {CUPORT_LLVM_PROGRAMS, fromConda}))
      return *path;
    if (auto path = sys::findProgramByName(spelling)) return *path;
  }
  return {};
}

const char *cuportVersion() { return CUPORT_VERSION; }

} // namespace cuport
