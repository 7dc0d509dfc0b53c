#include "translator/driver/Nvcc.h"

#include "translator/driver/CompileCuda.h"
#include "translator/driver/Dependencies.h"
#include "translator/driver/DeviceLink.h"
#include "translator/driver/HostTools.h"
#include "translator/driver/LinkedImageObject.h"
#include "translator/system/Failure.h"
#include "translator/system/Files.h"
#include "translator/system/Installation.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdlib>

using namespace llvm;

namespace cuport {
namespace {

std::string withExtension(StringRef path, StringRef extension) {
  SmallString<128> changed(path);
  sys::path::replace_extension(changed, extension);
  return std::string(changed);
}

class Build {
public:
  explicit Build(const NvccCommand &command) : command(command) {}

  int run() {
    checkOperands();
    switch (command.goal) {
    case Goal::Object:
      for (const std::string &file : sources) compile(file, outputOr(objectNameOf(file)));
      return 0;
    case Goal::HostSource:
      for (const std::string &file : sources)
        compile(file, outputOr(sys::path::filename(file).str() + ".cpp.ii"));
      return 0;
    case Goal::Module:
      if (sources.empty()) return linkModule();
      for (const std::string &file : sources)
        compile(file, outputOr(withExtension(sys::path::filename(file), command.moduleExtension)));
      return 0;
    case Goal::Preprocessed:
    case Goal::Dependencies: preprocess(); return 0;
    case Goal::DeviceLink: deviceLink(); return 0;
    case Goal::Library: archive(); return 0;
    default: return link();
    }
  }

private:
  void checkOperands() {
    bool hasInput = false;
    for (const Operand &operand : command.operands) {
      hasInput |= operand.kind != Operand::Kind::LinkerFlag;
      if (operand.kind != Operand::Kind::File) continue;
      if (!command.dryRun) requireInputFile(operand.text);
      requireDifferentFiles(operand.text, command.output);
      requireDifferentFiles(operand.text, command.dependencies.file);
      if (isSource(operand)) sources.push_back(operand.text);
    }
    if (!hasInput) throw Failure("no input files; --help lists the flags");
    const auto isCuda = [&](const std::string &file) {
      return command.languageOf(file) == Language::Cuda;
    };
    const bool needsCuda = command.goal == Goal::HostSource || command.goal == Goal::Module;
    if (needsCuda && !all_of(sources, isCuda))
      throw Failure("-cuda, -fatbin, -cubin and -ptx take only CUDA sources");
    if (command.goal != Goal::Object && !needsCuda) return;
    if (sources.empty() && command.goal != Goal::Module)
      throw Failure("there is no source file to compile");
    if (sources.size() > 1 && !command.output.empty())
      throw Failure("-o names one file, but there are several sources to compile");
  }

  bool isSource(const Operand &operand) const {
    return operand.kind == Operand::Kind::File &&
           command.languageOf(operand.text) != Language::LinkerInput;
  }

  static std::string objectNameOf(const std::string &file) {
    return withExtension(sys::path::filename(file), "o");
  }

  std::string inOutputFolder(const std::string &name) const {
    return command.outputFolder.empty() ? name : command.outputFolder + "/" + name;
  }

  std::string outputOr(const std::string &name) const {
    return command.output.empty() ? inOutputFolder(name) : command.output;
  }

  /// GCC's flags for the rules that the command asks for, given the one that turns them on.
  Arguments hostRuleFlags(const std::string &suffix, const std::string &target) const {
    const DependencyOptions &options = command.dependencies;
    Arguments flags = {(options.includeSystemHeaders ? "-M" : "-MM") + suffix};
    append(flags,
           options.target.empty() ? Arguments{"-MQ", target} : Arguments{"-MT", options.target});
    if (options.phonyTargets) flags.emplace_back("-MP");
    return flags;
  }

  /// `target` is what the user gets in the end: `object`, or the program that it goes into.
  void compile(const std::string &file, const std::string &object, std::string target = {}) {
    if (target.empty()) target = object;
    const DependencyOptions &options = command.dependencies;
    const std::string rules = options.file.empty() ? withExtension(target, "d") : options.file;
    if (command.languageOf(file) != Language::Cuda) {
      Arguments flags = {"-c", "-o", object};
      if (options.whileCompiling) {
        append(flags, hostRuleFlags("D", target));
        append(flags, {"-MF", rules});
      }
      return runHostCompiler(command, file, flags);
    }
    // CMake takes the default architecture from this line.
    if (command.verbose) showCommand({"cuport", "-arch", "compute_80", file, "-o", object});
    if (command.dryRun) return;
    const CompiledObject compiled = compileCuda(command, file, target);
    if (options.whileCompiling) writeFile(rules, makeRule(options, target, compiled.files));
    writeFile(object, compiled.bytes);
  }

  void preprocess() {
    const bool wantsRules = command.goal == Goal::Dependencies;
    std::string text;
    for (const std::string &file : sources) {
      const std::string target = inOutputFolder(objectNameOf(file));
      if (command.languageOf(file) != Language::Cuda) {
        Arguments flags = wantsRules ? hostRuleFlags("", target) : Arguments{"-E"};
        append(flags, {"-o", temporary.newPath("text")});
        runHostCompiler(command, file, flags);
        if (!command.dryRun) text += readFile(flags.back())->getBuffer();
      } else if (!command.dryRun) {
        text += wantsRules ? rulesOf(file, target) : preprocessed(Half::Device, file).text;
      }
    }
    const std::string &rules = command.dependencies.file;
    const std::string &output = wantsRules && !rules.empty() ? rules : command.output;
    if (!command.dryRun) writeFile(output.empty() ? "-" : output, text);
  }

  FrontendResult preprocessed(Half half, const std::string &file) const {
    FrontendResult result = preprocessHalf(half, file, command.source);
    printMessages(result.messages);
    if (!result.succeeded) throw Failure();
    return result;
  }

  std::string rulesOf(const std::string &file, const std::string &target) const {
    std::vector<IncludedFile> files = preprocessed(Half::Host, file).files;
    append_range(files, preprocessed(Half::Device, file).files);
    return makeRule(command.dependencies, target, files);
  }

  /// The operands, with an object in the place of each source.
  std::vector<Operand> compileOperands(const std::string &target) {
    std::vector<Operand> operands = command.operands;
    for (Operand &operand : operands) {
      if (!isSource(operand)) continue;
      const std::string object = temporary.newPath(objectNameOf(operand.text));
      compile(operand.text, object, target);
      operand.text = object;
    }
    return operands;
  }

  void deviceLink() {
    const std::string output = outputOr("a_dlink.o");
    const std::vector<Operand> operands = compileOperands(output);
    if (command.dryRun) return;
    const std::optional<std::string> object = linkDeviceCode(command, operands);
    writeFile(output, object ? *object : linkedImageObject({}, {}));
  }

  /// `-dlink -fatbin`
  int linkModule() {
    if (command.dryRun) return 0;
    const std::optional<std::string> text = linkDeviceCode(command, command.operands);
    if (!text) throw Failure("there is no source file, and no object from -dc");
    writeFile(outputOr("a_dlink." + command.moduleExtension), *text);
    return 0;
  }

  void archive() {
    const std::string output = outputOr("a.a");
    Arguments objects;
    for (const Operand &operand : compileOperands(output))
      if (operand.kind == Operand::Kind::File) objects.push_back(operand.text);
    const std::string draft = temporary.newPath("library.a");
    runArchiver(command, objects, draft);
    if (!command.dryRun) writeFile(output, readFile(draft)->getBuffer());
  }

  int link() {
    const std::string output = outputOr("a.out");
    std::vector<Operand> operands = compileOperands(output);
    if (command.linkDeviceCode && !command.dryRun) {
      if (const std::optional<std::string> object = linkDeviceCode(command, operands)) {
        operands.push_back({Operand::Kind::File, temporary.newPath("device-link.o")});
        writeFile(operands.back().text, *object);
      }
    }
    runLinker(command, operands, output);
    if (command.goal != Goal::Run || command.dryRun) return 0;
    Arguments line = {output.starts_with('/') ? output : "./" + output};
    append(line, command.runArguments);
    return execute(line);
  }

  const NvccCommand &command;
  Arguments sources;
  TemporaryFolder temporary;
};

Arguments environmentFlags(const char *variable) {
  const char *value = std::getenv(variable);
  return value ? splitWords(value) : Arguments{};
}

} // namespace

int runAsNvcc(const Arguments &arguments) {
  Arguments all = environmentFlags("NVCC_PREPEND_FLAGS");
  append(all, arguments);
  append(all, environmentFlags("NVCC_APPEND_FLAGS"));
  const NvccCommand command = parseNvccCommand(all);
  switch (command.goal) {
  case Goal::Help:
    outs() << "usage: cuport-cc [FLAG...] FILE...\n"
              "Builds CUDA programs for any OpenCL device, from nvcc's command line.\n"
              "nvcc's long names (--compile) work as well.\n\n"
           << describeNvccFlags();
    return 0;
  case Goal::Version:
    // Build systems look for the words after the first colon, and for the release.
    outs() << formatv("cuport-cc {0}, which stands in for nvcc: NVIDIA (R) Cuda compiler driver\n"
                      "Cuda compilation tools, release {1}.{2}, V{1}.{2}.{3}\n",
                      cuportVersion(), kCudaMajor, kCudaMinor, kCudaBuild);
    return 0;
  case Goal::ListCodes: outs() << "sm_80\n"; return 0;
  case Goal::ListArchitectures: outs() << "compute_80\n"; return 0;
  default:
    if (command.verbose) showToolkit();
    return Build(command).run();
  }
}

} // namespace cuport
