// Running cuport-cc in another process, on files in a temporary folder. Failures are thrown.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cuport::nvrtc {

namespace fs = std::filesystem;

struct TemporaryFolder {
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder &) = delete;
  ~TemporaryFolder();

  fs::path path;
};

void writeFile(const fs::path &path, const std::string &text);
/// Empty if there is no such file.
std::string readFile(const fs::path &path);

fs::path compilerPath();
void runWithLog(const std::vector<std::string> &command, const fs::path &log);

} // namespace cuport::nvrtc
