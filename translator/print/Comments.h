// Finds the comments that belong to a line of the source.
#pragma once

#include "translator/support/SourceText.h"

#include <set>

namespace llvm {
class DILocalScope;
class DISubprogram;
} // namespace llvm

namespace cuport::print {

/// A line of the user's own code; without a scope, none.
struct Origin {
  const llvm::DILocalScope *scope = nullptr;
  unsigned line = 0;
};

/// The lines that an instruction at `position` comes from, the outermost call first.
std::vector<Origin> originsOf(const llvm::DILocation *position);

struct Remarks {
  /// Whole lines, each a comment or empty.
  std::vector<std::string> above;
  std::string beside;
};

/// Hands out each comment of one printed function once.
class Comments {
public:
  explicit Comments(SourceText &text) : text(text) {}

  /// Something will be printed for this line, so that no later line takes its comments.
  void reserve(Origin origin);
  /// Adds the comments on this line, and those since the last one that is reserved.
  void take(Origin origin, Remarks &remarks);
  /// The comment on a parameter's line.
  std::string beside(Origin origin);
  /// The comment that stands before the function's definition, in lines that start with `//`.
  std::string headingOf(const llvm::DISubprogram &function);

private:
  using Key = std::pair<const llvm::DIFile *, unsigned>;

  SourceText &text;
  std::set<Key> reserved;
  std::set<Key> taken;
};

} // namespace cuport::print
