// The user's source files, for what the IR does not have: comments, blank lines and spellings.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <map>
#include <string>
#include <vector>

namespace llvm {
class DIFile;
class DILocation;
} // namespace llvm

namespace cuport {

struct SourceLine {
  std::string code;    ///< Without comments, the insides of literals, and outer white space.
  std::string comment; ///< Fit to follow `//`: a block comment gives each line its own part.
  bool hasComment = false;

  bool isBlank() const { return code.empty() && !hasComment; }
};

/// Reads each file once. One that cannot be read has no lines.
class SourceText {
public:
  /// Line n has index n; index 0 is blank.
  const std::vector<SourceLine> &linesOf(const llvm::DIFile *file);
  /// Whether the innermost line of the user's own at `position` has this identifier.
  bool mentions(const llvm::DILocation *position, llvm::StringRef identifier);

private:
  std::map<const llvm::DIFile *, std::vector<SourceLine>> files;
};

} // namespace cuport
