// Code that nvcc accepts, and at which Clang gives up, is reworded in memory and read again.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <map>
#include <set>
#include <string>

namespace clang {
class Diagnostic;
class FunctionDecl;
class LangOptions;
} // namespace clang

namespace cuport {

/// By path, the text that Clang reads in place of a file's.
using MendedFiles = llvm::StringMap<std::string>;

struct Mended {
  MendedFiles files;
  /// In the host half. Programs mark functions for the device only under `__CUDA_ARCH__`, and nvcc
  /// checks the calls of device code only there.
  bool unmarkedRunAnywhere = false;
};

/// The changes that one compilation's errors ask for. None of them moves a line.
class SourceMends {
public:
  struct Edit {
    unsigned offset, removedBytes;
    std::string inserted;
    auto operator<=>(const Edit &) const = default;
  };

  /// `function` is the one being read, if any.
  void consider(const clang::Diagnostic &error, const clang::LangOptions &language,
                const clang::FunctionDecl *function);
  /// Returns whether there was anything to change.
  bool applyTo(Mended &mended) const;

private:
  struct File {
    std::string text;
    std::set<Edit> edits;
  };
  std::map<std::string, File> files;
  bool failsInUnusedDeviceCode = false;
};

} // namespace cuport
