// NVRTC as a call of the compiler in another process, so that programs still link no LLVM.
#include "runtime/nvrtc/Compiler.h"

#include <algorithm>
#include <cstring>
#include <cuda.h>
#include <fstream>
#include <map>
#include <nvrtc.h>

struct _nvrtcProgram {
  std::string source, name;
  std::map<std::string, std::string> headers;
  std::string log, image;
  std::string object;                              ///< With -dlto, in the image's place.
  std::map<std::string, std::string> loweredNames; ///< By expression.

  bool isCompiled() const { return !image.empty() || !object.empty(); }
};

using namespace cuport::nvrtc;

namespace {

/// Any is accepted, and none changes the image.
constexpr int kArchitectures[] = {75, 80, 86, 87, 89, 90, 100, 103, 120};

/// Options that nvcc lacks, and that change nothing here. Each program is compiled as a whole.
constexpr std::string_view kIdleOptions[] = {"device-int128",
                                             "builtin-move-forward",
                                             "builtin-initializer-list",
                                             "minimal",
                                             "pch",
                                             "no-cache",
                                             "version-ident",
                                             "dc",
                                             "device-c",
                                             "dw",
                                             "device-w",
                                             "rdc",
                                             "relocatable-device-code"};

bool isIdle(std::string_view option) {
  option = option.substr(0, option.find('='));
  return option.starts_with('-') &&
         std::ranges::count(kIdleOptions, option.substr(option.starts_with("--") ? 2 : 1)) > 0;
}

/// The name as a string literal of the preprocessor.
std::string asLiteral(const std::string &name) {
  std::string text = "\"";
  for (const char character : name) {
    if (character == '"' || character == '\\') text += '\\';
    text += character == '\n' || character == '\r' ? ' ' : character;
  }
  return text + '"';
}

/// A host program that instantiates what the expressions name, and prints the names on the device.
std::string namingProgram(const _nvrtcProgram &program) {
  if (program.loweredNames.empty()) return {};
  std::string text = "\n#line 1 \"name expressions\"\nint main() {\n";
  for (const auto &[expression, lowered] : program.loweredNames) {
    const std::string entity = expression.substr(expression.find_first_not_of("& "));
    text += "(void)(const void *)&" + entity + ";\n#ifndef __CUDA_ARCH__\n" +
            "__builtin_printf(\"%s\\n\", __builtin_get_device_side_mangled_name(" + entity +
            "));\n#endif\n";
  }
  return text + "}\n";
}

bool findLoweredNames(_nvrtcProgram &program, std::vector<std::string> command,
                      const fs::path &folder) {
  if (program.loweredNames.empty()) return true;
  command.insert(command.end(), {"-w", "-o", folder / "namer"});
  runWithLog(command, folder / "naming log");
  program.log += readFile(folder / "naming log");
  if (fs::exists(folder / "namer")) runWithLog({folder / "namer"}, folder / "names");
  std::ifstream names(folder / "names");
  for (auto &[expression, lowered] : program.loweredNames)
    if (!std::getline(names, lowered)) return false;
  return true;
}

void compile(_nvrtcProgram &program, const std::vector<std::string> &options) {
  const TemporaryFolder folder;
  const fs::path sources = folder.path / "sources", image = folder.path / "image";
  std::vector<std::string> command = {compilerPath(), "-std=c++17", "-I", sources};
  std::string prologue, epilogue;
  bool searchesBesideName = true, isForLinking = false;
  for (const std::string &option : options) {
    if (option == "-default-device" || option == "--device-as-default-execution-space") {
      prologue = "#pragma clang force_cuda_host_device begin\n";
      epilogue = "\n#pragma clang force_cuda_host_device end\n";
    } else if (option == "-no-source-include" || option == "--no-source-include") {
      searchesBesideName = false;
    } else if (option == "-dlto" || option == "--dlink-time-opt") {
      isForLinking = true;
    } else if (!isIdle(option)) {
      command.push_back(option);
    }
  }
  // The program's name counts as the path of its source.
  if (searchesBesideName)
    command.insert(command.end(), {"-I", fs::absolute("." / fs::path(program.name)).parent_path()});
  for (const auto &[name, text] : program.headers) writeFile(sources / name, text);
  const fs::path source = sources / "nvrtc source.cu";
  writeFile(source, prologue + "#line 1 " + asLiteral(program.name) + "\n" + program.source +
                        epilogue + namingProgram(program));
  command.push_back(source);
  std::vector<std::string> imageCommand = command;
  imageCommand.insert(imageCommand.end(), {isForLinking ? "-dc" : "-fatbin", "-o", image});
  runWithLog(imageCommand, folder.path / "log");
  program.log = readFile(folder.path / "log");
  std::string compiled = readFile(image);
  if (!compiled.empty() && findLoweredNames(program, command, folder.path))
    (isForLinking ? program.object : program.image) = std::move(compiled);
}

/// Headers become files, which must lie in the temporary folder.
bool staysInside(const fs::path &name) {
  const fs::path normal = name.lexically_normal();
  return normal.has_filename() && normal.is_relative() && *normal.begin() != "..";
}

using Text = std::string _nvrtcProgram::*;

nvrtcResult giveSize(nvrtcProgram program, Text text, size_t *bytes) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!bytes) return NVRTC_ERROR_INVALID_INPUT;
  *bytes = (program->*text).size() + 1;
  return NVRTC_SUCCESS;
}

nvrtcResult giveText(nvrtcProgram program, Text text, char *out) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!out) return NVRTC_ERROR_INVALID_INPUT;
  std::memcpy(out, (program->*text).c_str(), (program->*text).size() + 1);
  return NVRTC_SUCCESS;
}

} // namespace

const char *nvrtcGetErrorString(nvrtcResult result) {
  switch (result) {
#define NAME(code)                                                                                 \
  case code: return #code;
    NAME(NVRTC_SUCCESS)
    NAME(NVRTC_ERROR_OUT_OF_MEMORY)
    NAME(NVRTC_ERROR_PROGRAM_CREATION_FAILURE)
    NAME(NVRTC_ERROR_INVALID_INPUT)
    NAME(NVRTC_ERROR_INVALID_PROGRAM)
    NAME(NVRTC_ERROR_INVALID_OPTION)
    NAME(NVRTC_ERROR_COMPILATION)
    NAME(NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION)
    NAME(NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION)
    NAME(NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID)
    NAME(NVRTC_ERROR_INTERNAL_ERROR)
#undef NAME
  }
  return "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int *major, int *minor) {
  if (!major || !minor) return NVRTC_ERROR_INVALID_INPUT;
  *major = CUDA_VERSION / 1000;
  *minor = CUDA_VERSION % 1000 / 10;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count) {
  if (!count) return NVRTC_ERROR_INVALID_INPUT;
  *count = std::size(kArchitectures);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *architectures) {
  if (!architectures) return NVRTC_ERROR_INVALID_INPUT;
  std::ranges::copy(kArchitectures, architectures);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int headerCount, const char *const *headers,
                               const char *const *headerNames) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!source || (headerCount && (!headers || !headerNames))) return NVRTC_ERROR_INVALID_INPUT;
  _nvrtcProgram made{source, name && *name ? name : "default_program"};
  for (int index = 0; index < headerCount; ++index) {
    if (!headers[index] || !headerNames[index] || !staysInside(headerNames[index]))
      return NVRTC_ERROR_INVALID_INPUT;
    made.headers.emplace(fs::path(headerNames[index]).lexically_normal(), headers[index]);
  }
  *program = new _nvrtcProgram(std::move(made));
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
  if (!program || !*program) return NVRTC_ERROR_INVALID_PROGRAM;
  delete *program;
  *program = nullptr;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int optionCount, const char *const *options) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (optionCount < 0 || (optionCount && !options)) return NVRTC_ERROR_INVALID_INPUT;
  program->image = program->object = {};
  try {
    compile(*program, {options, options + optionCount});
  } catch (const std::exception &error) {
    program->log = std::string("cuport: ") + error.what() + "\n";
    return NVRTC_ERROR_INTERNAL_ERROR;
  }
  return program->isCompiled() ? NVRTC_SUCCESS : NVRTC_ERROR_COMPILATION;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!expression || !expression[std::strspn(expression, "& ")]) return NVRTC_ERROR_INVALID_INPUT;
  if (program->isCompiled()) return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
  program->loweredNames.try_emplace(expression);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **name) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!expression || !name) return NVRTC_ERROR_INVALID_INPUT;
  if (!program->isCompiled()) return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
  const auto entry = program->loweredNames.find(expression);
  if (entry == program->loweredNames.end()) return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
  *name = entry->second.c_str();
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *bytes) {
  return giveSize(program, &_nvrtcProgram::log, bytes);
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log) {
  return giveText(program, &_nvrtcProgram::log, log);
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *bytes) {
  return giveSize(program, &_nvrtcProgram::image, bytes);
}

nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *image) {
  return giveText(program, &_nvrtcProgram::image, image);
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *bytes) {
  return nvrtcGetPTXSize(program, bytes);
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *image) { return nvrtcGetPTX(program, image); }

nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram program, size_t *bytes) {
  return giveSize(program, &_nvrtcProgram::object, bytes);
}

nvrtcResult nvrtcGetLTOIR(nvrtcProgram program, char *object) {
  return giveText(program, &_nvrtcProgram::object, object);
}
