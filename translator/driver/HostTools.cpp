#include "translator/driver/HostTools.h"

#include "translator/system/Failure.h"
#include "translator/system/Installation.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdlib>

using namespace llvm;

namespace cuport {
namespace {

/// These talk to NVIDIA's driver, and would be handed addresses that mean nothing to it.
constexpr StringRef kNvidiaLibraries[] = {"cublas",    "cufft",    "curand", "cusparse", "cusolver",
                                          "cudnn",     "npp",      "nvjpeg", "nccl",     "nvrtc",
                                          "nvJitLink", "cutensor", "cufile"};

std::string hostCompiler(const NvccCommand &command) {
  std::string chosen = command.hostCompiler;
  if (const char *variable = std::getenv("NVCC_CCBIN"); variable && chosen.empty())
    chosen = variable;
  if (chosen.empty()) return sys::findProgramByName("g++") ? "g++" : clangProgram();
  return sys::fs::is_directory(chosen) ? chosen + "/g++" : chosen;
}

std::string libraryFlag() { return "-L" + toolkitFolder() + "/link"; }

void run(const NvccCommand &command, const Arguments &commandLine) {
  if (command.verbose) showCommand(commandLine);
  if (!command.dryRun && execute(commandLine) != 0) throw Failure();
}

void refuseNvidiaLibrary(const std::string &name) {
  if (any_of(kNvidiaLibraries, [&](StringRef prefix) { return name.starts_with(prefix); }) &&
      !sys::fs::exists(libraryFolder() + "/lib" + name + ".so") &&
      !sys::fs::exists(libraryFolder() + "/lib" + name + ".a"))
    throw Failure("cannot link -l" + name + ": cuport has no version of this NVIDIA library");
}

} // namespace

void showCommand(const Arguments &commandLine) {
  errs() << "#$";
  for (const std::string &word : commandLine) sys::printArg(errs() << " ", word, /*Quote=*/false);
  errs() << "\n";
}

void showToolkit() {
  const char *path = std::getenv("PATH");
  errs() << "#$ TOP=" << toolkitFolder() << "\n";
  // CMake insists on this one, and takes the folder two levels up for the toolkit's.
  errs() << "#$ NVVMIR_LIBRARY_DIR=" << toolkitFolder() << "/nvvm/libdevice\n";
  errs() << "#$ PATH=" << (path ? path : "") << "\n";
  sys::printArg(errs() << "#$ INCLUDES=", "-I" + includeFolder(), /*Quote=*/false);
  sys::printArg(errs() << "\n#$ LIBRARIES=", libraryFlag(), /*Quote=*/false);
  errs() << "\n";
}

void runHostCompiler(const NvccCommand &command, const std::string &file,
                     const Arguments &goalFlags) {
  const bool isC = command.languageOf(file) == Language::C;
  Arguments line = {hostCompiler(command), "-x", isC ? "c" : "c++"};
  if (!isC && !command.source.standard.empty()) line.push_back("-std=" + command.source.standard);
  append(line, toolkitFlags(command.source));
  append(line, command.source.compilerFlags);
  append(line, goalFlags);
  line.push_back(file);
  run(command, line);
}

void runLinker(const NvccCommand &command, const std::vector<Operand> &operands,
               const std::string &output) {
  // Our folder comes first, so that -lcudart and -lcuda never find NVIDIA's.
  Arguments line = {hostCompiler(command), libraryFlag()};
  append(line, command.source.compilerFlags);
  for (const std::string &folder : command.libraryFolders) line.push_back("-L" + folder);
  // As with nvcc, the order of libraries does not matter.
  line.emplace_back("-Wl,--start-group");
  for (const Operand &operand : operands) {
    // The runtime holds what there is of these two.
    if (operand.kind == Operand::Kind::Library &&
        is_contained({"cuda", "nvidia-ml"}, operand.text)) {
      if (command.runtimeLibrary == "none") line.emplace_back("-lcudart");
      continue;
    }
    if (operand.kind == Operand::Kind::Library) refuseNvidiaLibrary(operand.text);
    line.push_back((operand.kind == Operand::Kind::Library ? "-l" : "") + operand.text);
  }
  // The C++ library comes here, or one of its templates would draw the whole static runtime in.
  if (command.runtimeLibrary == "shared") append(line, {"-lcudart", "-lstdc++"});
  // After the shared one this adds nothing. But CMake, which links without a run path, sees it and
  // makes the static runtime its default, as it does for nvcc.
  if (command.runtimeLibrary != "none") append(line, {"-lcudadevrt", "-lcudart_static"});
  // The last two are for a -ccbin that names a C compiler.
  append(line, {"-lrt", "-lpthread", "-ldl", "-lstdc++", "-lm", "-Wl,--end-group"});
  // A run path, unlike an rpath, gives way to LD_LIBRARY_PATH where the program is moved.
  append(line, {"-Wl,--enable-new-dtags", "-Xlinker", "-rpath", "-Xlinker", libraryFolder()});
  append(line, {"-o", output});
  run(command, line);
}

void runArchiver(const NvccCommand &command, const Arguments &objects, const std::string &output) {
  Arguments line = {command.archiver, "qcs", output};
  append(line, objects);
  run(command, line);
}

} // namespace cuport
