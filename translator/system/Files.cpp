#include "translator/system/Files.h"

#include "translator/system/Failure.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/raw_ostream.h>

using namespace llvm;

namespace cuport {
namespace {

std::error_code writeAll(raw_fd_ostream &stream, StringRef bytes) {
  stream << bytes;
  stream.flush();
  const std::error_code error = stream.error();
  stream.clear_error();
  return error;
}

std::error_code writeInPlace(const std::string &path, StringRef bytes) {
  std::error_code error;
  raw_fd_ostream stream(path, error);
  return error ? error : writeAll(stream, bytes);
}

std::error_code writeAndRename(const std::string &path, StringRef bytes) {
  // Renaming onto a link would replace the link instead of the file.
  SmallString<128> target;
  if (sys::fs::real_path(path, target)) target = path;
  int descriptor = -1;
  SmallString<128> draft;
  if (const std::error_code error = sys::fs::createUniqueFile(
          target.substr(0, target.rfind('/') + 1) + ".cuport-%%%%%%%%", descriptor, draft))
    return error;
  sys::RemoveFileOnSignal(draft);
  raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  std::error_code error = writeAll(stream, bytes);
  if (!error) error = sys::fs::rename(draft, target);
  if (error) std::ignore = sys::fs::remove(draft);
  sys::DontRemoveFileOnSignal(draft);
  return error;
}

} // namespace

std::unique_ptr<MemoryBuffer> readFile(const std::string &path) {
  auto buffer = MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer) throw Failure("cannot read '" + path + "': " + buffer.getError().message());
  return std::move(*buffer);
}

void writeFile(const std::string &path, StringRef bytes) {
  const bool isStream = path == "-" || (sys::fs::exists(path) && !sys::fs::is_regular_file(path));
  if (const std::error_code error =
          isStream ? writeInPlace(path, bytes) : writeAndRename(path, bytes))
    throw Failure("cannot write '" + path + "': " + error.message());
}

void requireInputFile(const std::string &path) {
  if (const std::error_code error = sys::fs::access(path, sys::fs::AccessMode::Exist))
    throw Failure("cannot read '" + path + "': " + error.message());
  if (sys::fs::is_directory(path)) throw Failure("'" + path + "' is a folder, not a file");
}

void requireDifferentFiles(const std::string &input, const std::string &output) {
  if (sys::fs::is_regular_file(input) && sys::fs::equivalent(input, output))
    throw Failure("the output would overwrite the input '" + input + "'");
}

TemporaryFolder::~TemporaryFolder() {
  if (!folder.empty()) std::ignore = sys::fs::remove_directories(folder);
}

std::string TemporaryFolder::newPath(const std::string &name) {
  if (folder.empty()) {
    SmallString<128> made;
    if (const std::error_code error = sys::fs::createUniqueDirectory("cuport", made))
      throw Failure("cannot make a temporary folder (see TMPDIR): " + error.message());
    folder = std::string(made);
  }
  std::string path = folder + "/" + std::to_string(count++) + "-" + name;
  sys::RemoveFileOnSignal(path);
  return path;
}

} // namespace cuport
