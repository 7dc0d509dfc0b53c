#include "translator/driver/Dependencies.h"

#include <llvm/ADT/StringSet.h>

namespace cuport {
namespace {

std::string escapedForMake(const std::string &path) {
  std::string escaped;
  for (const char character : path) {
    if (character == ' ' || character == '#') escaped += '\\';
    if (character == '$') escaped += '$';
    escaped += character;
  }
  return escaped;
}

} // namespace

std::string makeRule(const DependencyOptions &options, const std::string &object,
                     const std::vector<IncludedFile> &files) {
  std::string rule = (options.target.empty() ? escapedForMake(object) : options.target) + " :";
  std::string phonyRules;
  llvm::StringSet<> listed;
  for (const IncludedFile &file : files) {
    if (file.isSystem && !options.includeSystemHeaders) continue;
    const bool isSource = listed.empty();
    if (!listed.insert(file.path).second) continue;
    rule += (isSource ? " " : " \\\n    ") + escapedForMake(file.path);
    if (options.phonyTargets && !isSource) phonyRules += "\n" + escapedForMake(file.path) + ":\n";
  }
  return rule + "\n" + phonyRules;
}

} // namespace cuport
