#pragma once

#include <string>

namespace cuport::print {

struct HelperParts {
  std::string before; ///< What a program needs to have declared.
  std::string after;
};

/// Divides the text of the helpers, unless it is short, for `program` to stand between the parts.
HelperParts partHelpers(const std::string &helpers, const std::string &program);

} // namespace cuport::print
