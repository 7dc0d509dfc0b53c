#include "runtime/diff/command/Recording.h"

#include "runtime/diff/report/Progress.h"
#include "runtime/trace/Format.h"
#include "runtime/trace/Recorder.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <future>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cuport::diff {
namespace {

namespace fs = std::filesystem;
using trace::Error;

/// Empty if this build has none.
std::string cuptiRecorder() {
  const fs::path path = fs::read_symlink("/proc/self/exe").parent_path().parent_path() /
                        CUPORT_TOOLKIT_SUBDIR / "lib64" / "libcuport-cupti.so";
  return fs::exists(path) ? path : "";
}

pid_t start(std::vector<std::string> words, std::vector<std::string> settings, bool isQuiet) {
  std::vector<char *> arguments, environment;
  for (std::string &word : words) arguments.push_back(word.data());
  for (std::string &setting : settings) environment.push_back(setting.data());
  for (char **inherited = environ; *inherited; ++inherited)
    if (std::ranges::none_of(settings, [&](const std::string &setting) {
          return std::string_view(*inherited).starts_with(setting.substr(0, setting.find('=') + 1));
        }))
      environment.push_back(*inherited);
  arguments.push_back(nullptr);
  environment.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (isQuiet) posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw Error("cannot run '" + words[0] + "': " + std::strerror(error));
  return child;
}

/// An interrupt from the terminal ends the program only, so that what it recorded is kept.
int waitFor(pid_t child, const std::string &tracePath) {
  const auto previous = std::signal(SIGINT, SIG_IGN);
  std::future<int> ending = std::async(std::launch::async, [child] {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return status;
  });
  Progress progress("recording");
  while (ending.wait_for(std::chrono::seconds(1)) != std::future_status::ready) {
    std::error_code absent;
    const uintmax_t bytes = fs::file_size(tracePath, absent);
    if (!absent) progress.show(std::to_string(bytes >> 20) + " MB");
  }
  std::signal(SIGINT, previous);
  return ending.get();
}

} // namespace

Ending runRecorded(const std::vector<std::string> &program, const std::string &tracePath,
                   const trace::Selection &selection, bool isQuiet) {
  std::vector<std::string> settings = {
      std::string(trace::kPathVariable) + "=" + fs::absolute(tracePath).string(),
      std::string(trace::kHeaderVariable) + "=" + encode(trace::Header{.selection = selection})};
  const std::string cupti = cuptiRecorder();
  if (!cupti.empty()) settings.push_back("CUDA_INJECTION64_PATH=" + cupti);
  const int status = waitFor(start(program, settings, isQuiet), tracePath);

  Ending ending;
  if (WIFSIGNALED(status))
    ending = {"was ended by signal " + std::to_string(WTERMSIG(status)) + " (" +
                  strsignal(WTERMSIG(status)) + ")",
              true};
  else if (WEXITSTATUS(status) != 0)
    ending = {"exited with status " + std::to_string(WEXITSTATUS(status))};
  if (!fs::exists(tracePath))
    throw Error("'" + program[0] + "' " + (ending.text.empty() ? "" : ending.text + " and ") +
                "launched no kernel that could be recorded" +
                (cupti.empty()
                     ? "; for programs that nvcc built, build cuport where CUPTI is installed"
                     : ""));
  return ending;
}

} // namespace cuport::diff
