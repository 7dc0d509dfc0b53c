#include "runtime/diff/command/PendingFile.h"

#include "runtime/trace/File.h"
#include "runtime/trace/Launch.h"

#include <cstring>
#include <filesystem>
#include <random>
#include <unistd.h>

namespace cuport::diff {
namespace {

namespace fs = std::filesystem;
using trace::Error;
using trace::File;

/// Renaming over one of these would replace it rather than write to it.
bool isWrittenInPlace(const std::string &path) {
  std::error_code ignored;
  return fs::is_other(path, ignored) || fs::is_symlink(path, ignored);
}

} // namespace

PendingFile::PendingFile(std::string target) : destination(std::move(target)) {
  std::error_code error;
  if (fs::exists(destination, error)) {
    if (!fs::is_regular_file(destination, error))
      throw Error("cannot write '" + destination + "': it is not a regular file");
    destination = fs::canonical(destination);
  }
  if (access(fs::absolute(destination).parent_path().c_str(), W_OK | X_OK) != 0)
    throw Error("cannot write '" + destination + "': " + std::strerror(errno));
  temporary = destination + "." + std::to_string(std::random_device()()) + ".partial";
}

PendingFile::~PendingFile() { unlink(temporary.c_str()); }

void PendingFile::commit() {
  if (std::rename(temporary.c_str(), destination.c_str()) != 0)
    throw Error("cannot write '" + destination + "': " + std::strerror(errno));
}

void writeFile(const std::string &path, std::string_view text) {
  if (isWrittenInPlace(path)) return File(path, File::Mode::Overwrite).append(trace::bytesOf(text));
  PendingFile pending(path);
  File(pending.path(), File::Mode::CreateNew).append(trace::bytesOf(text));
  pending.commit();
}

void checkWritable(const std::string &path) {
  if (!isWrittenInPlace(path)) PendingFile{path};
}

} // namespace cuport::diff
