// Code that nvcc accepts, and at which Clang gives up, is reworded in memory and read again.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <map>
#include <set>
#include <string>

namespace clang {
class Diagnostic;
class LangOptions;
} // namespace clang

namespace cuport {

/// By path, the text that Clang reads in place of a file's.
using MendedFiles = llvm::StringMap<std::string>;

/// The changes that one compilation's errors ask for. None of them moves a line.
class SourceMends {
public:
  struct Edit {
    unsigned offset, removedBytes;
    std::string inserted;
    auto operator<=>(const Edit &) const = default;
  };

  void consider(const clang::Diagnostic &error, const clang::LangOptions &language);
  /// Returns whether there was anything to change.
  bool applyTo(MendedFiles &mended) const;

private:
  struct File {
    std::string text;
    std::set<Edit> edits;
  };
  std::map<std::string, File> files;
};

} // namespace cuport
