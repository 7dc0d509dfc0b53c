#include "translator/support/SourceInfo.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Instruction.h>
#include <llvm/IR/Module.h>

#include <cstdlib>

using namespace llvm;

namespace cuport {
namespace {

bool isLibraryFile(StringRef path) {
  return path.contains("/cuport/include/") || path.contains("/lib/clang/") ||
         path.contains("/include/c++/") || path.contains("/cuda/std/") ||
         path.contains("/cuda/__") || path.contains("/include/cub/") || path.contains("/cccl/cub/");
}

std::string demangledName(const std::string &name) {
  ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(name.c_str()) || !demangler.isFunction()) return name;
  char *demangled = demangler.getFunctionName(nullptr, nullptr);
  std::string result = demangled;
  std::free(demangled);
  return result;
}

} // namespace

std::string SourcePosition::text() const {
  std::string result = file;
  if (line) result += ":" + std::to_string(line);
  if (line && column) result += ":" + std::to_string(column);
  return result;
}

SourcePosition positionOf(const Instruction &instruction) {
  const DILocation *location = instruction.getDebugLoc().get();
  while (location && location->getInlinedAt() &&
         (isLibraryFile(location->getFilename()) || !location->getLine()))
    location = location->getInlinedAt();
  if (!location || !location->getLine()) return positionOf(*instruction.getFunction());
  return {location->getFilename().str(), location->getLine(), location->getColumn()};
}

SourcePosition positionOf(const Function &function) {
  if (const DISubprogram *subprogram = function.getSubprogram())
    return {subprogram->getFilename().str(), subprogram->getLine()};
  return {function.getParent()->getSourceFileName()};
}

bool isLibraryFunction(const Function &function) {
  const DISubprogram *subprogram = function.getSubprogram();
  return !subprogram || isLibraryScope(*subprogram);
}

bool isLibraryScope(const DIScope &scope) { return isLibraryFile(scope.getFilename()); }

std::string sourceNameOf(const Function &function) {
  return demangledName(function.getName().str());
}

} // namespace cuport
