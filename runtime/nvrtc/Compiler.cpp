#include "runtime/nvrtc/Compiler.h"

#include <cerrno>
#include <dlfcn.h>
#include <fcntl.h>
#include <fstream>
#include <spawn.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace cuport::nvrtc {

TemporaryFolder::TemporaryFolder() {
  std::string pattern = fs::temp_directory_path() / "cuport-nvrtc-XXXXXX";
  if (!mkdtemp(pattern.data())) throw std::system_error(errno, std::generic_category(), pattern);
  path = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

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

} // namespace cuport::nvrtc
