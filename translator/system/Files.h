// Reading and writing whole files. Each function throws a Failure that names the file.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MemoryBuffer.h>

#include <memory>
#include <string>

namespace cuport {

std::unique_ptr<llvm::MemoryBuffer> readFile(const std::string &path);

/// Writes all of `bytes` or leaves the file as it was. `-` is standard output.
void writeFile(const std::string &path, llvm::StringRef bytes);

void requireInputFile(const std::string &path);
void requireDifferentFiles(const std::string &input, const std::string &output);

/// A private folder, made on first use and removed with all that is in it.
class TemporaryFolder {
public:
  TemporaryFolder() = default;
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &operator=(const TemporaryFolder &) = delete;
  ~TemporaryFolder();

  /// A path that no earlier call gave, and that ends in `name`.
  std::string newPath(const std::string &name);

private:
  std::string folder;
  unsigned count = 0;
};

} // namespace cuport
