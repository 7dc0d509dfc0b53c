// What the optimizer did to a kernel, for `cuport-translate --report`.
#pragma once

#include "translator/support/SourceInfo.h"

#include <algorithm>
#include <vector>

namespace cuport {

struct Note {
  std::string transformation; ///< As docs/optimizer.md names it.
  unsigned line = 0;
  std::string text;

  bool operator==(const Note &) const = default;
};

struct Notes {
  /// `where` is an instruction or a kernel.
  void add(const std::string &transformation, const auto &where, const std::string &text) {
    Note note{transformation, positionOf(where).line, text};
    if (std::ranges::find(all, note) == all.end()) all.push_back(std::move(note));
  }

  std::vector<Note> all;
};

} // namespace cuport
