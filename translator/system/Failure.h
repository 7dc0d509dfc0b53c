// How the command-line programs stop over a mistake of the user's.
#pragma once

#include <stdexcept>

namespace cuport {

/// With an empty message, the cause has been printed already.
class Failure : public std::runtime_error {
public:
  explicit Failure(const std::string &message = {}) : runtime_error(message) {}
};

} // namespace cuport
