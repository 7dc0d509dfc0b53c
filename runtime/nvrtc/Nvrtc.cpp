// NVRTC as a call of the compiler in another process, so that programs still link no LLVM.
#include <nvrtc.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <cuda.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <map>
#include <spawn.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>
#include <vector>

struct _nvrtcProgram {
  std::string source, name;
  std::map<std::string, std::string> headers;
  std::string log, image;
  std::map<std::string, std::string> loweredNames; ///< By expression.
};

namespace {

namespace fs = std::filesystem;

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

class TemporaryFolder {
public:
  TemporaryFolder() {
    std::string pattern = fs::temp_directory_path() / "cuport-nvrtc-XXXXXX";
    if (!mkdtemp(pattern.data())) throw std::system_error(errno, std::generic_category(), pattern);
    path = pattern;
  }
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path;
};

void writeFile(const fs::path &path, const std::string &text) {
  fs::create_directories(path.parent_path());
  if (!(std::ofstream(path) << text << std::flush))
    throw std::runtime_error("cannot write " + path.string());
}

std::string readFile(const fs::path &path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

/// This library lies in the toolkit's lib64.
fs::path compilerPath() {
  Dl_info self{};
  dladdr(reinterpret_cast<void *>(&compilerPath), &self);
  return fs::canonical(self.dli_fname).parent_path().parent_path() / "bin" / "nvcc";
}

void runWithLog(const std::vector<std::string> &command, const fs::path &log) {
  std::vector<char *> arguments;
  for (const std::string &word : command) arguments.push_back(const_cast<char *>(word.c_str()));
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error)
    throw std::system_error(error, std::generic_category(),
                            "cannot run the compiler " + command[0]);
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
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

void findLoweredNames(_nvrtcProgram &program, std::vector<std::string> command,
                      const fs::path &folder) {
  command.insert(command.end(), {"-w", "-o", folder / "namer"});
  runWithLog(command, folder / "naming log");
  program.log += readFile(folder / "naming log");
  if (fs::exists(folder / "namer")) runWithLog({folder / "namer"}, folder / "names");
  std::ifstream names(folder / "names");
  for (auto &[expression, lowered] : program.loweredNames)
    if (!std::getline(names, lowered)) program.image.clear();
}

void compile(_nvrtcProgram &program, const std::vector<std::string> &options) {
  const TemporaryFolder folder;
  const fs::path sources = folder.path / "sources", image = folder.path / "image";
  std::vector<std::string> command = {compilerPath(), "-std=c++17", "-I", sources};
  std::string prologue, epilogue;
  bool searchesBesideName = true;
  for (const std::string &option : options) {
    if (option == "-default-device" || option == "--device-as-default-execution-space") {
      prologue = "#pragma clang force_cuda_host_device begin\n";
      epilogue = "\n#pragma clang force_cuda_host_device end\n";
    } else if (option == "-no-source-include" || option == "--no-source-include") {
      searchesBesideName = false;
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
  imageCommand.insert(imageCommand.end(), {"-fatbin", "-o", image});
  runWithLog(imageCommand, folder.path / "log");
  program.log = readFile(folder.path / "log");
  program.image = readFile(image);
  if (!program.image.empty() && !program.loweredNames.empty())
    findLoweredNames(program, command, folder.path);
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
  program->image.clear();
  try {
    compile(*program, {options, options + optionCount});
  } catch (const std::exception &error) {
    program->log = std::string("cuport: ") + error.what() + "\n";
    return NVRTC_ERROR_INTERNAL_ERROR;
  }
  return program->image.empty() ? NVRTC_ERROR_COMPILATION : NVRTC_SUCCESS;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!expression || !expression[std::strspn(expression, "& ")]) return NVRTC_ERROR_INVALID_INPUT;
  if (!program->image.empty()) return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
  program->loweredNames.try_emplace(expression);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **name) {
  if (!program) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!expression || !name) return NVRTC_ERROR_INVALID_INPUT;
  if (program->image.empty()) return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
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
