#pragma once

#include <cstdio>

namespace cuport::diff {

/// While it lives, what anything in the process writes to `stream` is dropped.
class Silence {
public:
  explicit Silence(std::FILE *stream);
  Silence(const Silence &) = delete;
  Silence &operator=(const Silence &) = delete;
  ~Silence();

private:
  void redirectTo(int descriptor) const;

  std::FILE *stream;
  int saved;
};

} // namespace cuport::diff
